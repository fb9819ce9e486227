//! One tile of a view: where its anchors lie, and how its cells map to the image.

use aog_detect::View;
use aog_vision::{Point, Pose, Rect};

use super::classes::margin;
use super::searcher::Searcher;
use crate::features::cells::{Cell, moved, point};
use crate::features::turn::Turn;
use crate::model::node::Branch;

/// An anchor stays this share of the object's shorter side inside the image, so a fifth of the object may be outside.
const LEAST_INSET: f32 = 0.3;

pub(super) struct Tile<'a> {
    pub(super) searcher: &'a Searcher<'a>,
    pub(super) view: &'a View,
    /// Places the tile's cells, margins included, in the image.
    pub(super) pose: Pose,
    /// The columns and rows of anchors.
    pub(super) width: usize,
    pub(super) height: usize,
    /// The cells before the first anchor and after the last.
    pub(super) margin: usize,
}

impl<'a> Tile<'a> {
    /// `None` if no object can have its anchor in the view.
    pub(super) fn new(searcher: &'a Searcher, view: &'a View) -> Option<Self> {
        let classes =
            view.targets.chunk_by(|a, b| a.class == b.class).map(|same| &searcher.model.classes[same[0].class]);
        let aspects = classes.clone().flat_map(|class| &class.root.branches);
        let shortest = aspects.map(|aspect| aspect.bounds.width.min(aspect.bounds.height)).reduce(f32::min)?;
        let frame = Rect::around(searcher.image.bounds().corners().map(|corner| view.pose.to_model(corner)));
        let anchors = view.bounds().intersection(&frame.grown(-LEAST_INSET * shortest));
        let corner = Point::new(anchors.x.floor(), anchors.y.floor());
        let margin = classes.map(|class| margin(class, searcher.model.weights.reshaping)).max()?;
        (anchors.area() > 0.0).then(|| Self {
            searcher,
            view,
            pose: view.pose.shifted(corner - Point::new(1.0, 1.0) * margin as f32),
            width: anchors.width.ceil() as usize,
            height: anchors.height.ceil() as usize,
            margin,
        })
    }

    /// A branch's box [in the image](Self::in_image), unless too much of it lies outside the image.
    pub(super) fn mostly_inside(&self, branch: &Branch, at: Cell, turn: Turn) -> Option<Rect> {
        const LEAST_INSIDE: f32 = 0.6;

        let bounds = self.in_image(branch, at, turn);
        (bounds.intersection(&self.searcher.image.bounds()).area() >= LEAST_INSIDE * bounds.area()).then_some(bounds)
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
}
