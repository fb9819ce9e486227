//! The size, turn and facing of each object, by generalised Procrustes analysis of its keypoints.

use aog_numeric::{Spread, mean, sort_by_number};
use aog_vision::conventions::wrapped;
use aog_vision::{Point, Pose, Rect};

use super::preset::Preset;
use crate::model::fit_pose;

const ROUNDS: usize = 4;

/// Labelled points in an image.
pub(super) type Shape = Vec<Option<Point>>;

pub(super) struct Alignment {
    /// The model's frame in each object's image.
    pub(super) poses: Vec<Pose>,
    /// The mean shape, around the origin.
    pub(super) mean: Vec<Point>,
    /// 180 if the objects face every way, and 0 if they stand upright.
    pub(super) turn: f32,
}

/// The points of a shape in the model's order, which in a mirror image is that of their twins.
pub(super) fn ordered<T: Copy>(points: &[T], twins: &[usize], mirrored: bool) -> Vec<T> {
    if mirrored { twins.iter().map(|&twin| points[twin]).collect() } else { points.to_vec() }
}

/// Each object's size, up to a common factor. It is read from the distances that vary least, such as bones, so an
/// object that spreads its limbs is no larger for it. Without two labelled points, it is the size of its box.
fn sizes(shapes: &[Shape], boxes: &[Rect]) -> Vec<f32> {
    /// The variance of a log distance that labelling alone causes.
    const LABEL_NOISE: f32 = 0.003;

    let mut sizes: Vec<f32> = boxes.iter().map(|bounds| bounds.area().max(1.0).ln() / 2.0).collect();
    let count = shapes[0].len();
    for _ in 0..ROUNDS {
        let mut sums = vec![(0.0, 0.0); shapes.len()];
        for (a, b) in (0..count).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let length =
                |(object, shape): (usize, &Shape)| Some((object, (shape[a]? - shape[b]?).length().max(0.5).ln()));
            let lengths: Vec<(usize, f32)> = shapes.iter().enumerate().filter_map(length).collect();
            let relative: Vec<f32> = lengths.iter().map(|&(object, length)| length - sizes[object]).collect();
            let usual = mean(relative.iter().copied());
            let variance = mean(relative.iter().map(|length| (length - usual).powi(2)));
            for (object, length) in lengths {
                let weight = (variance + LABEL_NOISE).powi(-2);
                sums[object] = (sums[object].0 + weight * (length - usual), sums[object].1 + weight);
            }
        }
        sizes.iter_mut().zip(sums).filter(|(_, sum)| sum.1 > 0.0).for_each(|(size, sum)| *size = sum.0 / sum.1);
    }
    sizes.into_iter().map(f32::exp).collect()
}

/// The mean of the shapes in their poses' frames. A point that was never labelled lies at the middle.
fn mean_shape(shapes: &[Shape], poses: &[Pose], twins: &[usize]) -> Vec<Point> {
    let point = |point: usize| {
        let at = |(shape, pose): (&Shape, &Pose)| {
            Some(pose.to_model(shape[if pose.mirrored { twins[point] } else { point }]?))
        };
        Point::mean(shapes.iter().zip(poses).filter_map(at))
    };
    let points: Vec<Point> = (0..twins.len()).map(point).collect();
    points.iter().map(|&point| point - Point::mean(points.iter().copied())).collect()
}

/// The pose of a given scale and turn that lays the mean shape on the labelled points.
fn placed(pose: Pose, mean: &[Point], shape: &[Option<Point>]) -> Pose {
    let offsets = mean.iter().zip(shape).filter_map(|(&usual, &at)| Some(at? - pose.to_image(usual)));
    Pose { origin: pose.origin + Point::mean(offsets), ..pose }
}

