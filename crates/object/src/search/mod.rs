//! Finding one class in one image: a coarse bottom-up scan, then top-down refinement of what survives.

mod field;
mod placement;
mod range;
mod refine;
mod scan;
mod verify;

use aog_rcm::suppress;
use aog_vision::Pyramid;

pub(crate) use field::Field;
pub(crate) use placement::{Placed, Placement};
pub(crate) use range::{Range, describe};
pub(crate) use refine::{CONTEXT, SCALE_STEP, window_around};
pub(crate) use verify::Candidate;

use crate::Error;
use crate::features::Figure;
use crate::model::{Form, Hierarchy, Sizes};

/// Proposals whose boxes overlap more than this are rival readings of one object.
const SAME_OBJECT: f32 = 0.5;
/// Readings of a promising object that are refined. The coarse pass often ranks the right size or facing second.
const READINGS: usize = 5;
/// It does so less often with templates that were trained against clutter.
const TRAINED_READINGS: usize = 3;
/// An object is promising if the evidence of its first reading reaches the bar, or is within this of the image's best.
const BELOW_BEST: f32 = 2.5;
/// Misses in a row that end a pruned search for outlines once it has an object: further ones rank close behind it.
const PATIENCE_AFTER_FIND: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Searcher<'a> {
    pub(crate) hierarchy: &'a Hierarchy,
    pub(crate) weights: &'a [f64],
    pub(crate) pyramid: &'a Pyramid<'a>,
    pub(crate) range: Range,
    /// The usual length of the object, in model pixels.
    pub(crate) length: f32,
    pub(crate) exact: bool,
    /// The colours of the one object that is being refined, once they are known.
    pub(crate) figure: Option<&'a Figure>,
}

impl<'a> Searcher<'a> {
    /// A pruned search for objects of these sizes.
    pub(crate) fn new(
        hierarchy: &'a Hierarchy,
        weights: &'a [f64],
        sizes: &Sizes,
        pyramid: &'a Pyramid,
        range: Range,
    ) -> Self {
        Self { hierarchy, weights, pyramid, range, length: sizes.length, exact: false, figure: None }
    }

    /// Candidates that overlap no better one, best first: all whose evidence reaches `bar`, and a few more. The search
    /// ends after `patience` objects in a row that miss the bar.
    pub(crate) fn search(&self, bar: f32, mut patience: usize) -> Result<Vec<Candidate>, Error> {
        let mut proposals = self.scan()?;
        proposals.sort_by(|a, b| a.energy.total_cmp(&b.energy));
        let (mut found, mut best_evidence, mut misses) = (Vec::new(), f32::NEG_INFINITY, 0);
        while let Some(leader) = proposals.first().map(|proposal| proposal.bounds)
            && misses < patience
        {
            let is_rival = |index: usize, other: &Placement| index == 0 || other.bounds.iou(&leader) > SAME_OBJECT;
            let mut index = 0..;
            let readings: Vec<_> =
                proposals.extract_if(.., |other| is_rival(index.next().unwrap_or(1), other)).collect();
            let candidate = self.examine(&readings, (best_evidence - BELOW_BEST).min(bar))?;
            let evidence = candidate.as_ref().map_or(f32::NEG_INFINITY, |candidate| candidate.evidence);
            (best_evidence, misses) = (best_evidence.max(evidence), if evidence >= bar { 0 } else { misses + 1 });
            if let Some(sure) = candidate.as_ref().filter(|_| evidence >= bar) {
                proposals.retain(|proposal| !sure.covers(proposal));
                if self.hierarchy.form == Form::Outline && !self.exact {
                    patience = patience.min(PATIENCE_AFTER_FIND);
                }
            }
            found.extend(candidate);
        }
        let mut kept = suppress(found, usize::MAX, Candidate::handicap, Candidate::clashes_with);
        kept.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
        Ok(kept)
    }

    /// The best parse of one object. Unless its first reading reaches `promising`, the others are not worth the time.
    fn examine(&self, readings: &[Placement], promising: f32) -> Result<Option<Candidate>, Error> {
        let Some(first) = self.refine(&readings[0], &readings[0].pose)? else { return Ok(None) };
        let first = self.verify(first);
        if first.evidence < promising {
            return Ok(Some(first));
        }
        let mut rivals = vec![first.placement.clone()];
        let count = if self.hierarchy.form == Form::Outline { READINGS } else { TRAINED_READINGS };
        for reading in readings.iter().take(count).skip(1) {
            rivals.extend(self.refine(reading, &reading.pose)?);
        }
        rivals.sort_by(|a, b| a.energy.total_cmp(&b.energy));
        let climbed = self.climb(rivals[0].clone())?;
        let second = (climbed.energy < first.placement.energy).then(|| self.verify(climbed));
        let best = second.filter(|second| second.evidence > first.evidence).unwrap_or(first);
        rivals.retain(|rival| rival.energy != best.placement.energy);
        Ok(Some(Candidate { rivals, ..best }))
    }
}
