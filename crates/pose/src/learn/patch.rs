//! The pixels of one example and its surroundings.

use aog_numeric::{argmax, median};
use aog_vision::ndarray::Array2;
use aog_vision::{Image, Mask, Point, Rect, luma, pieces};

use crate::features::greys::Greys;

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
        let is_masked = |mask: &Mask| {
            let across = mask.width() as f32 / self.image.width() as f32;
            let down = mask.height() as f32 / self.image.height() as f32;
            let around = (0..9).map(|at| point + Point::new((at % 3) as f32 - 1.0, (at / 3) as f32 - 1.0) * reach);
            around.into_iter().any(|at| mask.get((at.x * across) as usize, (at.y * down) as usize))
        };
        self.bounds.grown(reach).holds(point) && self.mask.is_none_or(is_masked)
    }

    /// Whether its box holds two flat tones, and little else.
    pub(super) fn is_silhouette(&self) -> bool {
        /// So many of the pixels lie within this share of the contrast from one of them.
        const MOST: f32 = 0.8;
        const FLAT: f32 = 0.12;

        let levels = self.levels(self.bounds, (self.length() / 100.0).max(1.0));
        let [dark, light] = tones(&levels);
        let is_flat = |level: f32| (level - dark).abs().min((level - light).abs()) <= FLAT * (light - dark);
        levels.iter().filter(|&&level| is_flat(level.into())).count() as f32 >= MOST * levels.len() as f32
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

pub(super) struct Patch {
    /// Beyond the image, they are made up.
    pub(super) greys: Greys,
    pub(super) image: Rect,
}

impl Patch {
    pub(super) fn new(sample: &Sample) -> Self {
        /// The surroundings that are read, as a share of the box's length.
        const SURROUNDINGS: f32 = 0.3;

        let image = sample.image.bounds();
        let area = sample.bounds.grown(SURROUNDINGS * sample.length() + 8.0);
        let is_crop = sample.bounds.grown(2.0).intersection(&image) == image;
        let greys = match is_crop.then(|| ground(sample)).flatten() {
            None => Greys::new(sample.image, area),
            Some(ground) => {
                let corner = Point::new(area.x.floor(), area.y.floor());
                let width = area.width as usize;
                let level = |index: usize| {
                    let at = corner + Point::new((index % width) as f32, (index / width) as f32);
                    if image.holds(at) { luma(sample.image.pixel(at.x as usize, at.y as usize)) } else { ground }
                };
                Greys::of_pixels(corner, width, (0..width * area.height as usize).map(level).collect())
            }
        };
        Self { greys, image }
    }
}

/// The tone of the ground around a crop that has two tones. `None` if it has more, or the crop cuts through things.
fn ground(sample: &Sample) -> Option<u8> {
    /// The share of the variance that lies between the two tones.
    const TWO_TONES: f32 = 0.8;
    /// A tone with this share of the border is the ground, if the other spans this share of the crop each way.
    const MOST_OF_BORDER: f32 = 0.8;
    const SPAN: f32 = 0.6;
    /// Else the part is the piece that spans this share.
    const TOUCHING: f32 = 0.9;

    let levels = sample.levels(sample.image.bounds(), (sample.length() / 200.0).max(1.0));
    let (cut, separation) = otsu(&levels);
    let (rows, columns) = levels.dim();
    let border = levels.indexed_iter().filter(|((y, x), _)| y % (rows - 1) == 0 || x % (columns - 1) == 0);
    let (light, dark): (Vec<u8>, Vec<u8>) = border.map(|(_, &level)| level).partition(|&level| level > cut);
    let span = |is_light: bool| {
        let labels = pieces(levels.mapv(|level| (level > cut) == is_light).view());
        let largest = labels.indexed_iter().filter(|(_, label)| **label == 1);
        let extent = Rect::around(largest.map(|((y, x), _)| Point::new(x as f32, y as f32)));
        (extent.width / (columns - 1) as f32).min(extent.height / (rows - 1) as f32)
    };
    let spans = [span(false), span(true)];
    let sides = [dark, light];
    let share = |tone: usize| sides[tone].len() as f32 / (sides[0].len() + sides[1].len()) as f32;
    let loose = (0..2).find(|&tone| share(tone) >= MOST_OF_BORDER && spans[1 - tone] >= SPAN);
    let tight = (0..2).find(|&tone| spans[1 - tone] >= TOUCHING && spans[tone] < spans[1 - tone] && share(tone) > 0.0);
    let tone = loose.or(tight).filter(|_| separation >= TWO_TONES)?;
    Some(median(sides[tone].iter().map(|&level| f32::from(level))) as u8)
}

/// The medians of the darker pixels and of the lighter ones.
pub(super) fn tones(levels: &Array2<u8>) -> [f32; 2] {
    let (cut, _) = otsu(levels);
    [false, true].map(|is_light| {
        median(levels.iter().filter(|&&level| (level > cut) == is_light).map(|&level| f32::from(level)))
    })
}

/// Otsu's threshold, which is the last level of the darker tone, and the share of the variance that it explains.
fn otsu(levels: &Array2<u8>) -> (u8, f32) {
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
