//! Bodies that bend and stretch, as a mouse or a larva does: how they are known, and their parts between the keypoints.

use aog_numeric::{mean, median};
use aog_vision::conventions::wrapped;
use aog_vision::{Point, Skeleton};

use crate::learn::joint::{Positive, Visibility};
use crate::learn::node::Node;
use crate::level::Level;
use crate::model::{fit_pose, local_turn};

/// Whether some end of the object often heads another way than the whole.
pub(super) fn bends(positives: &[Positive], usual: &[Point]) -> bool {
    /// The median of that angle, in degrees. Wings have 1, and faces that look aside 3.
    const LEAST_BEND: f32 = 6.0;

    let whole =
        |one: &Positive| fit_pose(usual, &one.points.iter().copied().map(Some).collect::<Vec<_>>(), false).0.angle;
    let wholes: Vec<f32> = positives.iter().map(whole).collect();
    let bend = |point: usize| {
        let labelled =
            positives.iter().zip(&wholes).filter(|(one, _)| one.visibilities[point] != Visibility::Unlabelled);
        median(labelled.map(|(one, whole)| wrapped(local_turn(usual, &one.points, point) - whole).abs()))
    };
    (0..usual.len()).any(|point| bend(point) > LEAST_BEND)
}

/// Parts along each long bone of the tree.
pub(super) fn trunk(tree: &[Vec<usize>], positives: &[Positive], skeleton: &Skeleton) -> Vec<Node> {
    /// Model pixels between them: about the width of their templates.
    const SPACING: f32 = 36.0;

    let mut nodes = Vec::new();
    for (from, to) in tree.iter().enumerate().flat_map(|(a, others)| others.iter().map(move |&b| (a, b))) {
        let length = mean(positives.iter().map(|one| (one.points[to] - one.points[from]).length()));
        let steps = if from < to { (length / SPACING).round() as usize } else { 0 };
        nodes.extend((1..steps).map(|step| Node {
            name: Some(format!("{} to {} {step}/{steps}", skeleton.names()[from], skeleton.names()[to])),
            level: Level::Triplet,
            points: [vec![from; steps - step], vec![to; step]].concat(),
            ..Node::point(from)
        }));
    }
    nodes
}
