//! The search of one tile, from terminals to detections in the image's frame.

use aog_vision::conventions::wrapped;
use aog_vision::terminals::Terminals;
use aog_vision::{Detection, ParseSettings, Part, Point, Pose, Rect};

use super::candidate::{Candidate, suppress};
use super::judge::Fitted;
use super::plan::View;
use crate::matching::{Field, Placement, Strokes, Tally, Turn};
use crate::model::{Branch, Cell, moved, point};
use crate::{Error, PartsModel};

/// Rejected candidates that a tile hands on. They fill the near misses, and suppress worse ones from other views.
pub(super) const REJECTS: usize = 30;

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

    /// A branch's box in the image. Off the right angles it is drawn anew around the elements, with the room that they
    /// had in it, since the box around a turned box is too large.
    pub(super) fn in_image(&self, branch: &Branch, at: Cell, turn: Turn) -> Rect {
        let anchor = point(at) + Point::new(0.5, 0.5);
        if self.pose.angle == 0.0 {
            return Rect::around(moved(turn.bounds(branch.bounds), anchor).corners().map(|at| self.pose.to_image(at)));
        }
        let cells: Vec<Cell> = branch.resting_elements().iter().map(|element| element.at).collect();
        let (own, drawn) = (Rect::around(cells.iter().map(|&at| point(at))), branch.bounds);
        let room = 0.25 * (drawn.width - own.width + drawn.height - own.height);
        let tight = Rect::around(cells.iter().map(|&at| self.pose.to_image(anchor + point(turn.cell(at)))));
        tight.grown((room * self.pose.scale).max(0.5 - 0.5 * tight.width.min(tight.height)))
    }

    fn candidate(&self, model: &PartsModel, field: &Field, fitted: &Fitted) -> Candidate {
        let (Fitted { peak, placement, strokes, claim, score }, class) = (fitted, &model.classes[fitted.peak.class]);
        let mut parse = self.part(class.label(), placement, peak.turn, field, strokes);
        (parse.score, parse.visible) = (*score, true);
        let mut detection = Detection::new(class.label(), parse);
        detection.mirrored = peak.turn.mirrored;
        Candidate { claim: *claim, detection }
    }

    /// A part's score is the share of its elements that were found, less the price of moves.
    fn part(&self, name: &str, placement: &Placement, turn: Turn, field: &Field, strokes: &Strokes) -> Part {
        let found = Tally::of(placement, turn, field.kind(), strokes).found();
        let mut part = Part::new(name, self.in_image(placement.branch, placement.at, turn), found);
        let angle = self.pose.angle + turn.pose().angle;
        (part.angle, part.scale) = (wrapped(angle), self.pose.scale);
        (part.branch, part.visible) = (placement.choice, found >= 0.5);
        let children = placement.branch.children.iter().zip(&placement.children);
        part.children =
            children.map(|(child, placed)| self.part(&child.node.name, placed, turn, field, strokes)).collect();
        part
    }
}
