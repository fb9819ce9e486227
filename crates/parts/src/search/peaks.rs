//! The best anchors of each aspect in a tile.

use std::collections::HashMap;

use aog_detect::Target;
use aog_vision::terminals::TerminalKind;

use super::place::{Matcher, Window};
use super::response_map::ResponseMap;
use super::screen::{self, Screen};
use super::tile::Tile;
use super::votes::Votes;
use super::votes::plane::Plane;
use crate::features::cells::{Cell, moved, plus, point};
use crate::features::turn::Turn;
use crate::model::symmetry::Symmetry;

/// The best anchor of an aspect in a block.
#[derive(Clone, Copy)]
pub(super) struct Peak {
    pub(super) class: usize,
    pub(super) aspect: usize,
    pub(super) turn: Turn,
    pub(super) at: Cell,
    /// The share of its elements that are there, roughly.
    pub(super) found: f32,

    /// What it loses for its shading.
    pub(super) shading: f32,
    /// Its score will hardly be higher.
    pub(super) score_bound: f32,
}

impl Tile<'_> {
    pub(super) fn peaks(&self, responses: &ResponseMap) -> Vec<Peak> {
        /// The side of a block of anchors, which with a slack of three fills the lanes of a match. Each yields one
        /// peak.
        const BLOCK: usize = 10;
        /// So few anchors are matched more quickly than voted on.
        const FEWEST_TO_VOTE: usize = 32 * 32;

        let model = self.searcher.model;
        let is_exact = self.searcher.settings.exact;
        // A photo shows so few of an object's elements that any quorum which finds it also fires on most clutter.
        let is_voted =
            !is_exact && responses.kind() != TerminalKind::Gabor && self.width * self.height > FEWEST_TO_VOTE;
        let mut votes = is_voted.then(|| Votes::new(responses));
        let turn_and_class = |&Target { class, quarters, mirrored }| (Turn { mirrored, quarters }, class);
        let mut targets: Vec<_> = self.view.targets.iter().map(turn_and_class).collect();
        let mut peaks = Vec::new();
        targets.sort_unstable();
        // For each class and aspect, the turns that have been voted on, with their blocks.
        let mut voted = HashMap::<(usize, usize), Vec<(Turn, Vec<Window>)>>::new();
        for (turn, class) in targets {
            let own = &model.classes[class];
            for (aspect, branch) in own.root.branches.iter().enumerate() {
                // A block must not hold two objects.
                let side = (branch.bounds.width.min(branch.bounds.height) as usize).clamp(2, BLOCK);
                let earlier = voted.entry((class, aspect)).or_default();
                let known =
                    votes.as_ref().and_then(|_| alike(earlier, turn, &own.symmetries(responses.kind())[aspect]));
                let is_new = known.is_none();
                let mut windows = match (known, &mut votes) {
                    (Some(windows), _) => windows,
                    (None, Some(votes)) => {
                        let mut windows = self.blocks_around(&votes.for_branch(branch, turn, own.is_traced()), side);
                        let bounds = moved(turn.bounds(branch.bounds), point((side as i32 / 2, side as i32 / 2)));
                        windows.retain(|window| {
                            !own.is_traced() || !votes.is_hemmed_in(moved(bounds, point(window.corner)))
                        });
                        windows
                    }
                    (None, None) => self.all_blocks(side),
                };
                let matcher = Matcher { responses, turn };
                let is_screened = own.is_traced() && !is_exact && !windows.is_empty();
                let screen = is_screened.then(|| Screen::new(branch, turn, responses)).flatten();
                // Turns that look the same need only the windows that pass the screen.
                windows.retain(|&window| {
                    let peak = self.peak(matcher, screen.as_ref(), class, aspect, window);
                    peaks.extend(peak);
                    peak.is_some() || screen.is_none()
                });
                if is_new {
                    earlier.push((turn, windows));
                }
            }
        }
        peaks
    }

    /// The best anchor of an aspect in a window, unless it is hopeless.
    fn peak(
        &self,
        matcher: Matcher,
        screen: Option<&Screen>,
        class: usize,
        aspect: usize,
        window: Window,
    ) -> Option<Peak> {
        /// A fit is kinder to near elements than a value is, by about this much quality.
        const BOUND_MARGIN: f32 = 0.05;
        /// A peak with fewer of its elements is not even a near miss.
        const LEAST_FOUND: f32 = 0.3;

        let own = &self.searcher.model.classes[class];
        let branch = &own.root.branches[aspect];
        let (at, found) = match screen {
            Some(screen) => screen.best(window)?,
            None => {
                let (at, value) = matcher.best(branch, window);
                (at, value / branch.size + 0.5)
            }
        };
        (found >= LEAST_FOUND).then(|| {
            let shading = matcher.responses.shading_cost(&own.shadings[aspect], at, matcher.turn);
            let score_bound = own.calibration.score(if own.is_traced() && found >= screen::LEAST_FOUND {
                1.0
            } else if own.is_traced() {
                0.0
            } else {
                found + BOUND_MARGIN - shading
            });
            Peak { class, aspect, turn: matcher.turn, at, found, shading, score_bound }
        })
    }

    /// The block from an anchor, which counts from the first one, cut to the tile.
    fn block(&self, (x, y): (usize, usize), side: usize) -> Window {
        let corner = ((self.margin + x) as i32, (self.margin + y) as i32);
        Window { corner, width: side.min(self.width - x), height: side.min(self.height - y) }
    }

    fn all_blocks(&self, side: usize) -> Vec<Window> {
        // A block and a half would cost nearly as much as four.
        let side = if 2 * self.width.max(self.height) <= 3 * side { self.width.max(self.height) } else { side };
        let corners = (0..self.height).step_by(side).flat_map(|y| (0..self.width).step_by(side).map(move |x| (x, y)));
        corners.map(|corner| self.block(corner, side)).collect()
    }

    /// Blocks that cover the anchors with a vote. Each starts at the top of a blob, and is centred on it.
    fn blocks_around(&self, votes: &Plane, side: usize) -> Vec<Window> {
        let skip = self.margin / 2;
        let half = side / 2;
        // For each column, the first row that no block covers yet.
        let mut covered = vec![0; self.width.div_ceil(2)];
        let mut blocks = Vec::new();
        for y in 0..self.height.div_ceil(2) {
            for x in votes.ones(skip + y).filter_map(|x| x.checked_sub(skip)) {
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

/// The blocks of an earlier turn at which the aspect looks as it does at this one.
fn alike(earlier: &[(Turn, Vec<Window>)], turn: Turn, symmetries: &[Symmetry]) -> Option<Vec<Window>> {
    earlier.iter().find_map(|(other, windows)| {
        let shift = other.cell(symmetries.iter().find(|symmetry| turn.equals(symmetry.turn, *other))?.shift);
        Some(windows.iter().map(|window| Window { corner: plus(window.corner, shift), ..*window }).collect())
    })
}
