//! Cascaded shape regression, which moves keypoints from the cells of a parse to where the image has them, below a pixel.
//!
//! Each stage is linear in local HOG, as in the supervised descent method (Xiong and De la Torre). Unlike there, each
//! keypoint has a regressor of its own, and a Gaussian prior on the shape joins them, so that five photos suffice.

use aog_vision::{Point, Pose, Pyramid, Rect, hog};
use ndarray::{Array1, aview1};

use crate::features::CELL;
use crate::features::{FEATURES, FeatureGrid};
use crate::model::{Landmarks, Stage, frame_of, local_turn};

impl Stage {
    /// The likeliest shape. `read` writes the features around a point, and gives the frame that they are turned to.
    fn step(&self, read: impl Fn(usize, &mut [f32]) -> Pose, mean: &[Point], points: &[Point]) -> Vec<Point> {
        let mut features = vec![0.0; FEATURES];
        let mut pulls = Array1::zeros(2 * points.len());
        for (index, (&point, [xx, xy, yy])) in points.iter().zip(&self.precisions).enumerate() {
            let frame = read(index, &mut features);
            let [x, y] = [0, 1].map(|axis| self.regressors.row(2 * index + axis).dot(&aview1(&features)));
            let predicted = frame.to_image(Point::new(x, y));
            let off = point - mean[index];
            pulls[2 * index] = predicted.x + xx * off.x + xy * off.y;
            pulls[2 * index + 1] = predicted.y + xy * off.x + yy * off.y;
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
    /// The points, in the image, after every stage. Nothing is read around those that are `hidden`.
    pub(crate) fn regressed(
        &self,
        photo: (&Pyramid, &hog::Parameters),
        parsed: &Pose,
        mut points: Vec<Point>,
        hidden: &[usize],
    ) -> Vec<Point> {
        let size = |points: &[Point]| Rect::around(points.iter().copied()).grown(CELL).area();
        for stage in &self.stages {
            let pose = frame_of(&self.mean, &points, parsed.mirrored);
            let mut shape: Vec<Point> = points.iter().map(|&point| pose.to_model(point)).collect();
            if !(0.0..WILDEST * WILDEST * size(&self.mean)).contains(&size(&shape)) {
                break;
            }
            let grid = (!self.bends).then(|| FeatureGrid::new(photo, &pose, stage.zoom, &shape, REACH));
            for _ in 0..STEPS {
                let read = |point: usize, features: &mut [f32]| {
                    if hidden.contains(&point) {
                        features.fill(0.0);
                        return Pose::scaled(1.0);
                    }
                    if let Some(grid) = &grid {
                        grid.read(shape[point], features);
                        return Pose::scaled(1.0);
                    }
                    // A body that stretches is no larger for it, so the size is that of the parse.
                    let frame = Pose {
                        angle: local_turn(&self.mean, &shape, point),
                        ..Pose::scaled(parsed.scale / pose.scale)
                    };
                    let local = pose.compose(&Pose { origin: shape[point], ..frame });
                    FeatureGrid::new(photo, &local, stage.zoom, &[Point::default()], 1.0)
                        .read(Point::default(), features);
                    frame
                };
                shape = stage.step(read, &self.mean, &shape);
            }
            let moved: Vec<Point> = shape.into_iter().map(|point| pose.to_image(point)).collect();
            if moved.iter().all(|point| point.length().is_finite()) {
                points = moved;
            }
        }
        points
    }
}
