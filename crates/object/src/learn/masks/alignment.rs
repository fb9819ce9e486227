//! True states from masks: which way each object faces, and where on its outline each point of the model lies.

use aog_numeric::par_map;
use aog_vision::Point;
use ndarray::Array2;

use super::matching::{ANCHORS, Descriptors, Matching};
use crate::learn::instance::Instance;

/// The most outline points of a model.
const POINTS: usize = ANCHORS / 3;
/// An object is mirrored only if that lowers its matching cost to this share, so that symmetric ones stay as they are.
const MIRROR_MARGIN: f32 = 0.95;
const ROUNDS: usize = 2;

/// An instance that faces the model's way.
pub(super) struct Aligned<'a> {
    pub(super) instance: Instance<'a>,
    /// In the instance's frame.
    pub(super) points: Vec<Point>,
}

/// Aligns at least one instance. The model faces the way that most of them do.
pub(super) fn align<'a>(instances: &[Instance<'a>]) -> Vec<Aligned<'a>> {
    let reference = &instances[most_typical(instances)];
    let aligned = align_to(reference, instances);
    let mirrored = aligned.iter().filter(|one| one.instance.pose.mirrored).count();
    if 2 * mirrored > aligned.len() { align_to(&reference.mirrored(), instances) } else { aligned }
}

/// Matches each instance to the reference, and then again to the mean of what that found.
fn align_to<'a>(reference: &Instance, instances: &[Instance<'a>]) -> Vec<Aligned<'a>> {
    let mut anchors = Descriptors::new(&reference.outline).anchors();
    let mut aligned = Vec::new();
    for _ in 0..ROUNDS {
        let matched: Vec<Descriptors>;
        (aligned, matched) = par_map(instances, |instance| best_facing(&anchors, instance)).into_iter().unzip();
        anchors = Descriptors::mean(&matched);
    }
    aligned
}

fn best_facing<'a>(anchors: &Descriptors, instance: &Instance<'a>) -> (Aligned<'a>, Descriptors) {
    let [plain, mirrored] = [instance.clone(), instance.mirrored()].map(|instance| {
        let descriptors = Descriptors::new(&instance.outline);
        (anchors.match_to(&descriptors), descriptors, instance)
    });
    let (Matching { points, .. }, descriptors, instance) =
        if mirrored.0.cost < MIRROR_MARGIN * plain.0.cost { mirrored } else { plain };
    let on_outline = points.iter().step_by(ANCHORS / POINTS).map(|&point| instance.outline[point]).collect();
    (Aligned { instance, points: on_outline }, descriptors.select(&points))
}

/// The instance whose mask overlaps the others' most, with centroids aligned and each facing its better way.
fn most_typical(instances: &[Instance]) -> usize {
    /// The reference is chosen among this many objects, since each is compared with all.
    const MOST_CONTENDERS: usize = 100;
    const SIDE: usize = 64;
    const COARSENESS: f32 = 4.0;
    let thumbnail = |instance: &Instance| {
        let coarse = aog_vision::Pose { scale: instance.pose.scale * COARSENESS, ..instance.pose };
        instance.coverage(&coarse.shifted(Point::new(-0.5, -0.5) * SIDE as f32), SIDE, SIDE)
    };
    let contenders = instances.iter().take(MOST_CONTENDERS);
    let thumbnails: Vec<[Array2<f32>; 2]> =
        contenders.map(|one| [thumbnail(one), thumbnail(&one.mirrored())]).collect();
    let overlap = |a: &Array2<f32>, b: &Array2<f32>| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let typicality = |[own, _]: &[Array2<f32>; 2]| {
        thumbnails.iter().map(|[plain, mirrored]| overlap(own, plain).max(overlap(own, mirrored))).sum::<f32>()
    };
    thumbnails.iter().map(typicality).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}
