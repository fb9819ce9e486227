//! Joint training for keypoints and boxes: a latent structured SVM over all templates, springs and priors at once.
//!
//! These labels say less than masks do, so every tap is trained. Unlike a DPM's, the learner starts from the closed form
//! and is regularised towards it, in whitened coordinates, which is why ten objects suffice.

mod calibration;
mod constraint;
mod curves;
mod energies;
mod negatives;
mod positive;
mod problem;
mod templates;
mod weighted;

use aog_structured::Schedule;
pub(super) use calibration::{POOR_SHARE, held_out_share};
pub(super) use constraint::{Constraint, TruePart, Truth};
use curves::Curves;
pub(super) use negatives::{NegativeImages, Negatives};
pub(super) use positive::{Positive, Visibility, Warp, warps};
use problem::{MARGIN, fit};
use templates::Templates;
pub(super) use weighted::WeightedHierarchy;

use super::progress::Stages;
use super::whitening::Whitening;
use crate::model::Hierarchy;
use crate::{Error, Kernel, Learner, TrainSettings};

/// The learner starts with the usual object, and the usual best parse of clutter, this many margins from zero.
const SPREAD: f32 = 1.5;

/// Trained templates take most of the time, and trained terminals do their job.
pub(super) fn trains_jointly(settings: &TrainSettings) -> bool {
    settings.features.is_none() || settings.learner.is_some() || settings.kernel != Kernel::Linear
}

/// How hard the learner works.
#[derive(Clone, Copy)]
pub(super) struct StepSettings {
    pub(super) passes: usize,
    /// By about how many margins one constraint may move the energies of its own parses.
    pub(super) step_size: f64,
}

impl WeightedHierarchy {
    /// The model after the learner has been through the constraints. Max-margin measures best. In closed form
    /// the templates stay as they are, and only a kernel's curves are learned.
    pub(super) fn trained(
        mut self,
        constraints: &[Constraint],
        StepSettings { passes, step_size }: StepSettings,
        whitening: &Whitening,
        settings: &TrainSettings,
        stages: &Stages,
    ) -> Result<Self, Error> {
        let object = self.usual_object(constraints)?;
        let clutter = self.usual_clutter(constraints)?;
        self.rescale([object, clutter], [-SPREAD * MARGIN, SPREAD * MARGIN]);
        // Whitened taps have a variance of up to one, so a parse's features have about this squared length.
        let taps = taps(&self.hierarchy, self.hierarchy.root());
        let learner = settings.learner.unwrap_or(Learner::MaxMargin);
        let step = step_size * f64::from(MARGIN) / taps as f64;
        let mut schedule = Schedule::new(passes, step);
        schedule.seed = settings.seed;
        let pieces = constraints.len() * (passes + usize::from(settings.kernel == Kernel::Rbf));
        let advance = || stages.advance(pieces);
        if learner != Learner::ClosedForm {
            self = fit(&Templates::new(&self, whitening), constraints, learner, schedule.clone(), &advance)?;
        }
        if settings.kernel == Kernel::Rbf {
            // The curves have no closed form here, so max-margin learns them in its place.
            let learner = if learner == Learner::ClosedForm { Learner::MaxMargin } else { learner };
            schedule.epochs = 1;
            self = fit(&Curves::new(self, constraints)?, constraints, learner, schedule, &advance)?;
        }
        Ok(self)
    }
}

/// The taps of the templates in a parse of a part's first type.
fn taps(hierarchy: &Hierarchy, part: usize) -> usize {
    let model = &hierarchy.parts[part];
    let below: usize = model.types[0].links.iter().map(|link| taps(hierarchy, link.child)).sum();
    below + model.appearance.as_ref().map_or(0, |_| model.level.taps())
}
