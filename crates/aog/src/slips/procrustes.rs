//! Robust generalised Procrustes analysis: least trimmed squares (Rousseeuw) lays a consensus on each shape, and the
//! consensus is the median of the shapes so aligned. A shape may be shifted, scaled, turned and mirrored.

use aog_numeric::{argmax, argsort, mean, median};
use aog_vision::{Point, Pose};

/// `None` is unlabelled.
pub(super) type Shape = Vec<Option<Point>>;

/// Fewer points cannot outvote a wrong one.
pub(super) const LEAST_POINTS: usize = 5;

/// The usual shape, around the origin, with a root mean square radius of 1.
pub(super) fn consensus(shapes: &[&Shape]) -> Shape {
    /// The shapes that are tried as a start, and that judge each other.
    const JURY: usize = 9;
    const ROUNDS: usize = 2;
    let labelled: Vec<f32> = shapes.iter().map(|shape| -(shape.iter().flatten().count() as f32)).collect();
    let jury: Vec<_> = argsort(&labelled).into_iter().take(JURY).map(|shape| normalised(shapes[shape])).collect();
    let misfit = |usual: &Shape| median(jury.iter().map(|other| fit(usual, other).map_or(f32::MAX, |fit| fit.1)));
    let mut usual = jury.get(argmax(jury.iter().map(|shape| -misfit(shape)))).cloned().unwrap_or_default();
    for _ in 0..ROUNDS {
        let all: Vec<_> = shapes.iter().filter_map(|shape| aligned(&usual, shape)).collect();
        let middle = |point: usize| {
            let places = || all.iter().filter_map(|shape| shape[point]);
            places().next().map(|_| Point::new(median(places().map(|at| at.x)), median(places().map(|at| at.y))))
        };
        usual = normalised(&(0..usual.len()).map(middle).collect());
    }
    usual
}

/// A shape in the frame of the usual one, if they share enough points.
pub(super) fn aligned(usual: &Shape, shape: &Shape) -> Option<Shape> {
    pose(usual, shape).map(|pose| seen_from(pose, shape))
}

/// The same, if it were to face the other way.
pub(super) fn aligned_in_mirror(usual: &Shape, shape: &Shape) -> Option<Shape> {
    fit_facing(usual, shape, !pose(usual, shape)?.mirrored).map(|(pose, _)| seen_from(pose, shape))
}

/// Where the usual shape lies in a shape's image.
pub(super) fn pose(usual: &Shape, shape: &Shape) -> Option<Pose> {
    fit(usual, shape).map(|(pose, _)| pose)
}

fn seen_from(pose: Pose, shape: &Shape) -> Shape {
    shape.iter().map(|point| point.map(|at| pose.to_model(at))).collect()
}

fn normalised(shape: &Shape) -> Shape {
    let middle = Point::mean(shape.iter().flatten().copied());
    let radius = mean(shape.iter().flatten().map(|&at| (at - middle).dot(at - middle))).sqrt();
    shape.iter().map(|point| point.map(|at| (at - middle) * radius.max(f32::EPSILON).recip())).collect()
}

/// The pose, and its mean miss. No point is trimmed from that, since two ears may be all that shows a mirror image.
fn fit(usual: &Shape, shape: &Shape) -> Option<(Pose, f32)> {
    /// In radii. A slip counts for no more.
    const MOST_MISS: f32 = 0.6;
    let facing = |mirrored: bool| {
        let (pose, _) = fit_facing(usual, shape, mirrored)?;
        let misses = usual.iter().zip(shape).filter_map(|(&one, &other)| Some((pose.to_model(other?) - one?).length()));
        Some((pose, mean(misses.map(|miss| miss.min(MOST_MISS)))))
    };
    [false, true].into_iter().filter_map(facing).min_by(|one, other| one.1.total_cmp(&other.1))
}

/// The pose, and the mean square of the misses that it does not trim.
fn fit_facing(usual: &Shape, shape: &Shape, mirrored: bool) -> Option<(Pose, f32)> {
    /// Each start is a pair of points. So many have one without a slip.
    const STARTS: usize = 6;
    let pairs: Vec<_> = usual.iter().zip(shape).filter_map(|(&from, &to)| Some([from?, to?])).collect();
    let count = Some(pairs.len()).filter(|&count| count >= LEAST_POINTS)?;
    let kept = count - (count / 4).max(2);
    let closest = |pose: &Pose| {
        let [across, down] = pose.axes();
        let miss =
            |&[from, to]: &[Point; 2]| (pose.origin + across * from.x + down * from.y - to).length() / pose.scale;
        let misses: Vec<_> = pairs.iter().map(miss).collect();
        let order = argsort(&misses);
        let cost = mean(order[..kept].iter().map(|&pair| misses[pair].powi(2)));
        (order[..kept].iter().map(|&pair| pairs[pair]).collect::<Vec<_>>(), cost)
    };
    let from_start = |start: usize| {
        let first = start * count / STARTS;
        let mut pose = least_squares(&[pairs[first], pairs[(first + count / 2) % count]], mirrored)?;
        for _ in 0..2 {
            pose = least_squares(&closest(&pose).0, mirrored)?;
        }
        Some((pose, closest(&pose).1))
    };
    (0..STARTS).filter_map(from_start).min_by(|one, other| one.1.total_cmp(&other.1))
}

/// The similarity that best takes the first of each pair to the second.
fn least_squares(pairs: &[[Point; 2]], mirrored: bool) -> Option<Pose> {
    let [from, to] = [0, 1].map(|side| Point::mean(pairs.iter().map(|pair| pair[side])));
    let mut turn = Point::default();
    let mut scatter = 0.0;
    for &[one, other] in pairs {
        let one = Point::new(if mirrored { from.x - one.x } else { one.x - from.x }, one.y - from.y);
        turn = turn + Point::new(one.dot(other - to), one.cross(other - to));
        scatter += one.dot(one);
    }
    let scale = Some(turn.length() / scatter).filter(|scale| scale.is_normal())?;
    let pose = Pose { angle: turn.y.atan2(turn.x).to_degrees(), mirrored, ..Pose::scaled(scale) };
    Some(Pose { origin: to - pose.to_image(from), ..pose })
}
