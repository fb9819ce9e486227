//! What keypoints and boxes share: all templates, springs and odds are trained at once, from their closed form.

mod course;
mod curves;
mod layout;
mod lesson;
mod negatives;
mod subject;
mod threshold;

use aog_vision::{Pose, Pyramid};
use rayon::prelude::*;

use course::{Schedule, teach};
use curves::Curves;
use layout::Layout;

pub(super) use lesson::{Lesson, TruePart, Truth};
pub(super) use negatives::Grounds;
pub(super) use subject::{Shot, Sight, Subject};

use super::whitening::Whitening;
use crate::features::View;
use crate::model::{Hierarchy, Term, starting_weights};
use crate::{Error, Kernel, Learner, TrainSettings, tune};

/// Objects should have an energy this far below zero, and clutter this far above it.
pub(super) const MARGIN: f32 = 4.0;
/// Lessons that are tried to find the usual energy of objects, and of clutter.
const PROBES: usize = 48;

/// A hierarchy with the weights of its terms.
#[derive(Clone)]
pub(super) struct Weighted {
    pub(super) hierarchy: Hierarchy,
    pub(super) weights: Vec<f64>,
}

/// How hard the learner works.
pub(super) struct Effort {
    pub(super) passes: usize,
    /// By about how many margins one lesson may move the energies of its own parses.
    pub(super) boldness: f64,
}

impl Weighted {
    /// The closed form, with the given weight of a template at each level.
    pub(super) fn new(hierarchy: Hierarchy, appearance: [f32; 4], prior: f32) -> Self {
        let mut weights = starting_weights(&hierarchy.parts, false);
        for (part, model) in hierarchy.parts.iter().enumerate() {
            weights[Term::Appearance.index(part)] =
                model.looks.as_ref().map_or(0.0, |_| appearance[model.level as usize].into());
            weights[Term::Stretch.index(part)] = prior.into();
            weights[Term::Surprise.index(part)] = prior.into();
        }
        Self { hierarchy, weights }
    }

    /// The energy of the best of an object's readings.
    pub(super) fn true_energy(&self, pyramid: &Pyramid, readings: &[Truth]) -> Result<Option<f32>, Error> {
        let energy = |truth: &Truth| {
            Ok(self.true_parse(&self.maps(pyramid, &truth.view), truth)?.map(|(_, parse)| parse.energy as f32))
        };
        let energies: Vec<Option<f32>> = readings.iter().map(energy).collect::<Result<_, Error>>()?;
        Ok(energies.into_iter().flatten().reduce(f32::min))
    }

    /// The energy of the best parse in each view.
    pub(super) fn best_energies(&self, views: &[(&Pyramid, View)]) -> Result<Vec<f32>, Error> {
        let energy = |(pyramid, view): &(&Pyramid, View)| {
            Ok(self.best_parse(&self.maps(pyramid, view))?.map(|(_, parse)| parse.energy as f32))
        };
        views.par_iter().map(energy).filter_map(Result::transpose).collect()
    }

    /// For each change of pose, how much the objects still look like themselves: 1 if fully, 0 if no more than clutter.
    pub(super) fn resemblances<const COUNT: usize>(
        &self,
        shots: &[Shot],
        clutter: &[(&Pyramid, View)],
        changes: [(f32, bool); COUNT],
    ) -> Result<[f32; COUNT], Error> {
        let energy = |(turn, mirror): (f32, bool)| {
            let views = shots.iter().step_by(shots.len().div_ceil(PROBES / 4)).map(|Shot { subject, view, .. }| {
                let pose = Pose {
                    angle: subject.pose.angle + turn,
                    mirrored: subject.pose.mirrored != mirror,
                    ..subject.pose
                };
                let reach = view.size().0.max(view.size().1) as f32 / 2.0;
                (subject.pyramid, View::covering(&pose, &aog_vision::Rect::default().grown(reach)))
            });
            self.best_energies(&views.collect::<Vec<_>>()).map(|energies| mean(&energies))
        };
        let (own, clutter) = (energy((0.0, false))?, mean(&self.best_energies(clutter)?));
        let mut resemblances = [0.0; COUNT];
        for (resemblance, change) in resemblances.iter_mut().zip(changes) {
            *resemblance = (clutter - energy(change)?) / (clutter - own).max(1e-3);
        }
        if tune("DEBUG", 0.0) > 0.0 {
            eprintln!("{changes:?} {resemblances:?}");
        }
        Ok(resemblances)
    }

