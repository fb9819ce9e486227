//! What training sees of an object: its features and mask around each part, from slightly different poses.

use aog_vision::{Point, Pose, Pyramid, Rect};
use ndarray::Array2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::alignment::Aligned;
use super::disguise::restage;
use super::node::Node;
use crate::features::{CELL, Centre, Maps, View};
use crate::search::CONTEXT;

/// The search's steps in size and turn leave errors of about this much, which the model must bear.
const SCALE_JITTER: f32 = 0.1;
const ANGLE_JITTER: f32 = 8.0;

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

/// A view of an object with its context, and where its parts are in it.
pub(super) fn frame(object: &Aligned, nodes: &[Node], pose: &Pose) -> (View, Vec<Point>) {
    let points: Vec<Point> = object.points.iter().map(|&point| object.specimen.pose.to_image(point)).collect();
    let view = view_around(pose, &points, CONTEXT + 2.0 * CELL);
    (view, nodes.iter().map(|node| view.pose.to_model(node.position(&points))).collect())
}

/// A view of points of the image with a margin, whose cells fall on the pose's origin.
pub(super) fn view_around(pose: &Pose, points: &[Point], margin: f32) -> View {
    View::on_grid(pose, &Rect::around(points.iter().map(|&point| pose.to_model(point))).grown(margin)).0
}

/// The pose, a little larger or smaller, turned, and shifted against the grid of cells.
pub(super) fn jittered(pose: &Pose, random: &mut ChaCha8Rng) -> Pose {
    let mut spread = |limit: f32| random.random_range(-limit..=limit);
    let shifted = pose.shifted(Point::new(spread(CELL / 2.0), spread(CELL / 2.0)));
    Pose { scale: pose.scale * spread(SCALE_JITTER).exp(), angle: pose.angle + spread(ANGLE_JITTER), ..shifted }
}

impl Sample {
    /// With a `restaging` generator, the object is recoloured and set on other ground.
    pub(super) fn new(
        index: usize,
        object: &Aligned,
        nodes: &[Node],
        pose: &Pose,
        pyramid: &Pyramid,
        centre: &Centre,
        restaging: Option<&mut ChaCha8Rng>,
    ) -> Self {
        let (view, positions) = frame(object, nodes, pose);
        let (mut pixels, coverage) =
            (view.pixels(pyramid), object.specimen.coverage(&view.pose, view.size().0, view.size().1));
        if let Some(random) = restaging {
            restage(&mut pixels, &coverage, pyramid.image(), random);
        }
        let maps: Maps = view.features_of(&pixels, pyramid, centre).maps(1, false);
        let patch = |(node, &at): (&Node, &Point)| maps.patch(node.level, at);
        let patches = nodes.iter().zip(&positions).map(patch).collect();
        Self { object: index, positions, patches, coverage: coverage.mapv(|share| (255.0 * share) as u8) }
    }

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
