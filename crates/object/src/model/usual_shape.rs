//! A point distribution model (Cootes and others): a Gaussian on the points of an object, after Procrustes alignment.

use aog_numeric::Cholesky;
use aog_vision::{Point, Pose};
use ndarray::{Array1, Array2, Axis};

use super::procrustes::frame_of;

#[derive(Debug, Clone)]
pub(crate) struct UsualShape {
    /// In model pixels.
    pub(crate) mean: Vec<Point>,
    /// The inverse of the covariance of x and y of all points.
    pub(crate) precision: Array2<f32>,
    /// The median [distance](Self::distance) of the held-out objects as they were parsed, if there were enough.
    pub(crate) usual_distance: Option<f32>,
}

/// Where some points of a shape put another, in the image.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    pub(crate) position: Point,
    /// The mean distance of the truth from there, in pixels.
    pub(crate) error: f32,
    /// The standard deviations between there and where the shape has it.
    pub(crate) surprise: f32,
}

impl UsualShape {
    /// The frame of points in an image, and x and y of how far each lies from the mean there.
    fn offsets(&self, points: &[Point], mirrored: bool) -> (Pose, Array1<f32>) {
        let pose = frame_of(&self.mean, points, mirrored);
        let offsets = points.iter().zip(&self.mean).map(|(&point, &usual)| pose.to_model(point) - usual);
        (pose, offsets.flat_map(|offset| [offset.x, offset.y]).collect())
    }

    /// The root mean square of the standard deviations by which points in an image are off the mean: their Mahalanobis
    /// distance, for one coordinate.
    pub(crate) fn distance(&self, points: &[Point], mirrored: bool) -> f32 {
        /// Keeps the ratio of two perfect shapes near 1.
        const LEAST: f32 = 0.05;

        let (_, offsets) = self.offsets(points, mirrored);
        (self.precision.dot(&offsets).dot(&offsets) / offsets.len() as f32).max(0.0).sqrt().hypot(LEAST)
    }

    /// 1 for the usual unseen object.
    pub(crate) fn oddness(&self, points: &[Point], mirrored: bool) -> Option<f32> {
        Some(self.distance(points, mirrored) / self.usual_distance?).filter(|oddness| oddness.is_finite())
    }

    /// A guess at each of the `unknown` points, from the others.
    pub(crate) fn given(&self, points: &[Point], mirrored: bool, unknown: &[usize]) -> Option<Vec<Guess>> {
        /// The mean length of a round Gaussian's offset, over its root mean square.
        const MEAN_SHARE: f32 = 0.886;

        let (pose, offsets) = self.offsets(points, mirrored);
        let rows: Vec<usize> = unknown.iter().flat_map(|point| [2 * point, 2 * point + 1]).collect();
        let own = self.precision.select(Axis(0), &rows);
        let covariance = Cholesky::new(own.select(Axis(1), &rows)).ok()?.solve(Array2::eye(rows.len()).view());
        let misses = covariance.dot(&own.dot(&offsets));
        let guess = |(index, &point): (usize, &usize)| {
            let miss = Point::new(misses[2 * index], misses[2 * index + 1]);
            let [xx, xy, yy] = [(0, 0), (0, 1), (1, 1)].map(|(y, x)| covariance[(2 * index + y, 2 * index + x)]);
            let square = (yy * miss.x.powi(2) - 2.0 * xy * miss.x * miss.y + xx * miss.y.powi(2)) / (xx * yy - xy * xy);
            let position = pose.to_image(pose.to_model(points[point]) - miss);
            let error = MEAN_SHARE * (xx + yy).sqrt() * pose.scale;
            (position.length() + error).is_finite().then(|| Guess { position, error, surprise: square.sqrt() })
        };
        unknown.iter().enumerate().map(guess).collect()
    }
}