    /// The turns of the photos at which the objects no longer look like themselves. A wheel has none.
    pub(super) fn foreign_turns(&self, shots: &[Shot], clutter: &[(&Pyramid, View)]) -> Result<Vec<f32>, Error> {
        const TURNS: [f32; 3] = [90.0, 180.0, -90.0];
        let resemblances = self.resemblances(shots, clutter, TURNS.map(|turn| (turn, false)))?;
        Ok(TURNS.into_iter().zip(resemblances).filter(|it| it.1 < tune("FOREIGN", 0.6)).map(|it| it.0).collect())
    }

    /// The mean energy of the objects in the lessons.
    fn usual_object(&self, lessons: &[Lesson]) -> Result<f32, Error> {
        let present = lessons.iter().filter_map(|lesson| match lesson {
            Lesson::Present(pyramid, readings) => Some((*pyramid, readings)),
            _ => None,
        });
        let present: Vec<_> = present.collect();
        let some = present.par_iter().step_by(present.len().div_ceil(PROBES).max(1));
        let energies =
            some.map(|(pyramid, readings)| self.true_energy(pyramid, readings)).filter_map(Result::transpose);
        Ok(mean(&energies.collect::<Result<Vec<_>, _>>()?))
    }

    /// Adds to the energy of every parse.
    fn shift(&mut self, energy: f32) {
        let weight = self.weights[Term::Surprise.index(self.hierarchy.root())] as f32;
        self.hierarchy.surprises.iter_mut().for_each(|surprise| *surprise += energy / weight);
    }

    /// Scales and shifts the energy until the usual object and the usual best parse of clutter lie `spread` margins
    /// either side of zero.
    fn standardised(mut self, lessons: &[Lesson], spread: f32) -> Result<Self, Error> {
        let absent = lessons.iter().filter_map(|lesson| match lesson {
            Lesson::Absent(pyramid, view) => Some((*pyramid, *view)),
            _ => None,
        });
        let clutter = mean(&self.best_energies(&absent.take(PROBES).collect::<Vec<_>>())?);
        let object = self.usual_object(lessons)?;
        self.shift(-(object + clutter) / 2.0);
        let factor = 2.0 * spread * MARGIN / (clutter - object).max(0.1 * object.abs()).max(1.0);
        self.weights.iter_mut().for_each(|weight| *weight *= f64::from(factor));
        Ok(self)
    }

    /// The model after the learner has been through the lessons.
    pub(super) fn trained(
        self,
        lessons: &[Lesson],
        whitening: &Whitening,
        effort: &Effort,
        settings: &TrainSettings,
    ) -> Result<Self, Error> {
        let mut model = self.standardised(lessons, tune("SPREAD", 1.5))?;
        let (learner, seed) = (settings.learner.unwrap_or(Learner::MaxMargin), settings.seed);
        // Whitened taps have a variance of up to one, so a parse's features have about this squared length.
        let taps = taps(&model.hierarchy, model.hierarchy.root());
        let step = effort.boldness * f64::from(MARGIN) / taps as f64;
        let schedule = Schedule { learner, passes: effort.passes, step, seed };
        if learner != Learner::ClosedForm {
            model = teach(&Layout::new(&model, whitening)?, lessons, &schedule)?;
        }
        if settings.kernel == Kernel::Rbf {
            model = teach(&Curves::new(model, lessons)?, lessons, &Schedule { passes: 1, ..schedule })?;
        }
        Ok(model)
    }
}

/// The taps of the templates in a parse of a part's first type.
fn taps(hierarchy: &Hierarchy, part: usize) -> usize {
    let model = &hierarchy.parts[part];
    let below: usize = model.types[0].links.iter().map(|link| taps(hierarchy, link.child)).sum();
    below + model.looks.as_ref().map_or(0, |_| model.level.taps())
}

pub(super) fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len().max(1) as f32
}
