//! The search of one tile.

use std::collections::HashMap;

use aog_bits::BitImage;
use aog_vision::terminals::{TerminalKind, Terminals};
use aog_vision::{Detection, ParseSettings, Part, Point, Pose, Rect};

use super::candidate::{Candidate, Claim, suppress};
use super::plan::View;
use super::propose::Votes;
use crate::matching::{Field, Fit, Matcher, Placement, Strokes, Tally, Turn, Window};
use crate::model::{Branch, Cell, moved, point};
use crate::{Error, PartsModel};

/// The side of a block of anchors, which with a slack of two fills the lanes of a match. Each yields one peak.
const BLOCK: usize = 10;
/// So few anchors are matched more quickly than voted on.
const FEWEST_TO_VOTE: usize = 32 * 32;
/// A fit is kinder to near elements than a value is, by about this much quality.
const HOPE: f32 = 0.05;
const PLACE: i32 = 8;
/// Of the peaks in one place, so many are fitted: in all, and of one aspect.
const FITS_A_PLACE: usize = 24;
const FITS_AN_ASPECT: usize = 3;
/// A peak with less value for each element has under a third of them, and is not even a near miss.
const LEAST_VALUE: f32 = -0.2;
/// Rejected candidates that a tile hands on. They fill the near misses, and suppress worse ones from other views.
const REJECTS: usize = 30;
/// At least this share of a box lies in the image.
const LEAST_INSIDE: f32 = 0.6;
/// Quality for each point of score: about three standard deviations of true objects.
pub(crate) const SCORE_UNIT: f32 = 0.1;
/// A symmetric symbol fits several turns equally but for noise. This makes it come out upright and unmirrored.
const TURN_PRICE: f32 = 0.01;
/// An accepted object outranks a smaller class by this much for each factor e of area, since it may contain it.
const AREA_BONUS: f32 = 0.1;

pub(super) struct Tile<'a> {
    pub(super) view: &'a View,
    /// Places the tile's cells, margins included, in the image.
    pub(super) pose: Pose,
    /// The columns and rows of anchors.
    pub(super) width: usize,
    pub(super) height: usize,
    /// The image's box.
    pub(super) frame: Rect,
}

/// The best anchor of an aspect in a block.
#[derive(Clone, Copy)]
struct Peak {
    class: usize,
    aspect: usize,
    turn: Turn,
    at: Cell,
    /// Its quality will hardly be higher.
    hope: f32,
}

/// The fits so far in a small square of anchors.
#[derive(Default)]
struct Place {
    /// Classes and aspects.
    tried: Vec<(usize, usize)>,
    best: Option<f32>,
}

