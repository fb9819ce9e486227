//! Moves keypoints from the cells of a parse to where the image has them, below a pixel.

use aog_vision::{Point, Pose, Pyramid, Rect, hog};
use ndarray::{Array1, Array3, aview1};

use crate::features::{CELL, View};
use crate::model::{Landmarks, Stage, fit_pose};

/// Taps along each side of the square around a keypoint, one cell apart.
const SIDE: usize = 5;
/// The features of a keypoint, and a constant.
pub(crate) const FEATURES: usize = SIDE * SIDE * hog::CHANNELS + 1;

/// Features that can be read between the cells.
pub(crate) struct Surface {
    /// (row, column, channel).
    cells: Array3<f32>,
    /// The model's frame in the grid of cells.
    frame: Pose,
}

impl Surface {
    /// The surface around `points`, and `reach` further. Both are in the frame of `pose`.
    pub(crate) fn new(
        (pyramid, parameters): (&Pyramid, &hog::Parameters),
        pose: &Pose,
        zoom: f32,
        points: &[Point],
        reach: f32,
    ) -> Self {
        let fine = Pose { scale: pose.scale / zoom, ..*pose };
        let margin = reach * zoom + (SIDE / 2 + 1) as f32 * CELL;
        let view = View::covering(&fine, &Rect::around(points.iter().map(|&point| point * zoom)).grown(margin));
        let cells = parameters.features(view.pixels(pyramid).view()).permuted_axes([1, 2, 0]);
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

impl Stage {
    /// The likeliest shape, given the features around `points`.
    fn step(&self, surface: &Surface, mean: &[Point], points: &[Point]) -> Vec<Point> {
        let mut features = vec![0.0; FEATURES];
        let mut pulls = Array1::zeros(2 * points.len());
        for (index, (&point, [xx, xy, yy])) in points.iter().zip(&self.precisions).enumerate() {
            surface.read(point, &mut features);
            let hint = |axis: usize| self.hints.row(2 * index + axis).dot(&aview1(&features));
            let off = point - mean[index];
            pulls[2 * index] = hint(0) + xx * off.x + xy * off.y;
            pulls[2 * index + 1] = hint(1) + xy * off.x + yy * off.y;
        }
        let moves = self.gain.dot(&pulls);
        mean.iter()
            .enumerate()
            .map(|(index, &usual)| usual + Point::new(moves[2 * index], moves[2 * index + 1]))
            .collect()
    }
}

/// Steps on one surface.
const STEPS: usize = 2;
/// Model pixels by which a stage may move a point and still read around it.
const REACH: f32 = 4.0;
/// A shape this many times the size of the mean, or more, has come apart.
const WILDEST: f32 = 4.0;

impl Landmarks {
    /// The points, in the image, after every stage.
    pub(crate) fn polished(
        &self,
        photo: (&Pyramid, &hog::Parameters),
        mirrored: bool,
        mut points: Vec<Point>,
    ) -> Vec<Point> {
        let size = |points: &[Point]| Rect::around(points.iter().copied()).grown(CELL).area();
        for stage in &self.stages {
            let (pose, _) = fit_pose(&self.mean, &points.iter().copied().map(Some).collect::<Vec<_>>(), mirrored);
            let mut shape: Vec<Point> = points.iter().map(|&point| pose.to_model(point)).collect();
            if !(0.0..WILDEST * WILDEST * size(&self.mean)).contains(&size(&shape)) {
                break;
            }
            let surface = Surface::new(photo, &pose, stage.zoom, &shape, REACH);
            for _ in 0..STEPS {
                shape = stage.step(&surface, &self.mean, &shape);
            }
            let moved: Vec<Point> = shape.into_iter().map(|point| pose.to_image(point)).collect();
            if moved.iter().all(|point| point.length().is_finite()) {
                points = moved;
            }
        }
        points
    }
}
