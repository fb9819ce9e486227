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
    /// The median of that angle, in degrees, for a long shape and for a compact one. Wings have 1, and mice 15. A few
    /// faces that look aside can have 9.
    const LEAST_BENDS: [f32; 2] = [5.0, 12.0];

    let whole =
        |one: &Positive| fit_pose(usual, &one.points.iter().copied().map(Some).collect::<Vec<_>>(), false).0.angle;
    let wholes: Vec<f32> = positives.iter().map(whole).collect();
    let bend = |point: usize| {
        let labelled =
            positives.iter().zip(&wholes).filter(|(one, _)| one.visibilities[point] != Visibility::Unlabelled);
        let bends = labelled.map(|(one, whole)| wrapped(local_turn(usual, &one.points, point) - whole).abs());
        bends.clone().next().map(|_| median(bends))
    };
    let bends: Vec<f32> = (0..usual.len()).filter_map(bend).collect();
    let least = LEAST_BENDS[usize::from(!is_long(usual))];
    // It takes three points to make an angle.
    bends.len() > 2 && bends.iter().any(|&bend| bend > least)
}

/// Whether the points spread twice as far along their principal axis as across it.
fn is_long(points: &[Point]) -> bool {
    let middle = Point::mean(points.iter().copied());
    let offsets = || points.iter().map(|&point| point - middle);
    // The sum of the two principal variances, and their difference.
    let sum = mean(offsets().map(|at| at.dot(at)));
    let difference = Point::mean(offsets().map(|at| Point::new(at.x * at.x - at.y * at.y, 2.0 * at.x * at.y))).length();
    sum + difference > 4.0 * (sum - difference)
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
