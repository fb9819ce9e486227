//! The turns that lay an aspect on itself, and so need no votes of their own.

use aog_vision::terminals::TerminalKind;

use super::node::{Branch, Child, descendants};
use crate::features::cells::{Cell, Element, cell, drawn, minus, plus};
use crate::features::turn::Turn;

/// Of every part, this share of the elements must land within a cell of another. Votes forgive more than that.
const SAME: f32 = 0.8;

/// An aspect looks the same after this turn and then this shift.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Symmetry {
    pub(crate) turn: Turn,
    pub(crate) shift: Cell,
}

/// Without the turn that changes nothing.
pub(super) fn of(aspect: &Branch, kind: TerminalKind) -> Vec<Symmetry> {
    let has_choices =
        descendants(aspect.children.iter().map(|child| &child.node)).iter().any(|node| node.branches.len() > 1);
    if kind == TerminalKind::Gabor || has_choices || aspect.children.is_empty() {
        return Vec::new();
    }
    let (map, corner) = drawn(kind, &aspect.resting_elements());
    let near = map.spread();
    let placed = |child: &Child| {
        let elements = child.node.branches[0].resting_elements().into_iter();
        elements.map(|element| Element { at: plus(element.at, child.at), ..element }).collect::<Vec<_>>()
    };
    let parts: Vec<_> = aspect.children.iter().map(placed).collect();
    // That of the part which fares worst.
    let share = |turn: Turn, shift: Cell| {
        let lands = |element: &&Element| {
            let Element { at, channel } = turn.element(**element, kind);
            let (x, y) = minus(plus(at, shift), corner);
            near.cell(x as isize, y as isize) >> channel & 1 == 1
        };
        parts.iter().map(|part| part.iter().filter(lands).count() as f32 / part.len() as f32).fold(1.0, f32::min)
    };
    let symmetry = |turn: Turn| {
        let centred = cell(aspect.bounds.centre() - turn.bounds(aspect.bounds).centre());
        let shifts = (0..9).map(|step| plus(centred, (step % 3 - 1, step / 3 - 1)));
        let (share, shift) = shifts.map(|shift| (share(turn, shift), shift)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (share >= SAME).then_some(Symmetry { turn, shift })
    };
    Turn::all().skip(1).filter_map(symmetry).collect()
}
