//! The pixels of one example and its surroundings.

use aog_numeric::median;

use aog_vision::{Point, Rect, luma, pieces};

use super::sample::{Sample, otsu};
use crate::features::greys::Greys;

pub(super) struct Patch {
    /// Beyond the image, they are made up.
    pub(super) greys: Greys,
    pub(super) image: Rect,
}

impl Patch {
    pub(super) fn new(sample: &Sample) -> Self {
        /// The surroundings that are read, as a share of the box's length.
        const SURROUNDINGS: f32 = 0.3;
        /// A part that was cut out gets another ground, if it differs from its own by fewer grey levels.
        const VISIBLE: f32 = 60.0;

        let image = sample.image.bounds();
        let area = sample.bounds.grown(SURROUNDINGS * sample.length() + 8.0);
        let is_crop = sample.bounds.grown(2.0).intersection(&image) == image;
        let cut_out = sample.cut_out();
        let is_repainted = cut_out.is_some_and(|[ground, part]| (ground - part).abs() < VISIBLE);
        let of_cut_out =
            |[ground, part]: [f32; 2]| if is_repainted { u8::MAX * u8::from(part < 128.0) } else { ground as u8 };
        let greys = match cut_out.map(of_cut_out).or_else(|| is_crop.then(|| ground(sample)).flatten()) {
            None => Greys::new(sample.image, area),
            Some(ground) => {
                let corner = Point::new(area.x.floor(), area.y.floor());
                let width = area.width as usize;
                let level = |index: usize| {
                    let at = corner + Point::new((index % width) as f32, (index / width) as f32);
                    let is_shown = image.holds(at) && (!is_repainted || sample.is_masked(at + Point::new(0.5, 0.5)));
                    if is_shown { luma(sample.image.pixel(at.x as usize, at.y as usize)) } else { ground }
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
