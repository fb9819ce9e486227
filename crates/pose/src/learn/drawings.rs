//! Telling drawn symbols from parts on a bench. Two of three signs make a symbol: it is thin strokes, it lies
//! among such, and its ground is white or black.

use aog_numeric::median;
use aog_vision::ndarray::{Array2, s};
use aog_vision::{Point, Rect, pieces};

use super::sample::{Sample, tones};

/// Whether most of these examples are from drawings.
pub fn are_drawings(samples: &[Sample]) -> bool {
    2 * samples.iter().filter(|sample| is_drawn(sample, 1.0)).count() > samples.len()
}

/// Whether they may have been written with a broad pen. Washers and clips among their like look the same.
pub fn may_be_written(samples: &[Sample]) -> bool {
    2 * samples.iter().filter(|sample| is_drawn(sample, 2.5)).count() > samples.len()
}

/// `breadth` allows strokes so many times as wide.
fn is_drawn(sample: &Sample, breadth: f32) -> bool {
    /// The samples along the box's length.
    const ACROSS: f32 = 96.0;
    /// A stroke is narrower than this share of the box's length, or than so many pixels.
    const STROKE_SHARE: f32 = 0.085;
    const STROKE_PIXELS: f32 = 5.0;
    /// Ink in a photo that has more tones than two is no ink.
    const BARE: f32 = 0.2;
    const LEAST_PAPER: f32 = 0.55;
    /// Strokes make up more than this of a symbol's ink.
    const MOSTLY: f32 = 0.55;
    /// The longest has this share of the box's length. The holes of a plate have less.
    const LONG: f32 = 0.4;
    /// In grey levels.
    const LEAST_CONTRAST: f32 = 40.0;
    /// The strokes around a symbol on a sheet, as a share of the ink in its box.
    const AMONG_STROKES: f32 = 0.25;
    /// Grey levels. A ground between them is seldom paper or a screen.
    const BENCH: std::ops::Range<f32> = 30.0..200.0;

    let length = sample.length();
    let area = sample.bounds.grown(length).intersection(&sample.image.bounds());
    let step = (length / ACROSS).max(1.0);
    let own = sample.levels(sample.bounds, step);
    let around = sample.levels(area, step);
    let [dark, light] = tones(&own);
    let contrast = light - dark;
    // A dark plate fills its crop, and its margin is the ground.
    let rim = [0, around.nrows() - 1].into_iter().flat_map(|y| around.row(y).to_vec());
    let ground = median(around.iter().step_by(7).map(|&level| f32::from(level))).max(median(rim.map(f32::from)));
    let is_ink = |level: u8| (f32::from(level) - ground).abs() > 0.4 * contrast;
    let bare = around.iter().filter(|&&level| (f32::from(level) - ground).abs() <= BARE * contrast).count();

    let width = (breadth * (STROKE_SHARE * length).max(STROKE_PIXELS) / step).ceil() as usize;
    // Strokes that were cut out may have the very tone of what replaced their paper.
    if sample.cut_out().is_some() {
        let corner = Point::new(sample.bounds.x, sample.bounds.y);
        let mask = Array2::from_shape_fn(own.dim(), |(y, x)| {
            sample.is_masked(corner + Point::new(x as f32 + 0.5, y as f32 + 0.5) * step)
        });
        if strokes(&mask, width) > MOSTLY * mask.iter().filter(|&&is_masked| is_masked).count() as f32 {
            return true;
        }
    }
    let own_ink = own.iter().filter(|&&level| is_ink(level)).count() as f32;
    let own_strokes = strokes(&own.mapv(is_ink), width);
    let is_thin = own_strokes > MOSTLY * own_ink && longest(&own.mapv(is_ink)) * step >= LONG * length;
    let other_ink = around.iter().filter(|&&level| is_ink(level)).count() as f32 - own_ink;
    let other_strokes = strokes(&around.mapv(is_ink), width) - own_strokes;
    let is_among_strokes = other_strokes > (AMONG_STROKES * own_ink).max(MOSTLY * other_ink);
    let signs = [is_thin, is_among_strokes, !BENCH.contains(&ground)].into_iter().filter(|&sign| sign).count();
    bare as f32 >= LEAST_PAPER * around.len() as f32 && contrast >= LEAST_CONTRAST && signs >= 2
}

/// The longer side of the largest piece of ink.
fn longest(ink: &Array2<bool>) -> f32 {
    let labels = pieces(ink.view());
    let largest = labels.indexed_iter().filter(|(_, label)| **label == 1);
    let extent = Rect::around(largest.map(|((y, x), _)| Point::new(x as f32, y as f32)));
    extent.width.max(extent.height)
}

/// The ink that no solid square of this side covers or touches.
fn strokes(ink: &Array2<bool>, side: usize) -> f32 {
    let (rows, columns) = ink.dim();
    let mut thin = ink.clone();
    // The side of the largest square of ink that ends at each pixel.
    let mut squares = Array2::<usize>::zeros((rows + 1, columns + 1));
    for ((y, x), _) in ink.indexed_iter().filter(|(_, is_ink)| **is_ink) {
        squares[[y + 1, x + 1]] = 1 + squares[[y, x]].min(squares[[y, x + 1]]).min(squares[[y + 1, x]]);
        if squares[[y + 1, x + 1]] >= side {
            let span = |end: usize, most: usize| end.saturating_sub(side + 1)..(end + 3).min(most);
            thin.slice_mut(s![span(y, rows), span(x, columns)]).fill(false);
        }
    }
    thin.iter().filter(|&&is_thin| is_thin).count() as f32
}
