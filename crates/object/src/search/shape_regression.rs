//! Cascaded shape regression, which moves keypoints from the cells of a parse to where the image has them, below a pixel.
//!
//! Each stage is linear in local HOG, as in the supervised descent method (Xiong and De la Torre). Unlike there, each
//! keypoint has a regressor of its own, and a Gaussian prior on the shape joins them, so that five photos suffice.

use aog_vision::{Point, Pyramid, Rect, hog};
use ndarray::{Array1, aview1};

use crate::features::CELL;
use crate::features::{FEATURES, FeatureGrid};
use crate::model::{Landmarks, Stage, fit_pose};

impl Stage {
    /// The likeliest shape, given the features around `points`.
    fn step(&self, grid: &FeatureGrid, mean: &[Point], points: &[Point]) -> Vec<Point> {
        let mut features = vec![0.0; FEATURES];
        let mut pulls = Array1::zeros(2 * points.len());
        for (index, (&point, [xx, xy, yy])) in points.iter().zip(&self.precisions).enumerate() {
            grid.read(point, &mut features);
            let predicted = |axis: usize| self.regressors.row(2 * index + axis).dot(&aview1(&features));
            let off = point - mean[index];
            pulls[2 * index] = predicted(0) + xx * off.x + xy * off.y;
            pulls[2 * index + 1] = predicted(1) + xy * off.x + yy * off.y;
        }
        let moves = self.gain.dot(&pulls);
        mean.iter()
            .enumerate()
            .map(|(index, &usual)| usual + Point::new(moves[2 * index], moves[2 * index + 1]))
            .collect()
    }
}

/// Steps on one grid.
const STEPS: usize = 2;
/// Model pixels by which a stage may move a point and still read around it.
const REACH: f32 = 4.0;
/// A shape this many times the size of the mean, or more, has come apart.
const WILDEST: f32 = 4.0;

impl Landmarks {
    /// The points, in the image, after every stage.
    pub(crate) fn regressed(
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
            let grid = FeatureGrid::new(photo, &pose, stage.zoom, &shape, REACH);
            for _ in 0..STEPS {
                shape = stage.step(&grid, &self.mean, &shape);
            }
            let moved: Vec<Point> = shape.into_iter().map(|point| pose.to_image(point)).collect();
            if moved.iter().all(|point| point.length().is_finite()) {
                points = moved;
            }
        }
        points
    }
}
