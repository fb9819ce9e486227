//! Finding one class in one image: a coarse bottom-up scan, then top-down refinement of what survives.

mod field;
mod placement;
mod range;
mod refine;
mod scan;

use aog_rcm::suppress;
use aog_vision::{Pyramid, Rect};

pub(crate) use field::Field;
pub(crate) use placement::Placement;
pub(crate) use range::{Range, describe_sizes};
pub(crate) use refine::{CONTEXT, SCALE_STEP, window_around};

use crate::Error;
use crate::model::Hierarchy;

/// Proposals whose boxes overlap more than this are rival readings of one object.
const SAME_OBJECT: f32 = 0.5;
/// Readings of a promising object that are refined. The coarse pass often ranks the right size or facing second.
const READINGS: usize = 5;
/// An object is promising if its evidence is at least this share of the best in the image, or of the bar.
const PROMISING: f32 = 0.8;

#[derive(Clone, Copy)]
pub(crate) struct Searcher<'a> {
    pub(crate) hierarchy: &'a Hierarchy,
    pub(crate) weights: &'a [f64],
    pub(crate) pyramid: &'a Pyramid<'a>,
    pub(crate) range: Range,
    /// The usual length of the object, in model pixels.
    pub(crate) length: f32,
    pub(crate) exact: bool,
}

impl Searcher<'_> {
    /// Well-separated parses, best first: all whose energy is below `bar`, and a few more. The search ends
    /// after `patience` objects in a row that miss the bar.
    pub(crate) fn search(&self, bar: f32, patience: usize) -> Result<Vec<Placement>, Error> {
        let mut proposals = self.scan()?;
        proposals.sort_by(|a, b| a.energy.total_cmp(&b.energy));
        let (mut found, mut best_energy, mut misses) = (Vec::new(), f32::INFINITY, 0);
        while let Some(leader) = proposals.first().map(|proposal| proposal.bounds)
            && misses < patience
        {
            let readings: Vec<_> = proposals.extract_if(.., |it| it.bounds == leader || it.bounds.iou(&leader) > SAME_OBJECT).collect();
            let Some(mut best) = self.refine(&readings[0], &readings[0].pose)? else { continue };
            best_energy = best_energy.min(best.energy);
            if best.energy <= PROMISING * best_energy.max(bar) || best.energy == best_energy {
                for reading in readings.iter().take(READINGS).skip(1) {
                    best = self.refine(reading, &reading.pose)?.filter(|other| other.energy < best.energy).unwrap_or(best);
                }
                best = self.climb(best)?;
                best_energy = best_energy.min(best.energy);
            }
            misses = if best.energy < bar { 0 } else { misses + 1 };
            found.push(best);
        }
        let too_close = |a: &Placement, b: &Placement| a.bounds.iou(&b.bounds) > SAME_OBJECT;
        Ok(suppress(found, usize::MAX, |placement| placement.energy.into(), too_close))
    }
}

/// The share of the smaller box that the other covers.
pub(crate) fn coverage(a: &Rect, b: &Rect) -> f32 {
    a.intersection(b).area() / a.area().min(b.area()).max(f32::MIN_POSITIVE)
}
