//! Procrustes analysis: the similarity that lays one shape on another, by least squares.

use aog_vision::{Point, Pose};

/// The shift, scaling and turn that lay `model` best on the known `points`, and the share of their spread that is left.
pub(crate) fn fit_pose(model: &[Point], points: &[Option<Point>], mirrored: bool) -> (Pose, f32) {
    let flipped = |point: Point| if mirrored { Point::new(-point.x, point.y) } else { point };
    let pairs = || model.iter().zip(points).filter_map(|(&from, &to)| Some((flipped(from), to?)));
    let (from, to) = (Point::mean(pairs().map(|pair| pair.0)), Point::mean(pairs().map(|pair| pair.1)));
    let sum = |term: fn(Point, Point) -> f32| pairs().map(|(a, b)| term(a - from, b - to)).sum::<f32>();
    let (along, across) = (sum(Point::dot), sum(Point::cross));
    let own = sum(|a, _| a.dot(a));
    let theirs = sum(|_, b| b.dot(b));
    let scale = Some(along.hypot(across) / own).filter(|scale| scale.is_normal()).unwrap_or(1.0);
    let pose = Pose { origin: to, scale, angle: across.atan2(along).to_degrees(), mirrored };
    let left = 1.0 - (along * along + across * across) / (own * theirs).max(f32::MIN_POSITIVE);
    (pose.shifted(flipped(from) * -1.0), left.max(0.0))
}

/// The pose that lays `mean` best on all of the points.
pub(crate) fn frame_of(mean: &[Point], points: &[Point], mirrored: bool) -> Pose {
    fit_pose(mean, &points.iter().copied().map(Some).collect::<Vec<_>>(), mirrored).0
}

#[cfg(test)]
mod tests {
    use super::*;

    const KITE: [Point; 4] =
        [Point::new(0.0, -9.0), Point::new(5.0, 0.0), Point::new(1.0, 20.0), Point::new(-7.0, 2.0)];

    #[test]
    fn a_pose_is_recovered_from_some_of_the_points() {
        for mirrored in [false, true] {
            let pose = Pose { origin: Point::new(40.0, -7.0), scale: 2.5, angle: 130.0, mirrored };
            let mut points = KITE.map(|point| Some(pose.to_image(point)));
            points[1] = None;
            let (found, left) = fit_pose(&KITE, &points, mirrored);
            assert!(left < 1e-4 && (found.to_image(KITE[1]) - pose.to_image(KITE[1])).length() < 1e-3);
            assert!(fit_pose(&KITE, &points, !mirrored).1 > 0.05);
        }
    }
}
