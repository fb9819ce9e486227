//! Finding one class in one image: a coarse bottom-up scan, then top-down refinement of what survives.

mod field;
mod gradients;
mod placement;
mod reading;
mod refine;
mod scan;
mod surface;
mod verify;

use aog_detect::Range;
use aog_vision::Pyramid;

pub(crate) use field::Field;
pub(crate) use placement::{Placed, Placement};
pub(crate) use reading::Reading;
pub(crate) use refine::{ANGLE_STEP, CONTEXT, SCALE_STEP, window_around};

use crate::Error;
use crate::features::Figure;
use crate::model::{Form, Hierarchy, Verifier};

/// Readings of a promising object that are refined. The coarse pass often ranks the right size or facing second.
const READINGS: usize = 5;
/// It does so less often with templates that were trained against clutter.
const TRAINED_READINGS: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct Searcher<'a> {
    pub(crate) hierarchy: &'a Hierarchy,
    pub(crate) weights: &'a [f64],
    /// For an outline.
    pub(crate) verifier: Option<&'a Verifier>,
    pub(crate) pyramid: &'a Pyramid<'a>,
    /// The usual length of the object, in model pixels.
    pub(crate) length: f32,
    pub(crate) exact: bool,
    /// The colours of the one object that is being refined, once they are known.
    pub(crate) figure: Option<&'a Figure>,
}

impl Searcher<'_> {
    /// The best parse of one object, from proposals for it. Unless the first reaches the evidence `promising`, the
    /// others are not worth the time.
    pub(crate) fn examine(
        &self,
        readings: &[Placement],
        limits: &Range,
        promising: f32,
    ) -> Result<Option<Reading>, Error> {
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
        let climbed = self.climb(rivals[0].clone(), limits)?;
        let second = (climbed.energy < first.placement.energy).then(|| self.verify(climbed));
        let best = second.filter(|second| second.evidence > first.evidence).unwrap_or(first);
        rivals.retain(|rival| rival.energy != best.placement.energy);
        Ok(Some(Reading { rivals, ..best }))
    }
}
