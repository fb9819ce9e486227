//! The quality of a placement: how much of the model was found, and how much of the drawing it leaves unexplained.

use aog_vision::terminals::TerminalKind;

use super::place::Placement;
use super::response_map::ResponseMap;
use crate::features::cells::{Element, cells_in, drawn, minus, moved, plus, point};
use crate::features::strokes::Strokes;
use crate::features::turn::Turn;

/// Counts of a placement's elements.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct HitCounts {
    hits: f32,
    expected: f32,
    stretch: f32,
}

impl HitCounts {
    pub(crate) fn of(placement: &Placement, turn: Turn, responses: &ResponseMap, strokes: &Strokes) -> Self {
        let kind = responses.kind();
        let weights = responses.weights;
        let mut counts = Self::default();
        placement.visit(&mut |part| {
            counts.stretch += part.stretch;
            for Element { at, channel } in part.elements(turn, kind) {
                let has = |channels: u8| channels >> channel & 1 == 1;
                let (hits, expected) = match () {
                    () if has(strokes.own(at)) => (1.0, 1.0),
                    () if has(strokes.own_near(at)) => (weights.near, 1.0),
                    () if has(strokes.foreign_near(at)) => (0.0, weights.hidden),
                    () => (0.0, 1.0),
                };
                counts.hits += hits;
                counts.expected += expected;
            }
        });
        counts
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
    /// The weighted share of the own terminals in the box that lie near no element.
    pub(crate) unexplained: f32,
}

impl Fit {
    pub(crate) fn of(placement: &Placement, turn: Turn, responses: &ResponseMap, strokes: &Strokes) -> Self {
        let counts = HitCounts::of(placement, turn, responses, strokes);
        let weights = responses.weights;
        let found = counts.found();
        if weights.unexplained == 0.0 {
            return Self { found, unexplained: 0.0 };
        }
        let bounds = moved(turn.bounds(placement.branch.bounds), point(placement.at));
        let explained = placement.footprint(turn, responses.kind());
        let mut seen = 0;
        let mut left = 0;
        let mut askew = 0;
        let mut excused = 0;
        for at in cells_in(bounds.grown(weights.rim)) {
            let own = strokes.own(at);
            let all = responses.map.cell(at.0 as isize, at.1 as isize);
            if all == 0 {
                continue;
            }
            let near = explained(at);
            seen += own.count_ones();
            // Where lines meet, their corners make edges in every direction.
            if strokes.foreign_near(at) != 0 {
                excused += (all & !(own & near)).count_ones();
            } else {
                let rest = own & !near;
                let beside = near.rotate_left(1) | near.rotate_right(1);
                left += (rest & !beside).count_ones();
                askew += (rest & beside).count_ones();
            }
        }
        let excess = (excused as f32 - weights.crossing * placement.branch.size).max(0.0);
        let share = (left as f32 + weights.askew * askew as f32 + excess) / (seen as f32 + excess).max(1.0);
        Self { found, unexplained: weights.unexplained * share }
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
