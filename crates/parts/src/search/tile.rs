//! The search of one tile, from terminals to candidates in the image's frame.

use aog_detect::{Candidate, View, suppress};
use aog_vision::conventions::wrapped;
use aog_vision::{Part, Point, Pose, Rect};

use super::judge::Fitted;
use super::{Parse, Spotter, clash};
use crate::Error;
use crate::matching::{APRON, Field, Placement, Strokes, Tally, Turn};
use crate::model::{Branch, Cell, Class, moved, point};

/// Rejected candidates that a tile hands on. They fill the near misses, and suppress worse ones from other views.
pub(super) const REJECTS: usize = 30;
/// An anchor stays this share of the object's shorter side inside the image, so a fifth of the object may be outside.
const LEAST_INSET: f32 = 0.3;

pub(super) struct Tile<'a> {
    pub(super) spotter: &'a Spotter<'a>,
    pub(super) view: &'a View,
    /// Places the tile's cells, margins included, in the image.
    pub(super) pose: Pose,
    /// The columns and rows of anchors.
    pub(super) width: usize,
    pub(super) height: usize,
    /// The cells before the first anchor and after the last.
    pub(super) margin: usize,
}

/// The cells around an anchor that a search reads; even, so that tiles share the grid of the votes.
pub(super) fn margin(class: &Class, reshaping: f32) -> usize {
    (((class.root.reach() as f32 * reshaping) as i32 + APRON) as usize).next_multiple_of(2)
}

impl<'a> Tile<'a> {
    /// `None` if no object can have its anchor in the view.
    pub(super) fn new(spotter: &'a Spotter, view: &'a View) -> Option<Self> {
        let classes =
            view.targets.chunk_by(|a, b| a.class == b.class).map(|same| &spotter.model.classes[same[0].class]);
        let aspects = classes.clone().flat_map(|class| &class.root.branches);
        let shortest = aspects.map(|aspect| aspect.bounds.width.min(aspect.bounds.height)).reduce(f32::min)?;
        let frame = Rect::around(spotter.image.bounds().corners().map(|corner| view.pose.to_model(corner)));
        let anchors = view.bounds().intersection(&frame.grown(-LEAST_INSET * shortest));
        let corner = Point::new(anchors.x.floor(), anchors.y.floor());
        let margin = classes.map(|class| margin(class, spotter.model.weights.reshaping)).max()?;
        (anchors.area() > 0.0).then(|| Self {
            spotter,
            view,
            pose: view.pose.shifted(corner - Point::new(1.0, 1.0) * margin as f32),
            width: anchors.width.ceil() as usize,
            height: anchors.height.ceil() as usize,
            margin,
        })
    }

    pub(super) fn search(&self) -> Result<Vec<Candidate<Parse>>, Error> {
        let Spotter { model, terminals, settings, .. } = self.spotter;
        let [width, height] = [self.width, self.height].map(|anchors| anchors + 2 * self.margin);
        let factor = self.pose.scale / model.classes[self.view.targets[0].class].cell;
        let field = Field::read(terminals, &self.pose, factor, width, height).weighted(model.weights);
        if field.map.cells().iter().all(|&cell| cell == 0) {
            return Ok(Vec::new());
        }
        let fitted = self.fit_promising(&field, self.peaks(&field)?);
        let mut rejects = 0;
        // Only the whole sheet tells whether other turns count, so here they beat no turn that training showed.
        let is_seen =
            |Fitted { peak, .. }: &Fitted| model.classes[peak.class].quarters[usize::from(peak.turn.quarters)];
        let beats = |a: &Fitted, b: &Fitted| clash(&a.bounds, &b.bounds) && (is_seen(a) || !is_seen(b));
        let survivors = suppress(fitted, |fit| fit.bounds, |fit| fit.rank, beats);
        let survivors = survivors.into_iter().filter(|fitted| {
            rejects += usize::from(fitted.score < settings.threshold);
            fitted.score >= settings.threshold || rejects <= REJECTS
        });
        Ok(survivors.map(|fitted| self.candidate(&field, &fitted)).collect())
    }

    /// A branch's box in the image. Off the right angles it is drawn anew around the elements, with the room that they
    /// had in it, since the box around a turned box is too large.
    pub(super) fn in_image(&self, branch: &Branch, at: Cell, turn: Turn) -> Rect {
        let anchor = point(at) + Point::new(0.5, 0.5);
        if self.pose.angle == 0.0 {
            return Rect::around(moved(turn.bounds(branch.bounds), anchor).corners().map(|at| self.pose.to_image(at)));
        }
        let cells: Vec<Cell> = branch.resting_elements().iter().map(|element| element.at).collect();
        let own = Rect::around(cells.iter().map(|&at| point(at)));
        let drawn = branch.bounds;
        let room = 0.25 * (drawn.width - own.width + drawn.height - own.height);
        let tight = Rect::around(cells.iter().map(|&at| self.pose.to_image(anchor + point(turn.cell(at)))));
        tight.grown((room * self.pose.scale).max(0.5 - 0.5 * tight.width.min(tight.height)))
    }

    fn candidate(&self, field: &Field, fitted: &Fitted) -> Candidate<Parse> {
        let Fitted { peak, placement, strokes, bounds, quality, .. } = fitted;
        let mut parse = self.part(self.spotter.model.classes[peak.class].label(), placement, peak.turn, field, strokes);
        parse.visible = true;
        let pose =
            Pose { origin: parse.position, scale: parse.scale, angle: parse.angle, mirrored: peak.turn.mirrored };
        Candidate {
            class: peak.class,
            pose,
            bounds: *bounds,
            evidence: *quality,
            parse: Parse { tree: parse, growth: fitted.growth },
        }
    }

    /// A part's score is the share of its elements that were found, less the price of moves.
    fn part(&self, name: &str, placement: &Placement, turn: Turn, field: &Field, strokes: &Strokes) -> Part {
        let found = Tally::of(placement, turn, field, strokes).found();
        let mut part = Part::new(name, self.in_image(placement.branch, placement.at, turn), found);
        let angle = self.pose.angle + turn.pose().angle;
        part.angle = wrapped(angle);
        part.scale = self.pose.scale;
        part.branch = placement.choice;
        part.visible = found >= 0.5;
        let children = placement.branch.children.iter().zip(&placement.children);
        part.children =
            children.map(|(child, placed)| self.part(&child.node.name, placed, turn, field, strokes)).collect();
        part
    }
}
