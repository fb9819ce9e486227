//! One example as it was labelled, and the tones in its box.

use aog_numeric::{argmax, median};
use aog_vision::ndarray::Array2;
use aog_vision::{Image, Mask, Point, Rect, luma};

/// One example of a part.
#[derive(Debug, Clone, Copy)]
pub struct Sample<'a> {
    /// The photo or the crop.
    pub image: &'a Image,
    /// The part's box in it.
    pub bounds: Rect,
    /// The part's pixels, if they are known. The mask covers the whole image, at any resolution.
    pub mask: Option<&'a Mask>,
}

impl Sample<'_> {
    pub(super) fn length(&self) -> f32 {
        self.bounds.width.max(self.bounds.height)
    }

    /// Whether the part comes within `reach` of a point, as far as its labels tell.
    pub(super) fn is_near(&self, point: Point, reach: f32) -> bool {
        let mut around = (0..9).map(|at| point + Point::new((at % 3) as f32 - 1.0, (at / 3) as f32 - 1.0) * reach);
        self.bounds.grown(reach).holds(point) && around.any(|at| self.is_masked(at))
    }

    /// Without a mask, every point is.
    pub(super) fn is_masked(&self, at: Point) -> bool {
        self.mask.is_none_or(|mask| {
            let across = mask.width() as f32 / self.image.width() as f32;
            let down = mask.height() as f32 / self.image.height() as f32;
            mask.get((at.x * across) as usize, (at.y * down) as usize)
        })
    }

    /// If it was cut out, so that its mask leaves one flat grey: that, and the part's median grey.
    pub(super) fn cut_out(&self) -> Option<[f32; 2]> {
        /// The samples along a side of the image, and the share of those outside the mask that have the one grey.
        const SAMPLES: usize = 64;
        const FLAT: f32 = 0.9;

        let Rect { width, height, .. } = self.mask.map(|_| self.image.bounds())?;
        let share = |step: usize| (step as f32 + 0.5) / SAMPLES as f32;
        let places =
            (0..SAMPLES * SAMPLES).map(|at| Point::new(share(at % SAMPLES) * width, share(at / SAMPLES) * height));
        let greys = |is_part: bool| {
            let own = places.clone().filter(move |&at| self.is_masked(at) == is_part);
            own.map(|at| f32::from(luma(self.image.pixel(at.x as usize, at.y as usize))))
        };
        let ground = median(greys(false));
        let flat = greys(false).filter(|&grey| grey == ground).count();
        (flat as f32 > FLAT * greys(false).count() as f32).then(|| [ground, median(greys(true))])
    }

    /// Whether its box holds two flat tones and little else, or it was cut out. Its ground may then be light or dark.
    pub(super) fn is_silhouette(&self) -> bool {
        /// So many of the pixels lie within this share of the contrast from one of them.
        const MOST: f32 = 0.8;
        const FLAT: f32 = 0.12;

        let levels = self.levels(self.bounds, (self.length() / 100.0).max(1.0));
        let [dark, light] = tones(&levels);
        let is_flat = |level: f32| (level - dark).abs().min((level - light).abs()) <= FLAT * (light - dark);
        levels.iter().filter(|&&level| is_flat(level.into())).count() as f32 >= MOST * levels.len() as f32
            || self.cut_out().is_some()
    }

    /// The grey levels of an area of the image, about `step` pixels apart.
    pub(super) fn levels(&self, area: Rect, step: f32) -> Array2<u8> {
        let area = area.intersection(&self.image.bounds());
        let [columns, rows] = [area.width, area.height].map(|side| (side / step).max(2.0) as usize);
        let place = |start: f32, side: f32, at: usize, count: usize| {
            (start + 0.5 + (side - 1.0) * at as f32 / (count - 1) as f32) as usize
        };
        Array2::from_shape_fn((rows, columns), |(y, x)| {
            luma(self.image.pixel(place(area.x, area.width, x, columns), place(area.y, area.height, y, rows)))
        })
    }
}

/// The medians of the darker pixels and of the lighter ones.
pub(super) fn tones(levels: &Array2<u8>) -> [f32; 2] {
    let (cut, _) = otsu(levels);
    [false, true].map(|is_light| {
        median(levels.iter().filter(|&&level| (level > cut) == is_light).map(|&level| f32::from(level)))
    })
}

/// Otsu's threshold, which is the last level of the darker tone, and the share of the variance that it explains.
pub(super) fn otsu(levels: &Array2<u8>) -> (u8, f32) {
    let mut counts = [0.0f64; 256];
    levels.iter().for_each(|&level| counts[usize::from(level)] += 1.0 / levels.len() as f64);
    let moment =
        |power: i32| counts.iter().zip(0..).map(|(count, level)| count * f64::from(level).powi(power)).sum::<f64>();
    let mean = moment(1);
    let mut dark = 0.0;
    let mut lead = 0.0;
    let between = counts.iter().zip(0..).map(|(count, level)| {
        dark += count;
        lead += count * (f64::from(level) - mean);
        (lead * lead / (dark * (1.0 - dark)).max(1e-6)) as f32
    });
    let between: Vec<f32> = between.collect();
    let cut = argmax(between.iter().copied());
    (cut as u8, between[cut] / (moment(2) - mean * mean).max(1e-6) as f32)
}