impl Tile<'_> {
    pub(super) fn search(
        &self,
        model: &PartsModel,
        terminals: &Terminals,
        settings: &ParseSettings,
    ) -> Result<Vec<Candidate>, Error> {
        let margin = self.view.margin;
        let field = Field::new(terminals.read(&self.pose, self.width + 2 * margin, self.height + 2 * margin));
        let fitted = self.fit_promising(model, &field, self.peaks(model, &field, settings.exact)?, settings);
        let mut rejects = 0;
        let survivors = suppress(fitted, |fitted| fitted.claim).into_iter().filter(|fitted| {
            rejects += usize::from(fitted.score < settings.threshold);
            fitted.score >= settings.threshold || rejects <= REJECTS
        });
        Ok(survivors.map(|fitted| self.candidate(model, &field, &fitted)).collect())
    }

    fn peaks(&self, model: &PartsModel, field: &Field, is_exact: bool) -> Result<Vec<Peak>, Error> {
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

    /// Fits the peaks that may win their place, and either be accepted or be among the best that are not.
    fn fit_promising<'a>(
        &self,
        model: &'a PartsModel,
        field: &Field,
        mut peaks: Vec<Peak>,
        settings: &ParseSettings,
    ) -> Vec<Fitted<'a>> {
        peaks.sort_by(|a, b| b.hope.total_cmp(&a.hope));
        let (mut places, mut fitted, mut long_shots) = (HashMap::<Cell, Place>::new(), Vec::new(), 0);
        for peak in peaks {
            let place = places.entry((peak.at.0 / PLACE, peak.at.1 / PLACE)).or_default();
            let is_long_shot = peak.hope < model.classes[peak.class].threshold + settings.threshold * SCORE_UNIT;
            let tries = place.tried.iter().filter(|&&other| other == (peak.class, peak.aspect)).count();
            let is_beaten =
                place.best.is_some_and(|best| is_long_shot || best > peak.hope + self.bonus(model, peak.class));
            if is_beaten
                || (is_long_shot && long_shots >= REJECTS)
                || (!settings.exact && (tries >= FITS_AN_ASPECT || place.tried.len() >= FITS_A_PLACE))
            {
                continue;
            }
            if let Some(fit) = self.fit(model, field, peak) {
                place.tried.push((peak.class, peak.aspect));
                place.best = Some(place.best.map_or(fit.claim.rank, |best| best.max(fit.claim.rank)));
                long_shots += usize::from(is_long_shot);
                fitted.push(fit);
            }
        }
        fitted
    }

    fn bonus(&self, model: &PartsModel, class: usize) -> f32 {
        let area = |class: &crate::model::Class| class.root.branches[0].bounds.area() * class.cell * class.cell;
        let least_area = model.classes.iter().map(area).fold(f32::INFINITY, f32::min);
        AREA_BONUS * ((area(&model.classes[class]) / least_area).ln() - 0.5).max(0.0)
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

    /// Where a box that is given from an anchor lies in the image.
    fn in_image(&self, bounds: Rect, at: Cell, turn: Turn) -> Rect {
        let bounds = moved(turn.bounds(bounds), point(at) + Point::new(0.5, 0.5));
        Rect::around(bounds.corners().map(|corner| self.pose.to_image(corner)))
    }

    fn fit<'a>(&self, model: &'a PartsModel, field: &Field, peak: Peak) -> Option<Fitted<'a>> {
        let (Peak { turn, at, .. }, class) = (peak, &model.classes[peak.class]);
        let branch = &class.root.branches[peak.aspect];
        let bounds = self.in_image(branch.bounds, at, turn);
        if bounds.intersection(&self.frame).area() < LEAST_INSIDE * bounds.area() {
            return None;
        }
        let placement = Placement { choice: peak.aspect, ..Matcher { field, turn }.place(branch, at) };
        let quality = Fit::of(&placement, turn, field.kind(), &strokes(field, branch, peak)).quality();
        let turned = f32::from(u8::from(turn.quarters > 0) + 2 * u8::from(turn.mirrored));
        let bonus = if quality < class.threshold { 0.0 } else { self.bonus(model, peak.class) };
        let claim = Claim { bounds, rank: quality - TURN_PRICE * turned + bonus };
        Some(Fitted { peak, placement, claim, score: (quality - class.threshold) / SCORE_UNIT })
    }

    fn candidate(&self, model: &PartsModel, field: &Field, fitted: &Fitted) -> Candidate {
        let (Fitted { peak, placement, claim, score }, class) = (fitted, &model.classes[fitted.peak.class]);
        let mut parse = self.part(class.label(), placement, peak.turn, field, &strokes(field, placement.branch, *peak));
        (parse.score, parse.visible) = (*score, true);
        let mut detection = Detection::new(class.label(), parse);
        detection.mirrored = peak.turn.mirrored;
        Candidate { claim: *claim, detection }
    }

    /// A part's score is the share of its elements that were found, less the price of moves.
    fn part(&self, name: &str, placement: &Placement, turn: Turn, field: &Field, strokes: &Strokes) -> Part {
        let found = Tally::of(placement, turn, field.kind(), strokes).found();
        let mut part = Part::new(name, self.in_image(placement.branch.bounds, placement.at, turn), found);
        let angle = self.pose.angle + turn.pose().angle;
        (part.angle, part.scale) = (180.0 - (180.0 - angle).rem_euclid(360.0), self.pose.scale);
        (part.branch, part.visible) = (placement.choice, found >= 0.5);
        let children = placement.branch.children.iter().zip(&placement.children);
        part.children =
            children.map(|(child, placed)| self.part(&child.node.name, placed, turn, field, strokes)).collect();
        part
    }
}

struct Fitted<'a> {
    peak: Peak,
    placement: Placement<'a>,
    claim: Claim,
    score: f32,
}

fn strokes(field: &Field, branch: &Branch, peak: Peak) -> Strokes {
    Strokes::new(&field.map, moved(peak.turn.bounds(branch.bounds), point(peak.at)))
}
