//! From labelled keypoints to positives in one frame, with their mirror images if those are objects of the class too.

use aog_vision::{Keypoint, Point, Pose, Rect, Skeleton};

use super::alignment::{Alignment, Shape, align, ordered};
use super::preset::Preset;
use super::symmetry::{look_alike, twins_by_name, twins_by_shape};
use crate::learn::joint::{Positive, Visibility};
use crate::learn::selection::Labelled;
use crate::model::completed;

pub(super) struct AlignedPositives<'a> {
    /// One for each object, and then, if the class is symmetric, one for each mirror image.
    pub(super) positives: Vec<Positive<'a>>,
    pub(super) mean: Vec<Point>,
    pub(super) twins: Vec<usize>,
    pub(super) symmetric: bool,
    pub(super) turn: f32,
}

fn labels<'a>(object: &Labelled<'a>) -> &'a [Option<Keypoint>] {
    object.annotation.keypoints.as_ref().map_or(&[], |keypoints| keypoints.points())
}

impl<'a> AlignedPositives<'a> {
    /// Aligns objects that all have this skeleton.
    pub(super) fn new(objects: &[Labelled<'a>], skeleton: &Skeleton, preset: &Preset) -> Self {
        let shape = |object: &Labelled| labels(object).iter().map(|point| Some((*point)?.position)).collect();
        let shapes: Vec<Shape> = objects.iter().map(shape).collect();
        let boxes: Vec<Rect> = objects.iter().map(|object| object.annotation.bounds).collect();
        let twins = twins_by_name(skeleton);
        // Without names for the sides, so that an object seen from behind does not flatten the mean.
        let same: Vec<usize> = (0..twins.len()).collect();
        let free = align(&shapes, &boxes, &same, true, preset);
        let freely = positives(objects, &free, &same, false);
        let guides: Vec<&[Point]> =
            [&free.mean].into_iter().chain(freely.iter().map(|one| &one.points)).map(|it| &it[..]).collect();
        if let Some(twins) = twins_by_shape(&guides, skeleton, free.turn > 0.0) {
            let mut aligned = align(&shapes, &boxes, &twins, false, preset);
            if aligned.turn > 0.0 {
                stand_on_axis(&mut aligned, &twins);
            }
            let plain = positives(objects, &aligned, &twins, false);
            let mirrored = positives(objects, &aligned, &twins, true);
            if look_alike(&plain, &mirrored) {
                let positives = [plain, mirrored].concat();
                let mean =
                    (0..twins.len()).map(|point| Point::mean(positives.iter().map(|one| one.points[point]))).collect();
                return Self { positives, mean, twins, symmetric: true, turn: aligned.turn };
            }
        }
        let aligned = align(&shapes, &boxes, &twins, true, preset);
        let positives = positives(objects, &aligned, &twins, false);
        Self { positives, mean: aligned.mean, twins, symmetric: false, turn: aligned.turn }
    }

    /// The mean of how far the boxes reach beyond the labelled points: sideways, up and down.
    pub(super) fn margins(&self) -> [f32; 3] {
        let margins = |positive: &Positive| {
            let tight = Rect::around(positive.in_image());
            let bounds = positive.bounds;
            let up = tight.y - bounds.y;
            let spare = bounds.height - tight.height;
            [(bounds.width - tight.width) / 2.0, up, spare - up].map(|margin| margin / positive.pose.scale)
        };
        let all: Vec<[f32; 3]> = self.positives.iter().map(margins).collect();
        [0, 1, 2].map(|side| all.iter().map(|margins| margins[side]).sum::<f32>() / all.len() as f32)
    }
}

/// Turns the model's frame until twins lie side by side.
fn stand_on_axis(aligned: &mut Alignment, twins: &[usize]) {
    // Doubling the angles makes a line and its reverse add up.
    let doubled = twins.iter().enumerate().map(|(point, &twin)| aligned.mean[point] - aligned.mean[twin]);
    let sum = Point::mean(doubled.map(|line| Point::new(line.x * line.x - line.y * line.y, 2.0 * line.x * line.y)));
    let frame = Pose { angle: sum.y.atan2(sum.x).to_degrees() / 2.0, ..Pose::scaled(1.0) };
    aligned.mean.iter_mut().for_each(|point| *point = frame.to_model(*point));
    aligned.poses.iter_mut().for_each(|pose| pose.angle += frame.angle);
}

fn positives<'a>(objects: &[Labelled<'a>], aligned: &Alignment, twins: &[usize], mirror: bool) -> Vec<Positive<'a>> {
    let reflected = |point: Point| Point::new(-point.x, point.y);
    let mean =
        if mirror { twins.iter().map(|&twin| reflected(aligned.mean[twin])).collect() } else { aligned.mean.clone() };
    let positive = |(object, pose): (&Labelled<'a>, &Pose)| {
        let pose = Pose { mirrored: pose.mirrored != mirror, ..*pose };
        let labels = ordered(labels(object), twins, pose.mirrored);
        let known: Shape = labels.iter().map(|point| Some(pose.to_model((*point)?.position))).collect();
        let visibility = |point: &Option<Keypoint>| match point {
            None => Visibility::Unlabelled,
            Some(point) if point.visible => Visibility::Visible,
            Some(_) => Visibility::Hidden,
        };
        let points = completed(&mean, &known);
        let visibilities = labels.iter().map(visibility).collect();
        Positive {
            pyramid: object.pyramid,
            photo: object.photo,
            pose,
            bounds: object.annotation.bounds,
            points,
            visibilities,
        }
    };
    objects.iter().zip(&aligned.poses).map(positive).collect()
}
