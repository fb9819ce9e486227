//! The edges of an image that a symbol accounts for.

use std::sync::OnceLock;

use aog_vision::Point;
use aog_vision::terminals::{TerminalKind, TerminalMap};

use crate::features::cells::{Cell, Element, cell, drawn, minus};
use crate::features::edges::Edge;

/// A sheet may have many thousands, so it is kept small.
#[derive(Debug)]
pub(crate) struct Claim {
    /// The column, row and channel of each, from the origin.
    edges: Vec<(i16, i16, u8)>,
    origin: Point,
    /// The side of the pixels that they were found in.
    pixel: f32,
    /// Each spread to the pixels around it, and where that map starts. Only winners are asked.
    map: OnceLock<(TerminalMap, Cell)>,
}

impl Claim {
    pub(super) fn new(edges: &[Edge], pixel: f32) -> Self {
        let origin = edges.first().map_or_else(Point::default, |first| first.at);
        let own = Self { edges: Vec::new(), origin, pixel, map: OnceLock::new() };
        let packed = |edge: &Edge| {
            let (x, y) = own.cell(edge.at);
            (x as i16, y as i16, edge.channel())
        };
        Self { edges: edges.iter().map(packed).collect(), ..own }
    }

    pub(crate) fn holds(&self, edge: Edge) -> bool {
        self.has(edge.at, edge.channel())
    }

    /// Whether it has an edge near a point, in a channel or one beside that.
    fn has(&self, at: Point, channel: u8) -> bool {
        let (map, corner) = self.map.get_or_init(|| {
            let element = |&(x, y, channel): &(i16, i16, u8)| Element { at: (x.into(), y.into()), channel };
            let (map, corner) = drawn(TerminalKind::Sketch, &self.edges.iter().map(element).collect::<Vec<_>>());
            (map.spread(), corner)
        });
        let (x, y) = minus(self.cell(at), *corner);
        map.cell(x as isize, y as isize) & 0b1000_0011u8.rotate_left(channel.into()) != 0
    }

    /// Whether the smaller of two symbols is largely made of the other's edges.
    pub(crate) fn clashes(&self, other: &Self) -> bool {
        /// Two squares that lie side by side on each other share less.
        const SHARED: f32 = 0.4;

        let is_shared = |&&(x, y, channel): &&(i16, i16, u8)| {
            self.has(other.origin + Point::new(x.into(), y.into()) * other.pixel, channel)
        };
        let shared = other.edges.iter().filter(is_shared).count() as f32 * other.pixel;
        let length = |claim: &Self| claim.edges.len() as f32 * claim.pixel;
        shared >= SHARED * length(self).min(length(other))
    }

    fn cell(&self, at: Point) -> Cell {
        cell((at - self.origin) * self.pixel.recip())
    }
}
