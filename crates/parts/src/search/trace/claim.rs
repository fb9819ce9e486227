//! The edges of an image that a symbol accounts for.

use std::sync::OnceLock;

use aog_vision::Point;
use aog_vision::terminals::{TerminalKind, TerminalMap};

use crate::features::cells::{Cell, Element, cell, drawn, minus};
use crate::features::edges::Edge;

#[derive(Debug)]
pub(crate) struct Claim {
    edges: Vec<Edge>,
    /// The side of the pixels that they were found in.
    pixel: f32,
    /// Each spread to the pixels around it, and where that map starts. Only winners are asked.
    map: OnceLock<(TerminalMap, Cell)>,
}

impl Claim {
    pub(super) fn new(edges: Vec<Edge>, pixel: f32) -> Self {
        Self { edges, pixel, map: OnceLock::new() }
    }

    pub(crate) fn holds(&self, edge: Edge) -> bool {
        let (map, corner) = self.map.get_or_init(|| {
            let element = |edge: &Edge| Element { at: self.cell(edge.at), channel: edge.channel() };
            let (map, corner) = drawn(TerminalKind::Sketch, &self.edges.iter().map(element).collect::<Vec<_>>());
            (map.spread(), corner)
        });
        let (x, y) = minus(self.cell(edge.at), *corner);
        map.cell(x as isize, y as isize) & 0b1000_0011u8.rotate_left(edge.channel().into()) != 0
    }

    /// Whether the smaller of two symbols is largely made of the other's edges.
    pub(crate) fn clashes(&self, other: &Self) -> bool {
        /// Two squares that lie side by side on each other share less.
        const SHARED: f32 = 0.4;

        let shared = other.edges.iter().filter(|&&edge| self.holds(edge)).count() as f32 * other.pixel;
        let length = |claim: &Self| claim.edges.len() as f32 * claim.pixel;
        shared >= SHARED * length(self).min(length(other))
    }

    fn cell(&self, at: Point) -> Cell {
        cell(at * self.pixel.recip())
    }
}
