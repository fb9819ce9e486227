//! A training sample: an object, or a part of one, in a window of terminals.

use std::sync::Arc;

use aog_vision::terminals::{TerminalKind, Terminals};
use aog_vision::{Point, Pose, Rect};

use super::objects::Object;
use crate::features::cells::{Cell, Element, cell, cells_in, holds, minus, moved, point};
use crate::features::strokes::{APRON, Strokes};
use crate::features::turn::Turn;
use crate::model::class::Class;
use crate::model::node::Branch;
use crate::search::fit::Fit;
use crate::search::place::{Matcher, Placement, Window};
use crate::search::response_map::ResponseMap;

/// How many cells a box may be off.
pub(super) const SHIFT: i32 = 4;
/// Room for shifts, slack and larger boxes than its own.
const MARGIN: i32 = APRON + SHIFT + 4;

/// A photo's repeated border makes streaks, which Gabor filters see from so many cells away. In tight crops they would
/// be the most faithful part of all.
const STREAKS: f32 = 1.5;

#[derive(Clone)]
pub(super) struct Sample<'a> {
    /// Which of its class's objects it is or lies in.
    pub(super) object: usize,
    /// Whether a model of the others has missed that.
    pub(super) is_hard: bool,
    /// Places the cells of its response map in the image.
    pub(super) pose: Pose,
    pub(super) responses: Arc<ResponseMap>,
    pub(super) whole: Arc<Strokes>,
    /// The same, less what its labelled and borrowed parts account for.
    pub(super) strokes: Strokes,
    /// This and all boxes are in the response map's cells.
    pub(super) anchor: Cell,
    pub(super) bounds: Rect,
    pub(super) parts: Vec<(&'a str, Rect)>,
}

impl<'a> Sample<'a> {
    /// Reads an object that stands at this turn, so that it comes out upright. It has `factor` times the size at
    /// which a cell is `cell` pixels wide.
    pub(super) fn read(
        index: usize,
        object: &Object<'a>,
        sheet: &Terminals,
        cell: f32,
        factor: f32,
        turn: Turn,
    ) -> Self {
        let centre = object.bounds.centre();
        let scale = cell * factor;
        // Square, so that it can be matched at any turn.
        let half = (0.5 * object.bounds.width.max(object.bounds.height) / scale).ceil() as i32 + MARGIN;
        let pose = Pose { origin: Point::new(centre.x.round(), centre.y.round()), scale, ..turn.pose() };
        let pose = pose.shifted(point((-half, -half)));
        let in_cells = |bounds: Rect| {
            moved(Rect::around(bounds.corners().map(|corner| pose.to_model(corner))), Point::new(-0.5, -0.5))
        };
        let responses = ResponseMap::read(sheet, &pose, factor, 2 * half as usize, 2 * half as usize);
        let bounds = in_cells(object.bounds);
        let parts = object.parts.iter().map(|part| (part.label.as_str(), in_cells(part.bounds))).collect();
        let mut strokes = Strokes::new(&responses.map, bounds);
        if responses.kind() == TerminalKind::Gabor {
            let image = &object.example.image;
            let sound = in_cells(image.bounds()).grown(-STREAKS);
            strokes.erase(|at| if holds(sound, at) { 0 } else { u8::MAX });
        }
        Self {
            object: index,
            is_hard: object.is_hard,
            pose,
            responses: Arc::new(responses),
            whole: Arc::new(strokes.clone()),
            strokes,
            anchor: (half, half),
            bounds,
            parts,
        }
    }

    /// The part in one of its boxes.
    pub(super) fn part(&self, bounds: Rect) -> Self {
        let is_inside = |other: &Rect| bounds.intersection(other).area() > 0.5 * other.area();
        let parts = self.parts.iter().copied().filter(|(_, other)| is_inside(other)).collect();
        Self { anchor: cell(bounds.centre()), bounds, parts, ..self.clone() }
    }

    pub(super) fn kind(&self) -> TerminalKind {
        self.responses.kind()
    }

    /// Its box, from its anchor.
    pub(super) fn own_bounds(&self) -> Rect {
        moved(self.bounds, point(self.anchor) * -1.0)
    }

    /// Its own terminals, from its anchor.
    pub(super) fn elements(&self) -> Vec<Element> {
        let each = |at: Cell| {
            (0..8).filter(move |channel| self.strokes.own(at) >> channel & 1 == 1).map(move |channel| (at, channel))
        };
        // The outer edge of a stroke lies just beyond a tight box.
        cells_in(self.bounds.grown(if self.kind() == TerminalKind::Sketch { 1.0 } else { 0.0 }))
            .flat_map(each)
            .map(|(at, channel)| Element { at: minus(at, self.anchor), channel })
            .collect()
    }

    /// The best placement of a branch near its anchor.
    pub(super) fn place<'b>(&self, branch: &'b Branch, turn: Turn) -> Placement<'b> {
        let matcher = Matcher { responses: &self.responses, turn };
        matcher.place(branch, matcher.best(branch, Window::around(self.anchor, SHIFT)).0)
    }

    pub(super) fn fit(&self, placement: &Placement, turn: Turn) -> Fit {
        Fit::of(placement, turn, &self.responses, &self.strokes)
    }

    /// How well a finished branch fits, with its labelled and borrowed parts.
    pub(super) fn whole_quality(&self, branch: &Branch, turn: Turn) -> f32 {
        Fit::of(&self.place(branch, turn), turn, &self.responses, &self.whole).quality()
    }

    /// The best of that over a class's aspects, at these turns.
    pub(super) fn class_quality(&self, class: &Class, turns: &[Turn]) -> f32 {
        let fit = |(branch, shading), turn| {
            let placement = self.place(branch, turn);
            let fit = Fit::of(&placement, turn, &self.responses, &self.whole);
            fit.quality() - self.responses.shading_cost(shading, placement.at, turn)
        };
        let aspects = class.root.branches.iter().zip(&class.shadings);
        aspects.flat_map(|aspect| turns.iter().map(move |&turn| fit(aspect, turn))).fold(f32::NEG_INFINITY, f32::max)
    }

    pub(super) fn quality(&self, branch: &Branch, turn: Turn) -> f32 {
        self.fit(&self.place(branch, turn), turn).quality()
    }
}

/// How an example fares.
pub(super) struct SampleFit<'a> {
    pub(super) sample: Sample<'a>,
    /// The branch that it had a vote in.
    pub(super) branch: usize,
    /// Its quality under a shape that has not seen it; `None` if it has a branch to itself.
    pub(super) held_out: Option<f32>,
}
