//! Proposals: the Bernoulli graph, run layer by layer on every second cell.
//!
//! Each part becomes a detection map, by a vote of its elements or of the maps of its children. A map is made once for
//! each turn, however many classes use the part.

mod density;
pub(super) mod plane;

use std::collections::HashMap;

use aog_vision::Rect;

use self::density::Density;
use self::plane::Plane;
use super::response_map::ResponseMap;
use crate::features::cells::{Cell, Element};
use crate::features::turn::Turn;
use crate::model::node::Branch;

pub(super) struct Votes<'a> {
    responses: &'a ResponseMap,
    terminals: Vec<Plane>,
    density: Density,
    turn: Turn,
    /// By node, slack and kind of quorum, at that turn.
    maps: HashMap<(usize, usize, bool), Plane>,
}

fn halved((x, y): Cell) -> Cell {
    (x.div_euclid(2), y.div_euclid(2))
}

impl<'a> Votes<'a> {
    /// The map must have cells.
    pub(super) fn new(responses: &'a ResponseMap) -> Self {
        let fine = &responses.spread;
        let width = fine.width().div_ceil(2);
        let mut pooled = vec![0; width * fine.height().div_ceil(2)];
        for (y, row) in fine.cells().chunks_exact(fine.width()).enumerate() {
            let pairs = row.as_chunks::<2>().0;
            pooled[y / 2 * width..].iter_mut().zip(pairs).for_each(|(cell, [left, right])| *cell |= left | right);
        }
        let terminals = Plane::of_channels(&pooled, width, responses.kind().channels());
        Self {
            responses,
            terminals,
            density: Density::new(&pooled, width),
            turn: Turn::default(),
            maps: HashMap::new(),
        }
    }

    /// Whether a box, which may be a few cells off, has terminals all around it.
    pub(super) fn is_hemmed_in(&self, bounds: Rect) -> bool {
        /// The ring starts so many pairs of cells out, and is so many wide.
        const CLEAR: f32 = 2.0;
        const WIDTH: f32 = 3.0;
        /// Of eight channels. A name tag on one side and a few wires stay below it.
        const MOST: f32 = 3.0;

        self.density.around(bounds.stretched(0.5, 0.5).grown(CLEAR), WIDTH) > MOST
    }

    /// ON at each pair of rows and columns where the branch may have its anchor.
    pub(super) fn for_branch(&mut self, branch: &Branch, turn: Turn, is_traced: bool) -> Plane {
        if turn != self.turn {
            self.turn = turn;
            self.maps = HashMap::new();
        }
        if branch.children.is_empty() {
            return self.for_piece(branch, turn, is_traced);
        }
        let keys: Vec<_> = branch
            .children
            .iter()
            .map(|child| (child.node.identity(), (child.slack as usize).div_ceil(2), is_traced))
            .collect();
        let mut spare = keys.len().saturating_sub(quorum(branch, keys.len(), is_traced));
        for (child, &key) in branch.children.iter().zip(&keys) {
            if !self.maps.contains_key(&key) {
                let first = self.for_branch(&child.node.branches[0], turn, is_traced);
                let any = child.node.branches[1..]
                    .iter()
                    .fold(first, |any, other| any.or(&self.for_branch(other, turn, is_traced)));
                self.maps.insert(key, any.dilated(key.1));
            }
            // Once too many parts are nowhere in the tile, the others need no map.
            match spare.checked_sub(usize::from(self.maps[&key].is_blank())) {
                Some(left) => spare = left,
                None => return self.maps[&key].clone(),
            }
        }
        let voters =
            branch.children.iter().zip(&keys).map(|(child, key)| (&self.maps[key], halved(turn.cell(child.at))));
        Plane::vote(&voters.collect::<Vec<_>>(), quorum(branch, keys.len(), is_traced))
    }

    fn for_piece(&self, piece: &Branch, turn: Turn, is_traced: bool) -> Plane {
        /// Neighbouring elements vote alike, so this many, taken evenly, do nearly as well as all.
        const TRACED_VOTERS: usize = 16;

        let elements = piece.elements.iter().map(|&element| turn.element(element, self.responses.kind()));
        let mut places: Vec<_> = elements.map(|Element { at, channel }| (channel, halved(at))).collect();
        if !is_traced {
            places.sort_unstable();
            places.dedup();
        }
        let count = if is_traced { places.len().min(TRACED_VOTERS) } else { places.len() };
        // In a scattered order, so that a plain line soon has too many misses.
        let order = (0..4).flat_map(|first| (first..count).step_by(4));
        let voters = order.map(|index| places[(2 * index + 1) * places.len() / (2 * count)]);
        let voters: Vec<_> = voters.map(|(channel, at)| (&self.terminals[usize::from(channel)], at)).collect();
        Plane::vote(&voters, quorum(piece, count, is_traced))
    }
}

/// A tracing decides later, so the votes for its class need only not lose it. These are their quorums in percent: of
/// a piece's elements, and of the children.
const TRACED_QUORUMS: [usize; 2] = [75, 70];

fn quorum(branch: &Branch, votes: usize, is_traced: bool) -> usize {
    let percent = TRACED_QUORUMS[usize::from(!branch.children.is_empty())];
    if is_traced { ((percent * votes + 50) / 100).max(1) } else { branch.quorum(votes) }
}
