//! Parts before anything is known of their appearance, and the agglomerative clustering of those that move together.

use std::ops::Range;

use aog_vision::Point;

use crate::level::Level;

/// How much distance counts beside variance when parts are grouped. From one object it is all there is.
const DISTANCE_WEIGHT: f32 = 0.03;

#[derive(Debug, Clone)]
pub(super) struct Node {
    /// `None` to be named by its level.
    pub(super) name: Option<String>,
    pub(super) level: Level,
    /// Whether it gets a template.
    pub(super) has_template: bool,
    pub(super) children: Vec<usize>,
    /// The points of the object at whose mean it lies. One that stands twice counts twice.
    pub(super) points: Vec<usize>,
}

impl Node {
    /// A leaf at one point.
    pub(super) fn point(point: usize) -> Self {
        Self { name: None, level: Level::Point, has_template: true, children: Vec::new(), points: vec![point] }
    }

    /// A part amid the points of its children.
    pub(super) fn over(level: Level, children: Vec<usize>, nodes: &[Self]) -> Self {
        let points = children.iter().flat_map(|&child| nodes[child].points.clone()).collect();
        Self { name: None, level, has_template: true, children, points }
    }

    pub(super) fn position(&self, points: &[Point]) -> Point {
        Point::mean(self.points.iter().map(|&point| points[point]))
    }
}

/// How far apart two parts are, and how much that varies over the shapes.
pub(super) fn looseness(a: &Node, b: &Node, shapes: &[&[Point]]) -> f32 {
    let offsets = || shapes.iter().map(|points| a.position(points) - b.position(points));
    let mean = Point::mean(offsets());
    let variance = offsets().map(|offset| (offset - mean).dot(offset - mean)).sum::<f32>() / shapes.len() as f32;
    variance + DISTANCE_WEIGHT * mean.dot(mean)
}

/// Merges, again and again, the two groups whose members keep their places to each other best, until `count` are left.
pub(super) fn group(nodes: &[Node], members: Range<usize>, shapes: &[&[Point]], count: usize) -> Vec<Vec<usize>> {
    let row = |a: usize| members.clone().map(|b| looseness(&nodes[a], &nodes[b], shapes)).collect();
    let table: Vec<Vec<f32>> = members.clone().map(row).collect();
    let between = |a: usize, b: usize| table[a - members.start][b - members.start];
    let mut groups: Vec<Vec<usize>> = members.clone().map(|member| vec![member]).collect();
    while groups.len() > count {
        // The sum, not the mean, over pairs: that keeps the groups of about one size.
        let cost = |a: usize, b: usize| {
            let sum: f32 = groups[a].iter().flat_map(|&a| groups[b].iter().map(move |&b| between(a, b))).sum();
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
