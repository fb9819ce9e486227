//! A second opinion on a parse.
//!
//! Templates see edges, and clutter has enough of those to bend almost any outline around. What it seldom has is a
//! region inside that outline whose colours differ from the outside. The evidence for a parse is therefore a weighted
//! sum of its energy and of a few such cues, none of which knows the class. The weights come from one logistic
//! regression over several classes and amounts of training, rounded, so evidence is in log odds up to a constant.

use aog_vision::figure::maths::ln;
use aog_vision::{Point, Rect, plane};
use ndarray::Array2;

use super::{Placement, Searcher};
use crate::features::Figure;
use crate::model::{Form, Level, OBJECT_SIZE, Term};
use crate::segment::Canvas;

/// Canvas pixels per model pixel: the cues are means over large regions, so a coarse canvas will do.
const ZOOM: f32 = 0.75;
/// Two candidates clash when they share this much of the smaller one's area.
const CLASH: f32 = 0.35;
/// A smaller proposal with this share of its parts on an accepted object is a piece of that object.
const COVERED: f32 = 0.35;
/// Boxes that overlap this much clash whatever their masks are.
const SAME_BOX: f32 = 0.7;
/// Of two candidates for the same pixels, the one that is e times as large gets this much evidence more. It explains
/// more of the image, and had fewer places to get lucky in.
const LARGER_FAVOUR: f32 = 4.0;

// The weight of each cue, where the fit of the templates has 1.
const PROMINENCE: f32 = 3.0;
const UNREST: f32 = -4.7;
const OVERALL_LOOK: f32 = 0.6;
const SEPARATION: f32 = 9.0;
const BUSYNESS: f32 = 2.0;
const FULLNESS: f32 = 4.2;
const RESOLUTION: f32 = 4.5;

/// A parse, and how strongly the image speaks for it.
pub(crate) struct Candidate {
    pub(crate) placement: Placement,
    pub(crate) evidence: f32,
    /// Other readings of the same object, at other sizes or facing the other way.
    pub(crate) rivals: Vec<Placement>,
    /// For an outline.
    pub(crate) region: Option<Region>,
}

/// What an outline encloses.
pub(crate) struct Region {
    pub(crate) figure: Figure,
    /// The shape prior, in the figure's frame.
    shape: Array2<f32>,
}

impl Searcher<'_> {
    pub(super) fn verify(&self, placement: Placement) -> Candidate {
        // These were trained against clutter, so their energy is all the evidence there is.
        if self.hierarchy.form != Form::Outline {
            return Candidate { evidence: -placement.energy, placement, rivals: Vec::new(), region: None };
        }
        let canvas = Canvas::new(self, std::slice::from_ref(&placement), ZOOM);
        let by_colour = canvas.crop.colours().palette_shares(&canvas.prior);
        let evidence = self.template_evidence(&placement) + region_evidence(&canvas, &by_colour, placement.pose.scale);
        let figure = Figure { frame: canvas.crop.frame(), leaning: plane::blur(by_colour.view(), 1.0) * 2.0 - 1.0 };
        Candidate { placement, evidence, rivals: Vec::new(), region: Some(Region { figure, shape: canvas.prior }) }
    }

    fn template_evidence(&self, placement: &Placement) -> f32 {
        let models = &self.hierarchy.parts;
        let seen = |level: Level| {
            let parts = placement.parts.iter().zip(models).filter(move |(_, model)| model.level == level);
            parts.map(|(placed, _)| placed)
        };
        let mean = |values: Vec<f32>| values.iter().sum::<f32>() / values.len().max(1) as f32;
        let total_weight: f64 = (0..models.len()).map(|part| self.weights[Term::Appearance.index(part)]).sum();
        let fit = -placement.energy / (total_weight as f32).max(1e-3);
        // Where every place and type responds wildly, a high response means little.
        let prominence = mean(seen(Level::Point).map(|placed| placed.response / placed.unrest.max(0.3)).collect());
        let unrest = mean(seen(Level::Triplet).map(|placed| placed.unrest).collect());
        let overall_look = placement.parts[self.hierarchy.root()].response;
        fit + PROMINENCE * prominence + UNREST * unrest + OVERALL_LOOK * overall_look
    }
}

fn region_evidence(canvas: &Canvas, by_colour: &Array2<f32>, scale: f32) -> f32 {
    let (inside, outside) = (&canvas.prior, &(1.0 - &canvas.prior));
    let mean = |values: &Array2<f32>, weights: &Array2<f32>| (values * weights).sum() / (weights.sum() + 1e-3);
    let separation = mean(by_colour, inside) - mean(by_colour, outside);
    // Any blot stands out from blank paper; standing out from busy ground says more.
    let busyness = mean(
        &(&canvas.crop.contrast()[0] + &canvas.crop.contrast()[1]).mapv_into(|contrast| ln(2.0 + contrast)),
        outside,
    );
    // A parse that has collapsed, or hangs out of the image, shows less of an object than it should.
    let fullness = (inside.sum() / (OBJECT_SIZE * ZOOM).powi(2) + 0.01).ln().min(0.0);
    // Enlarged pixels make smooth curves of anything.
    let resolution = scale.ln().min(0.0);
    SEPARATION * separation + BUSYNESS * busyness + FULLNESS * fullness + RESOLUTION * resolution
}

impl Candidate {
    /// Of two candidates that clash, the one for which this is lower stays.
    pub(crate) fn handicap(&self) -> f64 {
        let favour = self.region.as_ref().map_or(0.0, |_| LARGER_FAVOUR * self.placement.pose.scale.ln());
        -f64::from(self.evidence + favour)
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
        let (mut own, mut shared) = (0.0, 0.0);
        for ((y, x), share) in small.shape.indexed_iter().step_by(7) {
            let at = small.figure.frame.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5));
            (own, shared) = (own + share, shared + share * large.share_at(at));
        }
        shared > CLASH * own
    }

    /// Whether a proposal lies so much on this candidate that it would clash, and is not worth refining.
    pub(super) fn covers(&self, proposal: &Placement) -> bool {
        let Some(region) = &self.region else { return boxes_clash(&self.placement.bounds, &proposal.bounds) };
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