/// Aligns at least one shape, each with a labelled point. The usual box comes to the preset's size, as the square
/// root of its area. With `may_mirror`, those that face the other way are mirrored.
pub(super) fn align(shapes: &[Shape], boxes: &[Rect], twins: &[usize], may_mirror: bool, preset: &Preset) -> Alignment {
    let mut sizes = sizes(shapes, boxes);
    // An animal that stretches under a fixed camera only seems to change its size.
    if let Some(spread) = Spread::of(sizes.iter().map(|size| size.ln())).filter(|it| it.deviation < preset.one_size) {
        sizes.fill(spread.mean.exp());
    }
    let fullest = |among: &dyn Fn(usize) -> bool| {
        let objects = (0..shapes.len()).rev().filter(|&object| among(object));
        objects.max_by_key(|&object| shapes[object].iter().flatten().count()).unwrap_or(0)
    };
    let like = |first: usize| {
        let pose = Pose { origin: boxes[first].centre(), ..Pose::scaled(sizes[first]) };
        fitted(mean_shape(&shapes[first..=first], &[pose], twins), shapes, &sizes, twins, may_mirror)
    };
    let mut poses = like(fullest(&|_| true));
    // The model faces as most objects do.
    if 2 * poses.iter().filter(|pose| pose.mirrored).count() > poses.len() {
        poses = like(fullest(&|object| poses[object].mirrored));
    }
    let turn = stand_upright(&mut poses, preset.turned_share);
    for _ in 0..2 {
        let usual = mean_shape(shapes, &poses, twins);
        for (pose, shape) in poses.iter_mut().zip(shapes) {
            *pose = placed(*pose, &usual, &ordered(shape, twins, pose.mirrored));
        }
    }
    let factor = usual_size(shapes, boxes, &poses) / preset.size;
    poses.iter_mut().for_each(|pose| pose.scale *= factor);
    Alignment { mean: mean_shape(shapes, &poses, twins), poses, turn }
}

/// The pose of each shape, first against `usual` and then against their mean.
fn fitted(mut usual: Vec<Point>, shapes: &[Shape], sizes: &[f32], twins: &[usize], may_mirror: bool) -> Vec<Pose> {
    /// An object is mirrored only if that leaves this share of its misfit, so that symmetric shapes stay as they are.
    const MIRROR_MARGIN: f32 = 0.6;

    let mut poses = Vec::new();
    for _ in 0..ROUNDS {
        let pose = |(shape, &scale): (&Shape, &f32)| {
            let fits = [false, true].map(|mirrored| fit_pose(&usual, &ordered(shape, twins, mirrored), mirrored));
            // Points in a line fit upside down as well as mirrored, and few things stand on their heads.
            let [plain, mirrored] = fits.map(|(pose, left)| left + if pose.angle.abs() > 90.0 { 0.01 } else { 0.001 });
            let (pose, _) = fits[usize::from(may_mirror && mirrored < MIRROR_MARGIN * plain)];
            placed(Pose { scale, ..pose }, &usual, &ordered(shape, twins, pose.mirrored))
        };
        poses = shapes.iter().zip(sizes).map(pose).collect();
        usual = mean_shape(shapes, &poses, twins);
    }
    poses
}

/// Turns the model's frame to the way that most objects stand, and gives how far they turn from it. If few turn far,
/// all poses become upright: a leaning object is then a pose for the model to learn.
fn stand_upright(poses: &mut [Pose], turned_share: f32) -> f32 {
    /// An object that lies further than this many degrees from the usual way is turned.
    const UPRIGHT: f32 = 35.0;

    let sign = |pose: &Pose| if pose.mirrored { -1.0 } else { 1.0 };
    let ways =
        poses.iter().map(|pose| (sign(pose) * pose.angle).to_radians()).map(|way| Point::new(way.cos(), way.sin()));
    let usual = Point::mean(ways);
    poses
        .iter_mut()
        .for_each(|pose| pose.angle = wrapped(pose.angle - sign(pose) * usual.y.atan2(usual.x).to_degrees()));
    let turned = poses.iter().filter(|pose| pose.angle.abs() > UPRIGHT).count();
    if turned_share > 0.0 && (turned < 2 || (turned as f32) < turned_share * poses.len() as f32) {
        poses.iter_mut().for_each(|pose| pose.angle = 0.0);
        return 0.0;
    }
    // What lies many ways in a few photos will lie any way in the next.
    180.0
}

/// The median size of the objects in their frames. The points may cover little of the object, or lie in a line.
fn usual_size(shapes: &[Shape], boxes: &[Rect], poses: &[Pose]) -> f32 {
    let size = |((shape, bounds), pose): ((&Shape, &Rect), &Pose)| {
        let tight = Rect::around(shape.iter().flatten().map(|&point| pose.to_model(point)));
        let longer = tight.width.max(tight.height);
        tight.area().sqrt().max(longer / 2.5).max(0.6 * bounds.area().sqrt() / pose.scale)
    };
    let mut sizes: Vec<f32> = shapes.iter().zip(boxes).zip(poses).map(size).collect();
    sort_by_number(&mut sizes, |&value| value);
    sizes[sizes.len() / 2]
}
