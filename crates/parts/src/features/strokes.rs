//! Telling a symbol's own strokes from the lines that cross it.

use aog_vision::terminals::{TerminalKind, TerminalMap};
use aog_vision::{Pose, Rect};

use super::affine::Affine;
use super::cells::{Cell, cell, minus, plus};
use super::crossing::crossing;
use super::edges::Edge;

/// A stroke that reaches so many cells beyond a box does not belong to what is in it.
pub(crate) const APRON: i32 = 5;

/// How an edge lies to the lines that come into a box from outside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Foreign {
    Apart,
    Across,
    Along,
}

/// The terminals in and around a box, in two kinds. Cells are those of the map that they came from.
#[derive(Clone)]
pub(crate) struct Strokes {
    corner: Cell,
    own: TerminalMap,
    own_spread: TerminalMap,
    /// Spread, and followed inwards from the apron's rim. Photos have none.
    foreign: TerminalMap,
}

impl Strokes {
    pub(crate) fn new(map: &TerminalMap, bounds: Rect) -> Self {
        let [start, _, end, _] = bounds.grown(APRON as f32).corners().map(cell);
        let kind = map.kind();
        let width = (end.0 - start.0 + 1) as usize;
        let height = (end.1 - start.1 + 1) as usize;
        let at = |x: usize, y: usize| map.cell(start.0 as isize + x as isize, start.1 as isize + y as isize);
        let mut own = TerminalMap::from_fn(kind, width, height, at);
        let crossing = if kind == TerminalKind::Gabor { Vec::new() } else { crossing(&own) };
        let mut foreign = TerminalMap::from_fn(kind, 0, 0, |_, _| 0);
        if !crossing.is_empty() {
            own =
                TerminalMap::from_fn(kind, width, height, |x, y| own.cells()[y * width + x] & !crossing[y * width + x]);
            foreign = TerminalMap::from_fn(kind, width, height, |x, y| crossing[y * width + x]).spread();
        }
        Self { corner: start, own_spread: own.spread(), own, foreign }
    }

    pub(crate) fn own(&self, at: Cell) -> u8 {
        self.read(&self.own, at)
    }

    /// The channels with an own terminal at most a cell away.
    pub(crate) fn own_near(&self, at: Cell) -> u8 {
        self.read(&self.own_spread, at)
    }

    /// The channels with a foreign terminal at most a cell away.
    pub(crate) fn foreign_near(&self, at: Cell) -> u8 {
        self.read(&self.foreign, at)
    }

    /// How an edge of the image lies to the foreign lines. `pose` places the cells in the image.
    pub(crate) fn foreign_edges(&self, pose: &Pose) -> impl Fn(Edge) -> Foreign {
        let to_cells = Affine { origin: pose.origin, axes: pose.axes() }.inverse();
        move |edge| {
            let edge = to_cells.edge(edge);
            match self.foreign_near((edge.at.x as i32, edge.at.y as i32)) {
                0 => Foreign::Apart,
                channels if channels >> edge.channel() & 1 == 1 => Foreign::Along,
                _ => Foreign::Across,
            }
        }
    }

    /// Forgets the own terminals that a part accounts for.
    pub(crate) fn erase(&mut self, channels: impl Fn(Cell) -> u8) {
        let kind = self.own.kind();
        let width = self.own.width();
        let height = self.own.height();
        self.own = TerminalMap::from_fn(kind, width, height, |x, y| {
            self.own.cells()[y * width + x] & !channels(plus(self.corner, (x as i32, y as i32)))
        });
        self.own_spread = self.own.spread();
    }

    #[inline]
    fn read(&self, map: &TerminalMap, at: Cell) -> u8 {
        let (x, y) = minus(at, self.corner);
        map.cell(x as isize, y as isize)
    }
}
