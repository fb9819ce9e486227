//! The best anchors of each aspect in a tile.

use aog_bits::BitImage;
use aog_vision::terminals::TerminalKind;

use super::propose::Votes;
use super::tile::Tile;
use crate::matching::{Field, Matcher, Turn, Window};
use crate::model::Cell;
use crate::{Error, PartsModel};

/// The side of a block of anchors, which with a slack of three fills the lanes of a match. Each yields one peak.
const BLOCK: usize = 10;
/// So few anchors are matched more quickly than voted on.
const FEWEST_TO_VOTE: usize = 32 * 32;
/// A fit is kinder to near elements than a value is, by about this much quality.
const HOPE: f32 = 0.05;
/// A peak with less value for each element has under a third of them, and is not even a near miss.
const LEAST_VALUE: f32 = -0.2;

/// The best anchor of an aspect in a block.
#[derive(Clone, Copy)]
pub(super) struct Peak {
    pub(super) class: usize,
    pub(super) aspect: usize,
    pub(super) turn: Turn,
    pub(super) at: Cell,
    /// Its quality will hardly be higher.
    pub(super) hope: f32,
}

impl Tile<'_> {
    pub(super) fn peaks(&self, model: &PartsModel, field: &Field, is_exact: bool) -> Result<Vec<Peak>, Error> {
        // A photo shows so few of an object's elements that any quorum which finds it also fires on most clutter.
        let is_voted = !is_exact && field.kind() != TerminalKind::Gabor && self.width * self.height > FEWEST_TO_VOTE;
        let mut votes = is_voted.then(|| Votes::new(field)).flatten();
        let (mut quests, mut peaks) = (self.view.quests.clone(), Vec::new());
        quests.sort_by_key(|&(_, turn)| turn);
        for (class, turn) in quests {
            for (aspect, branch) in model.classes[class].root.branches.iter().enumerate() {
                // A block must not hold two objects.
                let side = (branch.bounds.width.min(branch.bounds.height) as usize).clamp(2, BLOCK);
                let windows = match &mut votes {
                    Some(votes) => self.blocks_around(&votes.for_branch(branch, turn)?, side),
                    None => self.all_blocks(side),
                };
                let bests = windows.into_iter().map(|window| Matcher { field, turn }.best(branch, window));
                let bests = bests.filter(|(_, value)| *value >= LEAST_VALUE * branch.size);
                peaks.extend(bests.map(|(at, value)| Peak {
                    class,
                    aspect,
                    turn,
                    at,
                    hope: value / branch.size + 0.5 + HOPE,
                }));
            }
        }
        Ok(peaks)
    }

    /// The block from an anchor, which counts from the first one, cut to the tile.
    fn block(&self, (x, y): (usize, usize), side: usize) -> Window {
        let corner = ((self.view.margin + x) as i32, (self.view.margin + y) as i32);
        Window { corner, width: side.min(self.width - x), height: side.min(self.height - y) }
    }

    fn all_blocks(&self, side: usize) -> Vec<Window> {
        // A block and a half would cost nearly as much as four.
        let side = if 2 * self.width.max(self.height) <= 3 * side { self.width.max(self.height) } else { side };
        let corners = (0..self.height).step_by(side).flat_map(|y| (0..self.width).step_by(side).map(move |x| (x, y)));
        corners.map(|corner| self.block(corner, side)).collect()
    }

    /// Blocks that cover the anchors with a vote. Each starts at the top of a blob, and is centred on it.
    fn blocks_around(&self, votes: &BitImage, side: usize) -> Vec<Window> {
        let (rows, skip, half) = (votes.channel(0), self.view.margin / 2, side / 2);
        // For each column, the first row that no block covers yet.
        let (mut covered, mut blocks) = (vec![0; self.width.div_ceil(2)], Vec::new());
        for y in 0..self.height.div_ceil(2) {
            for x in rows.ones(skip + y).filter_map(|x| x.checked_sub(skip)) {
                if covered.get(x).is_some_and(|&from| from <= y) {
                    let left = x.saturating_sub((half - 1) / 2);
                    covered.iter_mut().skip(left).take(half).for_each(|from| *from = y + half);
                    blocks.push(self.block((2 * left, 2 * y), 2 * half));
                }
            }
        }
        blocks
    }
}
