//! The tree of parts, from one outline or many.

use super::alignment::{Aligned, POINTS};
use crate::learn::node::{Node, group};
use crate::level::Level;

const GROUPS: usize = 5;

/// Points, triplets of neighbouring points, groups of triplets that move together, and the whole, in that order.
pub(super) fn structure(objects: &[Aligned]) -> Vec<Node> {
    let mut nodes: Vec<_> = (0..POINTS).map(Node::point).collect();
    for first in (0..POINTS).step_by(3) {
        nodes.push(Node::over(Level::Triplet, (first..first + 3).collect(), &nodes));
    }
    let first_group = nodes.len();
    let shapes = objects.iter().map(|object| &object.points[..]).collect::<Vec<_>>();
    for triplets in group(&nodes, POINTS..first_group, &shapes, GROUPS) {
        nodes.push(Node::over(Level::Group, triplets, &nodes));
    }
    nodes.push(Node::over(Level::Whole, (first_group..nodes.len()).collect(), &nodes));
    nodes
}
