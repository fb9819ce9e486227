//! Ink as training keeps it, to be read at any point.

use std::ops::Range;

use aog_vision::plane::blur;
use aog_vision::{Point, Rect};
use ndarray::Array2;

/// Samples a model pixel, so that a warped page is no more blurred than one that is parsed.
pub(super) const FINE: f32 = 2.0;

pub(super) struct Plane(Array2<u8>);

impl Plane {
    pub(super) fn new(ink: &Array2<f32>) -> Self {
        /// In samples. With the interpolation, it makes up a model pixel.
        const BLUR: f32 = 0.45;

        Self(blur(ink.view(), BLUR).mapv(|it| (255.0 * it + 0.5) as u8))
    }

    /// In model pixels.
    pub(super) fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.0.ncols() as f32 / FINE, self.0.nrows() as f32 / FINE)
    }

    /// At a point in model pixels, interpolated. Beyond the plane lies paper.
    #[inline]
    pub(super) fn at(&self, point: Point) -> f32 {
        let [x, y] = [FINE * point.x - 0.5, FINE * point.y - 0.5];
        let [column, row] = [x as i32 as usize, y as i32 as usize];
        let width = self.0.ncols();
        if x < 0.0 || y < 0.0 || column + 1 >= width || row + 1 >= self.0.nrows() {
            return 0.0;
        }
        let near = &self.0.as_slice().unwrap_or_default()[row * width + column..][..width + 2];
        let mix = |a: f32, b: f32, share: f32| a + share * (b - a);
        let line = |at: usize| mix(near[at].into(), near[at + 1].into(), x - column as i32 as f32);
        mix(line(0), line(width), y - row as i32 as f32) * (1.0 / 255.0)
    }

    /// The model pixels from a corner on, as a parse would read them.
    pub(super) fn window(&self, corner: Point, width: usize, height: usize) -> Array2<f32> {
        Array2::from_shape_fn((height, width), |(y, x)| self.at(corner + centre(x, y)))
    }
}

#[inline]
pub(super) fn centre(x: usize, y: usize) -> Point {
    Point::new(x as i32 as f32 + 0.5, y as i32 as f32 + 0.5)
}

/// The rows and columns that a box touches in an array of this shape.
pub(super) fn spans(bounds: Rect, (rows, columns): (usize, usize)) -> (Range<usize>, Range<usize>) {
    let span = |start: f32, length: f32, count: usize| {
        (start as usize).min(count)..((start + length).ceil() as usize).min(count)
    };
    (span(bounds.y, bounds.height, rows), span(bounds.x, bounds.width, columns))
}
