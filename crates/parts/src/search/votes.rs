//! Proposals: the Bernoulli graph, run layer by layer on every second cell.
//!
//! Each part becomes a detection map, by a vote of its elements or of the stacked maps of its children. A map is made
//! once for each turn, however many classes use the part.

use std::collections::HashMap;

use aog_bits::BitImage;
use aog_vision::terminals::{TerminalKind, TerminalMap};

use super::response_map::ResponseMap;
use crate::error::Error;
use crate::features::cells::{Cell, Element};
use crate::features::turn::Turn;
use crate::layers::pattern::Pattern;
use crate::model::node::{Branch, Node};

pub(super) struct Votes {
    terminals: BitImage,
    kind: TerminalKind,
    turn: Turn,
    /// By node and slack, at that turn.
    maps: HashMap<(usize, usize), BitImage>,
}

fn halved((x, y): Cell) -> Cell {
    (x.div_euclid(2), y.div_euclid(2))
}

impl Votes {
    /// `None` for a response map without cells.
    pub(super) fn new(responses: &ResponseMap) -> Option<Self> {
        let fine = &responses.spread;
        let pooled =
            TerminalMap::from_fn(responses.kind(), fine.width().div_ceil(2), fine.height().div_ceil(2), |x, y| {
                let (x, y) = (2 * x as isize, 2 * y as isize);
                fine.cell(x, y) | fine.cell(x + 1, y) | fine.cell(x, y + 1) | fine.cell(x + 1, y + 1)
            });
        Some(Self { terminals: pooled.to_bits()?, kind: responses.kind(), turn: Turn::default(), maps: HashMap::new() })
    }

    /// ON at each pair of rows and columns where the branch may have its anchor.
    pub(super) fn for_branch(&mut self, branch: &Branch, turn: Turn) -> Result<BitImage, Error> {
        if turn != self.turn {
            self.turn = turn;
            self.maps = HashMap::new();
        }
        if branch.children.is_empty() {
            let elements = branch.elements.iter().map(|&element| turn.element(element, self.kind));
            let elements = elements.map(|Element { at, channel }| (channel.into(), halved(at))).collect();
            return vote(branch, elements, &self.terminals);
        }
        let keys: Vec<_> =
            branch.children.iter().map(|child| (child.node.identity(), (child.slack as usize).div_ceil(2))).collect();
        let mut spare = keys.len().saturating_sub(branch.quorum(keys.len()));
        for (child, &key) in branch.children.iter().zip(&keys) {
            if !self.maps.contains_key(&key) {
                let map = self.for_node(&child.node, turn)?.dilated(key.1);
                self.maps.insert(key, map);
            }
            // Once too many parts are nowhere in the tile, the others need no map.
            match spare.checked_sub(usize::from(self.maps[&key].count_ones() == 0)) {
                Some(left) => spare = left,
                None => return Ok(self.maps[&key].clone()),
            }
        }
        let places = branch.children.iter().map(|child| halved(turn.cell(child.at))).enumerate().collect();
        vote(branch, places, &BitImage::stack(keys.iter().map(|key| &self.maps[key]))?)
    }

    fn for_node(&mut self, node: &Node, turn: Turn) -> Result<BitImage, Error> {
        let first = self.for_branch(&node.branches[0], turn)?;
        node.branches[1..].iter().try_fold(first, |any, branch| Ok(any.or(&self.for_branch(branch, turn)?)?))
    }
}

/// `places` are channels of the image, each with an offset from the anchor.
fn vote(branch: &Branch, mut places: Vec<(usize, Cell)>, image: &BitImage) -> Result<BitImage, Error> {
    places.sort_unstable();
    places.dedup();
    let (right, down) = places.iter().fold((0, 0), |most, (_, (x, y))| (x.abs().max(most.0), y.abs().max(most.1)));
    let shape = (image.channels(), 2 * down as usize + 1, 2 * right as usize + 1);
    let mut bytes = vec![0; shape.0 * shape.1 * shape.2];
    for &(channel, (x, y)) in &places {
        bytes[(channel * shape.1 + (y + down) as usize) * shape.2 + (x + right) as usize] = 1;
    }
    let pattern = Pattern::new(BitImage::from_bytes(shape, &bytes, 1)?, branch.quorum(places.len()))?;
    pattern.respond_inside(image)
}
