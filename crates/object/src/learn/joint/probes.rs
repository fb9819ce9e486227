//! The energies that a model gives its own objects, and clutter.

use aog_vision::{Pose, Pyramid, Rect};
use rayon::prelude::*;

use super::{Lesson, Shot, Truth, Weighted, mean};
use crate::Error;
use crate::features::View;

/// Lessons that are tried to find a usual energy.
const PROBES: usize = 48;
/// Objects that are tried in each changed pose.
const CHANGED: usize = 12;

impl Weighted {
    /// The energy of the best parse in each view.
    pub(super) fn best_energies(&self, views: &[(&Pyramid, View)]) -> Result<Vec<f32>, Error> {
        let energy = |(pyramid, view): &(&Pyramid, View)| {
            Ok(self.best_parse(&self.maps(pyramid, view))?.map(|(_, parse)| parse.energy as f32))
        };
        views.par_iter().map(energy).filter_map(Result::transpose).collect()
    }

    /// The mean energy of the objects in the lessons.
    pub(super) fn usual_object(&self, lessons: &[Lesson]) -> Result<f32, Error> {
        let present = lessons.iter().filter_map(|lesson| match lesson {
            Lesson::Present(pyramid, readings) => Some((*pyramid, &readings[0])),
            _ => None,
        });
        let present: Vec<(&Pyramid, &Truth)> = present.collect();
        let energy = |(pyramid, truth): &(&Pyramid, &Truth)| {
            Ok(self.true_parse(&self.maps(pyramid, &truth.view), truth)?.map(|(_, parse)| parse.energy as f32))
        };
        let some = present.par_iter().step_by(present.len().div_ceil(PROBES).max(1));
        Ok(mean(some.map(energy).filter_map(Result::transpose).collect::<Result<Vec<_>, Error>>()?))
    }

    /// The mean energy of the best parse in the lessons' views without objects.
    pub(super) fn usual_clutter(&self, lessons: &[Lesson]) -> Result<f32, Error> {
        let absent = lessons.iter().filter_map(|lesson| match lesson {
            Lesson::Absent(pyramid, view) => Some((*pyramid, *view)),
            _ => None,
        });
        self.best_energies(&absent.take(PROBES).collect::<Vec<_>>()).map(mean)
    }

    /// For each turn and mirroring of the photos, how much the objects still look like themselves: 1 if fully, and 0 if
    /// no more than `clutter` does.
    pub(super) fn resemblances(
        &self,
        shots: &[Shot],
        clutter: &[(&Pyramid, View)],
        changes: &[(f32, bool)],
    ) -> Result<Vec<f32>, Error> {
        let energy = |&(turn, mirror): &(f32, bool)| {
            let views = shots.iter().step_by(shots.len().div_ceil(CHANGED)).map(|Shot { subject, view, .. }| {
                let angle = subject.pose.angle + turn;
                let mirrored = subject.pose.mirrored != mirror;
                let area = Rect::default().grown(view.size().0.max(view.size().1) as f32 / 2.0);
                (subject.pyramid, View::covering(&Pose { angle, mirrored, ..subject.pose }, &area))
            });
            self.best_energies(&views.collect::<Vec<_>>()).map(mean)
        };
        let own = energy(&(0.0, false))?;
        let clutter = mean(self.best_energies(clutter)?);
        changes.iter().map(|change| Ok((clutter - energy(change)?) / (clutter - own).max(1e-3))).collect()
    }
}
