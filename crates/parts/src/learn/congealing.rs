//! Congealing (joint alignment): the examples of an aspect are aligned piece by piece to their common shape, and vote
//! on each terminal of it, by turns.
//!
//! In photos a terminal must have three times the odds of its channel, or the model would be all horizontal lines.

use aog_numeric::par_map;
use aog_vision::terminals::TerminalKind;
use aog_vision::{Point, Rect};

use super::pieces::draft;
use super::sample::Sample;
use crate::features::cells::{Cell, Element, cell, cells_in, minus, plus, point};
use crate::features::turn::Turn;
use crate::model::node::Branch;

/// Examples that look alike, and their common shape.
pub(super) struct Aspect<'a> {
    /// Each anchored where the shape fits it.
    pub(super) members: Vec<Sample<'a>>,
    pub(super) elements: Vec<Element>,
    pub(super) bounds: Rect,
    /// For each member, where in its response map each cell of the box is found.
    warps: Vec<Vec<Cell>>,
}

/// An element is on its very cell in this share of the examples, and at most a cell away in that share. Of three
/// drawings, two can share a stray line, so the second takes all three.
const ON_SHARE: f32 = 0.4;
const NEAR_SHARE: f32 = 0.7;

impl<'a> Aspect<'a> {
    /// Starts from these elements, or else from a vote of the members as they lie.
    pub(super) fn learn(members: Vec<Sample<'a>>, start: Option<Vec<Element>>) -> Self {
        const ROUNDS: usize = 2;

        let mut aspect = Self { members, elements: Vec::new(), bounds: Rect::default(), warps: Vec::new() };
        aspect.warp_rigidly();
        aspect.elements = start.unwrap_or_else(|| aspect.vote(|_| true, 0.0));
        for _ in 0..if aspect.members.len() > 1 { ROUNDS } else { 0 } {
            if let Some(branch) = draft(&aspect.elements, aspect.bounds) {
                aspect.warp_onto(&branch);
            }
            aspect.elements = aspect.vote(|_| true, NEAR_SHARE);
        }
        aspect
    }

    pub(super) fn draft(&self) -> Option<Branch> {
        draft(&self.elements, self.bounds)
    }

    /// For each member, how much better the shape fits it than one that the others vote for. `None` for a lone member.
    pub(super) fn optimism(&self) -> Option<Vec<f32>> {
        const FOLDS: usize = 5;

        let count = Some(self.members.len()).filter(|&count| count > 1)?;
        let whole = self.draft();
        let folds = count.min(FOLDS);
        let without = |fold: usize| draft(&self.vote(|member| member % folds != fold, NEAR_SHARE), self.bounds);
        let others = par_map(0..folds, without);
        let gap = |(index, member): (usize, &Sample)| {
            let quality =
                |branch: &Option<Branch>| branch.as_ref().map_or(0.0, |branch| member.quality(branch, Turn::default()));
            if whole.is_some() { quality(&whole) - quality(&others[index % folds]) } else { 0.0 }
        };
        Some(par_map(self.members.iter().enumerate(), gap))
    }

