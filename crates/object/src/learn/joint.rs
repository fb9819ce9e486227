//! What keypoints and boxes share: all templates, springs and odds are trained at once, from their closed form.

mod course;
mod curves;
mod layout;
mod lesson;
mod negatives;
mod probes;
mod subject;
mod threshold;

pub(super) use aog_numeric::mean;
use aog_structured::Schedule;
use course::teach;
use curves::Curves;
use layout::Layout;
pub(super) use lesson::{Lesson, TruePart, Truth};
pub(super) use negatives::{Grounds, Negatives};
pub(super) use subject::{Shot, Sight, Subject, shots};
pub(super) use threshold::held_out_share;

use super::whitening::Whitening;
use crate::model::{Hierarchy, Term, starting_weights};
use crate::{Error, Kernel, Learner, TrainSettings};

/// Objects should have an energy this far below zero, and clutter this far above it.
const MARGIN: f32 = 4.0;
/// The learner starts with the usual object, and the usual best parse of clutter, this many margins from zero.
const SPREAD: f32 = 1.5;

/// How hard the learner works.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) passes: usize,
    /// By about how many margins one lesson may move the energies of its own parses.
    pub(super) boldness: f64,
}

/// A hierarchy with the weights of its terms.
#[derive(Clone)]
pub(super) struct Weighted {
    pub(super) hierarchy: Hierarchy,
    pub(super) weights: Vec<f64>,
}

impl Weighted {
    /// The closed form, with the given weight of a template at each level, and of stretch and surprise.
    pub(super) fn new(hierarchy: Hierarchy, appearance: [f64; 4], prior: f64) -> Self {
        let mut weights = starting_weights(&hierarchy.parts, false);
        for (part, model) in hierarchy.parts.iter().enumerate() {
            weights[Term::Appearance.index(part)] =
                model.looks.as_ref().map_or(0.0, |_| appearance[model.level as usize]);
            weights[Term::Stretch.index(part)] = prior;
            weights[Term::Surprise.index(part)] = prior;
        }
        Self { hierarchy, weights }
    }

    /// The model after the learner has been through the lessons. Max-margin measures best. In closed form
    /// the templates stay as they are, and only a kernel's curves are learned.
    pub(super) fn trained(
        mut self,
        lessons: &[Lesson],
        Effort { passes, boldness }: Effort,
        whitening: &Whitening,
        settings: &TrainSettings,
    ) -> Result<Self, Error> {
        let object = self.usual_object(lessons)?;
        let clutter = self.usual_clutter(lessons)?;
        self.rescale([object, clutter], [-SPREAD * MARGIN, SPREAD * MARGIN]);
        // Whitened taps have a variance of up to one, so a parse's features have about this squared length.
        let taps = taps(&self.hierarchy, self.hierarchy.root());
        let learner = settings.learner.unwrap_or(Learner::MaxMargin);
        let step = boldness * f64::from(MARGIN) / taps as f64;
        let mut schedule = Schedule::new(passes, step);
        schedule.seed = settings.seed;
        if learner != Learner::ClosedForm {
            self = teach(&Layout::new(&self, whitening), lessons, learner, schedule.clone())?;
        }
        if settings.kernel == Kernel::Rbf {
            // The curves have no closed form here, so max-margin learns them in its place.
            let learner = if learner == Learner::ClosedForm { Learner::MaxMargin } else { learner };
            schedule.epochs = 1;
            self = teach(&Curves::new(self, lessons)?, lessons, learner, schedule)?;
        }
        Ok(self)
    }
}

/// The taps of the templates in a parse of a part's first type.
fn taps(hierarchy: &Hierarchy, part: usize) -> usize {
    let model = &hierarchy.parts[part];
    let below: usize = model.types[0].links.iter().map(|link| taps(hierarchy, link.child)).sum();
    below + model.looks.as_ref().map_or(0, |_| model.level.taps())
}
