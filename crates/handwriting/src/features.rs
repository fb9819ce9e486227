//! What the network reads: the share of ink in each model pixel, whatever the paper, the light and the pen.

use aog_numeric::network::Map;
use aog_numeric::quantile;
use aog_vision::plane::resample;
use aog_vision::terminals::{TerminalKind, Terminals};
use aog_vision::{Image, Point, Pose, Rect};
use ndarray::{Array2, ArrayView2, s};

/// The channels of the network's input.
pub(crate) const INPUTS: usize = 4;

/// An image whose paper and ink have been measured.
pub(crate) struct Ink<'a> {
    tones: Terminals<'a>,
    frame: Rect,
}

impl<'a> Ink<'a> {
    pub(crate) fn new(image: &'a Image) -> Self {
        Self { tones: Terminals::new(image, TerminalKind::Ink), frame: image.bounds() }
    }

    /// From 0 for paper to about 1 for ink, in the samples that start at the pose's origin. The paper's own tone is
    /// measured in squares of `block` samples, so that a shadow is no ink.
    pub(crate) fn read(&self, pose: &Pose, width: usize, height: usize, block: usize) -> Array2<f32> {
        /// Ink covers less than the rest of any square, and grain lies on both sides of this share.
        const PAPER_SHARE: f32 = 0.4;
        /// A darker square is no paper, and is not evened out further.
        const DARKEST: f32 = 0.7;

        let mut tones = self.tones.tones(pose, width, height);
        let [along_x, along_y] = pose.axes();
        let first = pose.to_image(Point::new(0.5, 0.5));
        let inner = self.frame.grown(-0.49 * pose.scale);
        let is_inside = |x: usize, y: usize| inner.holds(first + along_x * x as f32 + along_y * y as f32);
        let paper = Array2::from_shape_fn((height.div_ceil(block), width.div_ceil(block)), |(row, column)| {
            let places =
                |index: usize, count: usize| (index * block..count.min((index + 1) * block)).step_by(block / 8);
            let square = places(row, height).flat_map(|y| places(column, width).map(move |x| (x, y)));
            let seen: Vec<f32> = square.filter(|&(x, y)| is_inside(x, y)).map(|(x, y)| tones[[y, x]]).collect();
            (!seen.is_empty()).then(|| quantile(seen, PAPER_SHARE).min(DARKEST))
        });
        // Beyond the image, a square has the tone of its darkest neighbour within it.
        let paper = Array2::from_shape_fn(paper.dim(), |(row, column)| {
            let near = |at: usize, count: usize| at.saturating_sub(1)..count.min(at + 2);
            let around = paper.slice(s![near(row, paper.nrows()), near(column, paper.ncols())]);
            paper[[row, column]].or_else(|| around.iter().flatten().copied().reduce(f32::max)).unwrap_or(0.0)
        });
        if paper.iter().any(|&tone| tone != 0.0) {
            let paper = resample(paper.view(), &Pose::scaled((block as f32).recip()), width, height);
            for (((y, x), tone), paper) in tones.indexed_iter_mut().zip(paper) {
                *tone = if is_inside(x, y) { (*tone - paper) / (1.0 - paper) } else { 0.0 };
            }
        }
        tones
    }
}

/// The side of the squares in which the paper is measured, in model pixels: wider than a symbol's densest part.
pub(crate) const PAPER_BLOCK: usize = 32;

/// Each square of four model pixels becomes one of four channels (space to depth), which loses nothing.
pub(crate) fn inputs(ink: ArrayView2<f32>, gain: f32) -> Map {
    Map::from_fn::<INPUTS>(ink.ncols() / 2, ink.nrows() / 2, |x, y| {
        std::array::from_fn(|at| (gain * ink[[2 * y + at / 2, 2 * x + at % 2]]).clamp(0.0, 1.0))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stroke_reads_alike_in_light_and_in_shade_and_the_paper_as_nothing() {
        let page = Image::from_fn(400, 100, |x, _| {
            [if x % 50 < 4 { 20 } else { 250 - x as u8 / 4 - 64 * (x / 256) as u8 }; 3]
        });
        let pose = Pose::scaled(2.0).shifted(Point::new(-10.0, -10.0));
        let ink = Ink::new(&page).read(&pose, 230, 80, PAPER_BLOCK);
        for ((y, x), &tone) in ink.indexed_iter() {
            let is_stroke = (10..60).contains(&y) && (10..210).contains(&x) && (x - 10) % 25 < 2;
            assert!((tone - f32::from(is_stroke)).abs() < 0.1, "{tone} at {x}, {y}");
        }
    }
}
