//! HOG around a keypoint, interpolated between the cells.

use aog_vision::{Point, Pose, Pyramid, Rect, hog};
use ndarray::Array3;

use super::{CELL, CellGrid};

/// Taps along each side of the square around a keypoint, one cell apart.
const SIDE: usize = 5;
/// The features of a keypoint, and a constant.
pub(crate) const FEATURES: usize = SIDE * SIDE * hog::CHANNELS + 1;

/// Features that can be read between the cells.
pub(crate) struct FeatureGrid {
    /// (row, column, channel).
    cells: Array3<f32>,
    /// The model's frame in the grid of cells.
    frame: Pose,
}

impl FeatureGrid {
    /// The grid around `points`, and `reach` further. Both are in the frame of `pose`.
    pub(crate) fn new(
        (pyramid, parameters): (&Pyramid, &hog::Parameters),
        pose: &Pose,
        zoom: f32,
        points: &[Point],
        reach: f32,
    ) -> Self {
        let fine = Pose { scale: pose.scale / zoom, ..*pose };
        let margin = reach * zoom + (SIDE / 2 + 1) as f32 * CELL;
        let view = CellGrid::covering(&fine, &Rect::around(points.iter().map(|&point| point * zoom)).grown(margin));
        let cells = parameters.features_at(pyramid, &view.pose, view.columns, view.rows).permuted_axes([1, 2, 0]);
        let grid = Pose { scale: view.pose.scale * CELL, ..view.pose };
        Self { cells: cells.as_standard_layout().into_owned(), frame: pose.seen_from(&grid) }
    }

    /// Writes the features around a point of the model's frame.
    pub(crate) fn read(&self, point: Point, features: &mut [f32]) {
        let (rows, columns, channels) = self.cells.dim();
        let corner = self.frame.to_image(point);
        let cells = self.cells.as_slice().unwrap_or_default();
        let split = |at: f32, count: usize| {
            let first = (at - SIDE as f32 / 2.0).clamp(0.0, (count - SIDE) as f32 - 0.001);
            (first as usize, first.fract())
        };
        let (left, across) = split(corner.x, columns);
        let (top, down) = split(corner.y, rows);
        for (row, features) in (top..).zip(features.chunks_exact_mut(SIDE * channels)) {
            let line = |y: usize, x: usize| &cells[((row + y) * columns + left + x) * channels..][..SIDE * channels];
            let upper = line(0, 0).iter().zip(line(0, 1));
            let lower = line(1, 0).iter().zip(line(1, 1));
            for (feature, ((a, b), (c, d))) in features.iter_mut().zip(upper.zip(lower)) {
                let upper = a + (b - a) * across;
                let lower = c + (d - c) * across;
                *feature = upper + (lower - upper) * down;
            }
        }
        features[FEATURES - 1] = 1.0;
    }
}
