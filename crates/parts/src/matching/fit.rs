//! The verdict on a placement: how much of the model was found, and how much of the drawing it leaves unexplained.

use aog_vision::terminals::TerminalKind;

use super::field::{FULL_CREDIT, near_credit};
use super::{Placement, Strokes, Turn};
use crate::model::{Element, cells_in, drawn, minus, moved, plus, point};

/// An element under a crossing line is neither seen nor missed. It still counts this much against the symbol, so that
/// four wires do not make a square.
const HIDDEN_WEIGHT: f32 = 0.12;
/// What a drawn element earns a cell from its place. Strokes differ in width, so it is nearly a hit.
const NEAR_STROKE: f32 = 0.85;

/// A terminal that is one channel off an element is unexplained only this much: specks on a stroke make many.
const ASKEW_WEIGHT: f32 = 0.3;

/// Counts of a placement's elements.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    hits: f32,
    expected: f32,
    stretch: f32,
}

impl Tally {
    pub(crate) fn of(placement: &Placement, turn: Turn, kind: TerminalKind, strokes: &Strokes) -> Self {
        let near = match kind {
            TerminalKind::Gabor => f32::from(near_credit(kind)) / f32::from(FULL_CREDIT),
            _ => NEAR_STROKE,
        };
        let mut tally = Self::default();
        placement.visit(&mut |part| {
            tally.stretch += part.stretch;
            for Element { at, channel } in part.elements(turn, kind) {
                let has = |channels: u8| channels >> channel & 1 == 1;
                let (hits, expected) = match () {
                    () if has(strokes.own(at)) => (1.0, 1.0),
                    () if has(strokes.own_near(at)) => (near, 1.0),
                    () if has(strokes.foreign_near(at)) => (0.0, HIDDEN_WEIGHT),
                    () => (0.0, 1.0),
                };
                (tally.hits, tally.expected) = (tally.hits + hits, tally.expected + expected);
            }
        });
        tally
    }

    /// The share of the elements that were found, less the price of the parts' moves.
    pub(crate) fn found(&self) -> f32 {
        (self.hits - self.stretch) / self.expected.max(1.0)
    }
}

/// Both sides of a match.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Fit {
    pub(crate) found: f32,
    /// The share of the own terminals in the box that lie near no element. Photos hold more than any model explains,
    /// so there it is 0.
    pub(crate) unexplained: f32,
}

impl Fit {
    pub(crate) fn of(placement: &Placement, turn: Turn, kind: TerminalKind, strokes: &Strokes) -> Self {
        let found = Tally::of(placement, turn, kind, strokes).found();
        if kind == TerminalKind::Gabor {
            return Self { found, unexplained: 0.0 };
        }
        let bounds = moved(turn.bounds(placement.branch.bounds), point(placement.at));
        let explained = placement.footprint(turn, kind);
        let (mut seen, mut left, mut askew) = (0, 0, 0);
        for at in cells_in(bounds).filter(|&at| strokes.own(at) != 0) {
            seen += strokes.own(at).count_ones();
            // Where lines meet, their corners make edges in every direction.
            if strokes.foreign_near(at) == 0 {
                let near = explained(at);
                let (rest, beside) = (strokes.own(at) & !near, near.rotate_left(1) | near.rotate_right(1));
                (left, askew) = (left + (rest & !beside).count_ones(), askew + (rest & beside).count_ones());
            }
        }
        Self { found, unexplained: (left as f32 + ASKEW_WEIGHT * askew as f32) / seen.max(1) as f32 }
    }

    /// 1 for a perfect match.
    pub(crate) fn quality(&self) -> f32 {
        self.found - self.unexplained
    }
}

impl Placement<'_> {
    fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        self.children.iter().for_each(|child| child.visit(visitor));
    }

    fn elements(&self, turn: Turn, kind: TerminalKind) -> impl Iterator<Item = Element> {
        let turned = self.branch.elements.iter().map(move |&element| turn.element(element, kind));
        turned.map(|element| Element { at: plus(element.at, self.at), ..element })
    }

    /// For each cell, the channels in which one of the placed elements is at most a cell away.
    pub(crate) fn footprint(&self, turn: Turn, kind: TerminalKind) -> impl Fn((i32, i32)) -> u8 + use<> {
        let mut elements = Vec::new();
        self.visit(&mut |part| elements.extend(part.elements(turn, kind)));
        let (map, corner) = drawn(kind, &elements);
        let spread = map.spread();
        move |at| {
            let (x, y) = minus(at, corner);
            spread.cell(x as isize, y as isize)
        }
    }
}
