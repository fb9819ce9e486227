//! What a class knows of its keypoints beyond its parts: their usual shape, and how to place them below a pixel.

use std::sync::Arc;

use aog_vision::{Point, Skeleton};
use ndarray::Array2;

use super::Doubt;

#[derive(Debug, Clone)]
pub(crate) struct Landmarks {
    pub(crate) skeleton: Arc<Skeleton>,
    /// For each part, the keypoint that it stands for and its template's mean response there.
    pub(crate) of_part: Vec<Option<(usize, f32)>>,
    /// The mean shape, in model pixels.
    pub(crate) mean: Vec<Point>,
    /// For each keypoint, what it is called in a mirror image.
    pub(crate) twins: Vec<usize>,
    /// Whether the mirror image of an object is an object like the others, and so needs no search of its own.
    pub(crate) symmetric: bool,
    /// How far the labelled boxes reach beyond the keypoints, in model pixels: sideways, up and down.
    pub(crate) margins: [f32; 3],
    /// Whether the body bends, so that the stages read each keypoint in a frame with its [`local_turn`].
    pub(crate) bends: bool,
    /// From coarse to fine.
    pub(crate) stages: Vec<Stage>,
    /// Format 1 has none.
    pub(crate) doubt: Option<Doubt>,
}

/// One step that moves all keypoints at once.
///
/// The features around each keypoint tell how far it is from its true place, surely across an edge and hardly along
/// it. With a Gaussian prior on the shape, the likeliest shape is linear in those predictions.
#[derive(Debug, Clone)]
pub(crate) struct Stage {
    /// Pixels of its view per model pixel.
    pub(crate) zoom: f32,
    /// Two rows a keypoint: they turn its features, with a 1 appended, into its precision times its way to the truth.
    pub(crate) regressors: Array2<f32>,
    /// For each keypoint, the xx, xy and yy entries of that precision.
    pub(crate) precisions: Vec<[f32; 3]>,
    /// The covariance of the shape given the predictions.
    pub(crate) gain: Array2<f32>,
}

/// The degrees by which the points near one of them are turned from where `mean` has them.
pub(crate) fn local_turn(mean: &[Point], points: &[Point], point: usize) -> f32 {
    /// Model pixels within which two points are too close for their direction to be sure.
    const CLOSE: f32 = 20.0;

    let votes = mean.iter().zip(points).map(|(&usual, &at)| {
        let usual = usual - mean[point];
        let offset = at - points[point];
        Point::new(usual.dot(offset), usual.cross(offset)) * (usual.dot(usual) + CLOSE * CLOSE).powi(-2)
    });
    let vote = Point::mean(votes);
    vote.y.atan2(vote.x).to_degrees()
}

/// The known points, and the others where `mean` has them, moved as their nearest known neighbours are.
pub(crate) fn completed(mean: &[Point], points: &[Option<Point>]) -> Vec<Point> {
    let guess = |point: usize| {
        let known = mean.iter().zip(points).filter_map(|(&usual, &at)| Some((usual, at? - usual)));
        let votes = known.map(|(usual, moved)| (((usual - mean[point]).length().powi(4) + 1.0).recip(), moved));
        let (total, sum) =
            votes.fold((0.0, Point::default()), |sum, (vote, moved)| (sum.0 + vote, sum.1 + moved * vote));
        mean[point] + sum * f32::max(total, f32::MIN_POSITIVE).recip()
    };
    points.iter().enumerate().map(|(point, at)| at.unwrap_or_else(|| guess(point))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const KITE: [Point; 4] =
        [Point::new(0.0, -9.0), Point::new(5.0, 0.0), Point::new(1.0, 20.0), Point::new(-7.0, 2.0)];

    #[test]
    fn a_missing_point_moves_with_the_others() {
        let mut points = KITE.map(|point| Some(point + Point::new(3.0, 4.0)));
        points[2] = None;
        assert!((completed(&KITE, &points)[2] - Point::new(4.0, 24.0)).length() < 1e-4);
    }
}
