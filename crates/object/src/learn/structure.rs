//! The tree of parts, from one outline or many.

use aog_vision::Point;

use super::alignment::{Aligned, POINTS};
use crate::model::Level;

const GROUPS: usize = 5;
/// How much distance counts beside variance when triplets are grouped. From one outline it is all there is.
const DISTANCE_WEIGHT: f32 = 0.03;

/// A part before anything is known of its looks.
pub(super) struct Node {
    pub(super) level: Level,
    pub(super) children: Vec<usize>,
    /// The outline points below it. It lies at their mean.
    pub(super) points: Vec<usize>,
}

impl Node {
    pub(super) fn position(&self, points: &[Point]) -> Point {
        Point::mean(self.points.iter().map(|&point| points[point]))
    }
}

/// Points, triplets of neighbouring points, groups of triplets that move together, and the whole, in that order.
pub(super) fn structure(objects: &[Aligned]) -> Vec<Node> {
    let mut nodes: Vec<_> =
        (0..POINTS).map(|point| Node { level: Level::Point, children: Vec::new(), points: vec![point] }).collect();
    let add = |nodes: &mut Vec<Node>, level: Level, children: Vec<usize>| {
        let points = children.iter().flat_map(|&child| nodes[child].points.clone()).collect();
        nodes.push(Node { level, children, points });
    };
    for first in (0..POINTS).step_by(3) {
        add(&mut nodes, Level::Triplet, (first..first + 3).collect());
    }
    let first_group = nodes.len();
    for group in group_triplets(&nodes, objects) {
        add(&mut nodes, Level::Group, group);
    }
    let groups = (first_group..nodes.len()).collect();
    add(&mut nodes, Level::Whole, groups);
    nodes
}

/// Merges, again and again, the two groups whose triplets keep their places to each other best.
fn group_triplets(nodes: &[Node], objects: &[Aligned]) -> Vec<Vec<usize>> {
    let looseness = |a: usize, b: usize| {
        let offsets =
            || objects.iter().map(|object| nodes[a].position(&object.points) - nodes[b].position(&object.points));
        let mean = Point::mean(offsets());
        let variance = offsets().map(|offset| (offset - mean).dot(offset - mean)).sum::<f32>() / objects.len() as f32;
        variance + DISTANCE_WEIGHT * mean.dot(mean)
    };
    let mut groups: Vec<Vec<usize>> = (POINTS..nodes.len()).map(|triplet| vec![triplet]).collect();
    while groups.len() > GROUPS {
        // The sum, not the mean, over pairs: that keeps the groups of about one size.
        let cost = |a: usize, b: usize| {
            let sum: f32 = groups[a].iter().flat_map(|&a| groups[b].iter().map(move |&b| looseness(a, b))).sum();
            sum / (groups[a].len() + groups[b].len()) as f32
        };
        let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let Some((_, a, b)) = pairs.map(|(a, b)| (cost(a, b), a, b)).min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        let merged = groups.remove(b);
        groups[a].extend(merged);
        groups[a].sort_unstable();
    }
    groups
}
