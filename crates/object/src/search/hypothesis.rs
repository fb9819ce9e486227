//! A parse with its evidence, and the overlap test of non-maximum suppression.

use aog_vision::{Point, Rect};
use ndarray::Array2;

use super::{Placement, Reading};
use crate::features::Figure;
use crate::model::Observation;

/// Two candidates clash when they share this much of the smaller one's area.
const CLASH: f32 = 0.35;
/// A smaller proposal with this share of its parts on an accepted object is a piece of that object.
const COVERED: f32 = 0.35;
/// Boxes that overlap this much clash whatever their masks are.
const SAME_BOX: f32 = 0.7;

/// A parse, and how strongly the image speaks for it.
pub(crate) struct Hypothesis {
    pub(crate) placement: Placement,
    pub(crate) evidence: f32,
    /// Other hypotheses of the same object, at other sizes or facing the other way.
    pub(crate) alternatives: Vec<Placement>,
    /// For an outline.
    pub(crate) region: Option<Region>,
    /// What its terminals read in a close-up of it.
    pub(crate) close_up: Option<Reading>,
}

/// What an outline encloses.
pub(crate) struct Region {
    pub(crate) figure: Figure,
    /// The shape prior, in the figure's frame.
    pub(super) shape: Array2<f32>,
    pub(crate) observation: Observation,
}

impl Hypothesis {
    /// A parse whose energy is all the evidence there is.
    pub(crate) fn unverified(placement: Placement) -> Self {
        Self { evidence: -placement.energy, placement, alternatives: Vec::new(), region: None, close_up: None }
    }

    /// Whether the two claim the same pixels. Boxes will not do: a foal may stand within its mother's.
    pub(crate) fn clashes_with(&self, other: &Self) -> bool {
        let (a, b) = (&self.placement.bounds, &other.placement.bounds);
        let (Some(ours), Some(theirs)) = (&self.region, &other.region) else { return boxes_clash(a, b) };
        if a.iou(b) > SAME_BOX || a.intersection(b).area() == 0.0 {
            return a.iou(b) > SAME_BOX;
        }
        let (small, large) =
            if ours.figure.frame.scale < theirs.figure.frame.scale { (ours, theirs) } else { (theirs, ours) };
        let mut own = 0.0;
        let mut shared = 0.0;
        for ((y, x), share) in small.shape.indexed_iter().step_by(7) {
            let at = small.figure.frame.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5));
            own += share;
            shared += share * large.share_at(at);
        }
        shared > CLASH * own
    }

    /// Whether a point of the image lies on it, or close to one of its parts.
    pub(crate) fn holds(&self, point: Point) -> bool {
        /// In model pixels.
        const CLOSE: f32 = 10.0;

        self.region.as_ref().is_some_and(|region| region.share_at(point) > 0.5)
            || self.placement.used().any(|(_, at)| (at - point).length() < CLOSE * self.placement.pose.scale)
    }

    /// Whether a proposal lies so much on this candidate that it would clash, and is not worth refining.
    pub(crate) fn covers(&self, proposal: &Placement) -> bool {
        let Some(region) = &self.region else { return boxes_clash(&self.placement.bounds, &proposal.bounds) };
        if self.placement.bounds.iou(&proposal.bounds) == 0.0 {
            return false;
        }
        let shares = (0..proposal.parts.len()).map(|part| region.share_at(proposal.in_image(part)));
        shares.sum::<f32>() > COVERED * proposal.parts.len() as f32 && proposal.pose.scale < self.placement.pose.scale
    }
}

/// Without outlines, the boxes are all there is to go by.
fn boxes_clash(a: &Rect, b: &Rect) -> bool {
    a.iou(b) > CLASH || a.intersection(b).area() > SAME_BOX * a.area().min(b.area())
}

impl Region {
    /// The shape prior at a point of the image.
    fn share_at(&self, point: Point) -> f32 {
        let at = self.figure.frame.to_model(point);
        self.shape.get((at.y as usize, at.x as usize)).filter(|_| at.x >= 0.0 && at.y >= 0.0).copied().unwrap_or(0.0)
    }
}
