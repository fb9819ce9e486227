//! Verification of a printed symbol on the pixels. A [`Tracing`] is [`align`]ed with the edges of the image, and the two
//! are compared both ways, as in oriented chamfer matching.
//!
//! ```text
//! quality = share of the tracing that is found − price of the warp − share of the edges there that it leaves over
//! ```
//!
//! Shares say whether a symbol is there at all. Which of two is there is told by lengths instead: the one wins that
//! explains more edge than it misses. So all that near twins have in common cancels, and a whole beats its pieces.

pub(crate) mod align;
pub(crate) mod attempt;
pub(crate) mod claim;
mod leftovers;
mod overlap;
mod promising;
mod tracer;

use aog_numeric::mean;
use aog_vision::Rect;

use self::attempt::Attempt;
use self::claim::Claim;
use self::leftovers::Leftovers;
use crate::features::affine::Affine;
use crate::features::edges::Edge;
use crate::features::strokes::Foreign;
use crate::model::tracing::Tolerances;

/// An attempt, point by point.
pub(crate) struct Comparison<'a> {
    pub(crate) attempt: Attempt<'a>,
    /// For each of the tracing's points, from 0 if it is found to 1 if it is missed.
    pub(crate) misses: Vec<f32>,
    /// For each of the patch's edges, the same and the weight of the point that comes nearest.
    nearest: Vec<(f32, f32)>,
}

/// What is kept of a comparison.
#[derive(Debug)]
pub(crate) struct Trace {
    /// The share of the tracing that is found, less the price of the warp.
    pub(crate) found: f32,
    /// The length that it explains less that which it misses, in the image's pixels.
    pub(crate) gain: f32,
    /// Its box in the image.
    pub(crate) bounds: Rect,
    /// The side of a cell in the image.
    pub(crate) scale: f32,
    /// From the cells of its aspect to the image.
    pub(crate) affine: Affine,
    pub(crate) claim: Claim,
    pub(crate) leftovers: Leftovers,
}

impl Trace {
    pub(crate) fn quality(&self, tolerances: &Tolerances) -> f32 {
        self.found - self.leftovers.share(tolerances, |_| false)
    }
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(attempt: Attempt<'a>) -> Self {
        let mut nearest = vec![(1.0, 0.0); attempt.patch.edges.len()];
        let misses = attempt.tracing.points.iter().map(|point| {
            attempt.miss(point, |index, miss| {
                if miss < nearest[index].0 {
                    nearest[index] = (miss, point.weight);
                }
            })
        });
        Self { misses: misses.collect(), attempt, nearest }
    }

    fn missed(&self) -> f32 {
        let points = &self.attempt.tracing.points;
        let missed: f32 = points.iter().zip(&self.misses).map(|(point, miss)| point.weight * miss).sum();
        missed / points.iter().map(|point| point.weight).sum::<f32>()
    }

    /// The share of the tracing that is missed where a foreign line covers it.
    fn hidden(&self, foreign: impl Fn(Edge) -> Foreign) -> f32 {
        let Attempt { tracing, patch, alignment, .. } = &self.attempt;
        let points = &tracing.points;
        let is_hidden = |edge: Edge| patch.is_inked(edge.at - edge.normal) && foreign(edge) != Foreign::Apart;
        let missed =
            points.iter().zip(&self.misses).filter(|(point, miss)| **miss > 0.0 && is_hidden(alignment.edge(point)));
        missed.map(|(point, miss)| point.weight * miss).sum::<f32>()
            / points.iter().map(|point| point.weight).sum::<f32>()
    }

    /// `foreign` is asked about edges in the image's frame.
    pub(crate) fn finish(&self, foreign: impl Fn(Edge) -> Foreign) -> Trace {
        /// An edge with less than this share of the symbol's own slope is a speck's.
        const FAINT: f32 = 0.5;

        let Attempt { tracing, patch, alignment, tolerances, .. } = &self.attempt;
        let pose = &patch.pose;
        let in_image = |edge: Edge| Edge { at: pose.origin + edge.at * pose.scale, ..edge };
        let to_cells = alignment.affine.inverse();
        let mut leftovers = Leftovers::default();
        let mut claimed = Vec::new();
        let mut explained = 0.0;
        let mut wired = 0.0;
        let surroundings = tracing.extent.grown(tolerances.surround);
        let found = patch.edges.iter().zip(&self.nearest).filter(|(_, (miss, _))| *miss < 0.5);
        let usual_slope = mean(found.step_by(4).map(|(&edge, _)| patch.slope(edge)));
        let frame = alignment.affine.bounds(surroundings);
        for (&own, &(miss, weight)) in patch.edges.iter().zip(&self.nearest) {
            let cell = to_cells.point(own.at);
            if !surroundings.holds(cell) && miss >= 1.0 {
                continue;
            }
            let edge = in_image(own);
            let foreign = foreign(edge);
            let is_text = tracing.text.holds(cell);
            explained += weight * (1.0 - miss);
            if miss < 1.0 && foreign == Foreign::Along && patch.runs_out(own, frame) {
                wired += weight * (1.0 - miss);
            }
            if miss < 0.5 || is_text {
                claimed.push(edge);
            }
            if miss >= 1.0 && patch.slope(own) < FAINT * usual_slope {
                continue;
            }
            // Where lines meet, their corners make edges in every direction.
            // Where lines meet, their corners make edges in every direction.
            leftovers.add(tracing, edge, cell, miss, is_text && miss > 0.5, foreign != Foreign::Apart);
        }
        let missed = self.missed() - self.hidden(|edge| foreign(in_image(edge))).min(tolerances.hidden);
        let wires = (wired / explained.max(1.0) - tolerances.wires).max(0.0);
        let net = 1.0 - tolerances.missed * (missed + wires) / (1.0 - missed).max(0.1) - alignment.price;
        let affine = self.attempt.affine();
        let [wide, tall] = [tracing.extent.width, tracing.extent.height].map(|side| side * side + 1.0);
        let share = wide / (wide + tall);
        leftovers.shrink();
        Trace {
            found: 1.0 - missed - wires - alignment.price,
            gain: (explained * net - tolerances.left * leftovers.within()) * pose.scale,
            bounds: alignment.upright_bounds(tracing.bounds, pose),
            // The longer side tells the size better.
            scale: affine.axes[0].length().powf(share) * affine.axes[1].length().powf(1.0 - share),
            affine,
            claim: Claim::new(&claimed, pose.scale),
            leftovers,
        }
    }
}
