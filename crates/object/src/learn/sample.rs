//! What training sees of an object: its features and mask around each part.

use aog_vision::{Point, Pose, Rect};
use ndarray::Array2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::features::{CELL, CellGrid};

pub(super) struct Sample {
    /// Which object it shows.
    pub(super) object: usize,
    /// Of each part, in the view's frame.
    pub(super) positions: Vec<Point>,
    /// The features under the template of each part that is seen.
    pub(super) patches: Vec<Option<Vec<f32>>>,
    /// How much of each pixel of the view is object, out of 255. Without masks, how dark it is.
    pub(super) coverage: Array2<u8>,
}

/// How far a pose may lie from an object's own.
#[derive(Clone, Copy)]
pub(super) struct Jitter {
    /// The logarithm of a factor.
    pub(super) size: f32,
    /// In degrees.
    pub(super) turn: f32,
}

impl Jitter {
    /// The pose, a little larger or smaller, turned, and shifted against the grid of cells.
    pub(super) fn around(self, pose: &Pose, random: &mut ChaCha8Rng) -> Pose {
        let mut spread = |limit: f32| random.random_range(-limit..=limit);
        let pose = pose.shifted(Point::new(spread(CELL / 2.0), spread(CELL / 2.0)));
        Pose { scale: pose.scale * spread(self.size).exp(), angle: pose.angle + spread(self.turn), ..pose }
    }
}

/// A view of points of the image with a margin, whose cells fall on the pose's origin.
pub(super) fn view_around(pose: &Pose, points: &[Point], margin: f32) -> CellGrid {
    CellGrid::on_grid(pose, &Rect::around(points.iter().map(|&point| pose.to_model(point))).grown(margin)).0
}

impl Sample {
    /// The object's share, from 0 to 1, of the pixel that holds a point.
    pub(super) fn coverage_at(&self, at: Point) -> f32 {
        let place = ((at.y.floor() as isize) as usize, (at.x.floor() as isize) as usize);
        self.coverage.get(place).map_or(0.0, |&share| f32::from(share) / 255.0)
    }

    /// Adds the mask around a part to a square of sums that is centred on it.
    pub(super) fn add_silhouette(&self, part: usize, sums: &mut Array2<f32>) {
        let radius = sums.nrows() as isize / 2;
        let [left, top] = [self.positions[part].x, self.positions[part].y].map(|at| at.round() as isize - radius);
        for (y, mut sums) in
            (top..).zip(sums.outer_iter_mut()).filter(|(y, _)| (0..self.coverage.nrows() as isize).contains(y))
        {
            let shares = self.coverage.row(y as usize);
            let (Some(sums), Some(shares)) = (sums.as_slice_mut(), shares.as_slice()) else { continue };
            let pairs = sums.iter_mut().skip((-left).max(0) as usize).zip(shares.iter().skip(left.max(0) as usize));
            pairs.for_each(|(sum, &share)| *sum += f32::from(share));
        }
    }
}
