//! An aspect in other proportions. Drafting programs stretch a symbol to fit its place, further than its parts can
//! move.

use std::sync::OnceLock;

use aog_vision::Point;

use super::node::{Branch, Child, Node};
use crate::features::cells::{Cell, Element, cell};

/// Parts must lie this share of a stretch further apart, or nearer, before it is tried.
const SUGGESTED: f32 = 0.25;

/// The stretched copies of one aspect, each made when it is first needed: narrower, as it is, or wider, and the same in
/// height.
#[derive(Debug, Clone, Default)]
pub(crate) struct Proportions([[OnceLock<Branch>; 3]; 3]);

impl Proportions {
    /// The copy that this growth along each axis suggests, if any, with its own factors. Each is 1, `factor` or its
    /// inverse.
    pub(crate) fn suggested(&self, aspect: &Branch, growth: Point, factor: f32) -> Option<(&Branch, Point)> {
        let power = |growth: f32| {
            let least = SUGGESTED * factor.ln();
            i32::from(growth.ln() > least) - i32::from(growth.ln() < -least)
        };
        let (across, down) = (power(growth.x), power(growth.y));
        let factors = Point::new(factor.powi(across), factor.powi(down));
        let copy = &self.0[(across + 1) as usize][(down + 1) as usize];
        (factors != Point::new(1.0, 1.0)).then(|| (copy.get_or_init(|| stretched(aspect, factors)), factors))
    }
}

fn stretched(branch: &Branch, factors: Point) -> Branch {
    let moved = |(x, y): Cell| cell(Point::new(x as f32 * factors.x, y as f32 * factors.y));
    let child = |Child { node, at, slack }: &Child| Child {
        node: Node::new(&node.name, node.branches.iter().map(|branch| stretched(branch, factors)).collect()),
        at: moved(*at),
        slack: *slack,
    };
    Branch {
        elements: branch.elements.iter().map(|element| Element { at: moved(element.at), ..*element }).collect(),
        children: branch.children.iter().map(child).collect(),
        bounds: branch.bounds.stretched(factors.x, factors.y),
        ..*branch
    }
}