    /// Boxes are drawn tight, and the outer edge of a stroke lies just beyond them.
    fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        cells_in(self.bounds.grown(if self.members[0].kind() == TerminalKind::Gabor { 0.0 } else { 1.0 }))
    }

    fn warp_rigidly(&mut self) {
        let corner = |index: usize| Point::mean(self.members.iter().map(|member| member.own_bounds().corners()[index]));
        self.bounds = Rect::around([corner(0), corner(2)]);
        self.warps =
            self.members.iter().map(|member| self.cells().map(|at| plus(member.anchor, at)).collect()).collect();
    }

    /// Each cell follows the piece that is nearest to it. The mean move of a piece goes into the shape.
    fn warp_onto(&mut self, branch: &Branch) {
        let placements = par_map(&self.members, |member| member.place(branch, Turn::default()));
        self.members.iter_mut().zip(&placements).for_each(|(member, placed)| member.anchor = placed.at);
        self.warp_rigidly();
        let moved = |member: usize, piece: usize| {
            minus(placements[member].children[piece].at, plus(placements[member].at, branch.children[piece].at))
        };
        let usual = |piece: usize| cell(Point::mean((0..placements.len()).map(|member| point(moved(member, piece)))));
        let usual: Vec<Cell> = (0..branch.children.len()).map(usual).collect();
        let mut owned: Vec<(Cell, usize)> = Vec::new();
        for (piece, child) in branch.children.iter().enumerate() {
            owned.extend(
                child.node.branches[0]
                    .elements
                    .iter()
                    .map(|element| (plus(plus(element.at, child.at), usual[piece]), piece)),
            );
        }
        owned.dedup();
        let nearest = |(x, y): Cell| {
            owned.iter().min_by_key(|(at, _)| (at.0 - x).pow(2) + (at.1 - y).pow(2)).map_or(0, |own| own.1)
        };
        let owners: Vec<usize> = self.cells().map(nearest).collect();
        for (member, warp) in self.warps.iter_mut().enumerate() {
            warp.iter_mut()
                .zip(&owners)
                .for_each(|(at, &piece)| *at = plus(*at, minus(moved(member, piece), usual[piece])));
        }
    }

    /// The share of the cells in which each channel is ON.
    fn clutter(&self) -> [f32; 8] {
        let mut counts = [0u32; 256];
        for (member, warp) in self.members.iter().zip(&self.warps) {
            warp.iter().for_each(|&at| counts[usize::from(member.whole.own(at))] += 1);
        }
        let on =
            |channel: usize| (0..256).filter(|cell| cell >> channel & 1 == 1).map(|cell| counts[cell]).sum::<u32>();
        std::array::from_fn(|channel| on(channel) as f32 / counts.iter().sum::<u32>().max(1) as f32)
    }

    /// A member abstains on a terminal that a crossing line hides.
    fn vote(&self, takes_part: impl Fn(usize) -> bool, near_share: f32) -> Vec<Element> {
        let voters: Vec<_> =
            self.members.iter().zip(&self.warps).enumerate().filter(|(index, _)| takes_part(*index)).collect();
        let mut elements = Vec::new();
        let clutter = (self.members[0].kind() == TerminalKind::Gabor).then(|| self.clutter());
        for (index, at) in self.cells().enumerate() {
            let [mut on, mut near, mut asked] = [[0u32; 8]; 3];
            for (_, (member, warp)) in &voters {
                let strokes = &member.strokes;
                let at = warp[index];
                let bits = [strokes.own(at), strokes.own_near(at), strokes.own_near(at) | !strokes.foreign_near(at)];
                for (counts, bits) in [&mut on, &mut near, &mut asked].into_iter().zip(bits) {
                    counts.iter_mut().zip(0..).for_each(|(count, channel)| *count += u32::from(bits >> channel & 1));
                }
            }
            let wins = |&channel: &usize| {
                let asked = asked[channel] as f32;
                let on = on[channel] as f32;
                let near = near[channel] as f32;
                if let Some(clutter) = clutter {
                    return on > 0.0 && on >= asked * least_significant_share(clutter[channel], asked);
                }
                on > 0.0 && on >= ON_SHARE * asked && near >= near_share * asked
            };
            elements.extend((0..8).filter(wins).map(|channel| Element { at, channel: channel as u8 }));
        }
        elements
    }
}

/// In photos an element must have these odds against its channel's clutter, and beat that by so many standard errors.
const ODDS: f32 = 3.0;
const STANDARD_ERRORS: f32 = 1.5;

/// The least share of so many photos that must show an element, where clutter shows it in `clutter` of them.
fn least_significant_share(clutter: f32, photos: f32) -> f32 {
    let odds = ODDS * clutter;
    let by_chance = clutter + STANDARD_ERRORS * (clutter * (1.0 - clutter) / photos).sqrt();
    (odds / (odds + 1.0 - clutter)).max(by_chance).min(1.0)
}
