//! Whether an image looks like a crop of one object, or like a whole sheet, a whole photo, or nothing.

use std::collections::{HashMap, HashSet};

use aog_vision::ndarray::{Array2, Axis};
use aog_vision::terminals::{TerminalKind, Terminals};
use aog_vision::{Example, Image, Point, Pose, Rect, pieces};

use crate::Cause;

pub(super) struct Looks {
    size: (usize, usize),
    /// Whether it is no drawing, and was not cut out either.
    is_photo: bool,
}

impl Looks {
    pub(super) fn of(Example { image, objects, .. }: &Example) -> Result<Self, Cause> {
        let mask = objects.iter().find_map(|object| object.mask.as_ref());
        let has_outline = mask.is_some_and(|mask| (mask.area() as f32) < mask.bounds().unwrap_or_default().area());
        let channel = |at: usize| Image::from_fn(image.width(), image.height(), |x, y| [image.pixel(x, y)[at]; 3]);
        if !has_outline && !has_structure(image) && !(0..3).any(|at| has_structure(&channel(at))) {
            return Err(Cause::NoStructure);
        }
        let is_drawn = TerminalKind::choose([(image, image.bounds())]) != TerminalKind::Gabor;
        if is_drawn && is_sheet(image) {
            return Err(Cause::NoCrop("it holds many separate marks, as a sheet does"));
        }
        Ok(Self { size: (image.width(), image.height()), is_photo: !is_drawn && mask.is_none() })
    }

    /// Whether it has the proportions of a camera's frame or of a page.
    fn is_framed(&self) -> bool {
        let ratio = self.size.0.max(self.size.1) as f32 / self.size.0.min(self.size.1) as f32;
        (1.2..1.52).contains(&ratio) || (1.75..1.8).contains(&ratio)
    }

    fn area(&self) -> usize {
        self.size.0 * self.size.1
    }
}

pub(super) fn check_size(image: &Image) -> Result<(), Cause> {
    /// Half a frame of most cameras.
    const MOST_PIXELS: usize = 4_000_000;

    let is_small = image.width() * image.height() <= MOST_PIXELS;
    if is_small { Ok(()) } else { Err(Cause::NoCrop("it has the size of a whole sheet or photo")) }
}

/// Which image of a folder is a whole photo, by how it compares with the others, and what tells that. `stems` are
/// the names of those that lie in no class's folder.
pub(super) fn whole_photo(all: &[Looks], stems: &[&str]) -> Option<(usize, &'static str)> {
    /// The pixels of a small camera's frame.
    const FRAME: usize = 300_000;
    /// A scene has room for its object so many times.
    const ROOMY: usize = 6;

    let least = all.iter().map(Looks::area).min()?;
    let first = all.iter().position(|looks| looks.is_photo).unwrap_or(0);
    let photos = all.iter().filter(|looks| looks.is_photo).count();
    let series: HashSet<_> = stems.iter().map(|stem| stem.replace(char::is_numeric, "")).collect();
    if let Some(scene) = all.iter().position(|looks| looks.is_framed() && looks.area() >= FRAME.max(ROOMY * least)) {
        Some((scene, "it is far larger than the crops beside it"))
    } else if photos > 1 && least >= FRAME && all.iter().all(|looks| looks.size == all[0].size) {
        Some((first, "it and those beside it have one size, as a camera's frames do"))
    } else {
        let is_series = 2 * photos > all.len() && stems.len() > 2 * series.len();
        is_series.then_some((first, "it is one of a numbered series, and not in a folder named after its class"))
    }
}

/// A blank, a gradient and noise have none.
fn has_structure(image: &Image) -> bool {
    /// An edge is a step of this share of the way from black to white, between blocks of which the image has about so
    /// many along a side.
    const LEAST_STEP: f32 = 0.04;
    const BLOCKS: f32 = 48.0;
    /// Noise keeps a sixteenth of its variance in blocks of 4 × 4 pixels, and the thinnest strokes a quarter.
    const LEAST_KEPT: f32 = 0.1;

    let terminals = Terminals::new(image, TerminalKind::Gabor);
    let means = |side: usize| {
        terminals.tones(&Pose::scaled(side as f32), (image.width() / side).max(1), (image.height() / side).max(1))
    };
    let blocks = means((image.bounds().area().sqrt() / BLOCKS).ceil() as usize);
    let steps = |axis| {
        blocks
            .lanes(Axis(axis))
            .into_iter()
            .any(|lane| lane.iter().zip(lane.iter().skip(2)).any(|(a, b)| (a - b).abs() >= 2.0 * LEAST_STEP))
    };
    let is_noise = image.width().min(image.height()) >= 16 && means(4).var(0.0) < LEAST_KEPT * means(1).var(0.0);
    (steps(0) || steps(1)) && !is_noise
}

fn is_sheet(image: &Image) -> bool {
    /// Marks are counted at about so many cells along a side, and are at least so many cells long.
    const CELLS: f32 = 1000.0;
    const LEAST_LENGTH: f32 = 8.0;
    /// No symbol has more marks, even with words in it.
    const MOST_MARKS: usize = 60;
    /// From so many on, one of them spans this share of a crop.
    const SEVERAL: usize = 6;
    const LEAST_SPAN: f32 = 0.25;

    let length = image.width().max(image.height()) as f32;
    let cell = (length / CELLS).ceil();
    let [width, height] = [image.width(), image.height()].map(|side| (side as f32 / cell).ceil() as usize);
    let ink = Terminals::new(image, TerminalKind::Ink).read(&Pose::scaled(cell), width, height);
    let marks = pieces(Array2::from_shape_fn((height, width), |(y, x)| ink.cell(x as isize, y as isize) != 0).view());
    let mut boxes = HashMap::<usize, Rect>::new();
    for ((y, x), &mark) in marks.indexed_iter().filter(|(_, mark)| **mark > 0) {
        let at = Point::new(x as f32, y as f32);
        let bounds = boxes.entry(mark).or_insert(Rect::around([at]));
        *bounds = Rect::around(bounds.corners().into_iter().chain([at]));
    }
    let lengths = boxes.values().map(|bounds| bounds.width.max(bounds.height));
    let lengths: Vec<_> = lengths.filter(|&own| own >= LEAST_LENGTH).collect();
    lengths.len() > MOST_MARKS || lengths.len() >= SEVERAL && lengths.iter().all(|own| own * cell < LEAST_SPAN * length)
}
