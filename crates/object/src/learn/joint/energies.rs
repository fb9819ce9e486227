//! The energies that a model gives its own objects, and clutter.

use aog_numeric::{mean, try_par_map};
use aog_vision::{Pose, Pyramid, Rect};

use super::{Constraint, Truth, Warp, WeightedHierarchy};
use crate::Error;
use crate::features::CellGrid;

/// Constraints that are tried to find a usual energy.
const PROBES: usize = 48;
/// Objects that are tried in each changed pose.
const CHANGED: usize = 12;

impl WeightedHierarchy {
    /// The energy of the best parse in each view.
    pub(in crate::learn) fn best_energies(&self, views: &[(&Pyramid, CellGrid)]) -> Result<Vec<f32>, Error> {
        let energy = |(pyramid, view): &(&Pyramid, CellGrid)| {
            Ok(self.best_parse(&self.maps(pyramid, view))?.map(|(_, parse)| parse.energy as f32))
        };
        try_par_map(views, energy).map(|energies| energies.into_iter().flatten().collect())
    }

    /// The mean energy of the objects in the constraints.
    pub(super) fn usual_object(&self, constraints: &[Constraint]) -> Result<f32, Error> {
        let present = constraints.iter().filter_map(|constraint| match constraint {
            Constraint::Positive(pyramid, truths) => Some((*pyramid, &truths[0])),
            _ => None,
        });
        let present: Vec<(&Pyramid, &Truth)> = present.collect();
        let energy = |(pyramid, truth): &(&Pyramid, &Truth)| {
            Ok(self.true_parse(&self.maps(pyramid, &truth.view), truth)?.map(|(_, parse)| parse.energy as f32))
        };
        let some = present.iter().step_by(present.len().div_ceil(PROBES).max(1));
        try_par_map(some, energy).map(|energies| mean(energies.into_iter().flatten()))
    }

    /// The mean energy of the best parse in the constraints' views without objects.
    pub(super) fn usual_clutter(&self, constraints: &[Constraint]) -> Result<f32, Error> {
        let absent = constraints.iter().filter_map(|constraint| match constraint {
            Constraint::Negative(pyramid, view) => Some((*pyramid, *view)),
            _ => None,
        });
        self.best_energies(&absent.take(PROBES).collect::<Vec<_>>()).map(mean)
    }

    /// For each turn and mirroring of the photos, how much the objects still look like themselves: 1 if fully, and 0 if
    /// no more than `clutter` does.
    pub(super) fn resemblances(
        &self,
        warps: &[Warp],
        clutter: &[(&Pyramid, CellGrid)],
        changes: &[(f32, bool)],
    ) -> Result<Vec<f32>, Error> {
        let energy = |&(turn, mirror): &(f32, bool)| {
            let views = warps.iter().step_by(warps.len().div_ceil(CHANGED)).map(|Warp { positive, view, .. }| {
                let angle = positive.pose.angle + turn;
                let mirrored = positive.pose.mirrored != mirror;
                let area = Rect::default().grown(view.size().0.max(view.size().1) as f32 / 2.0);
                (positive.pyramid, CellGrid::covering(&Pose { angle, mirrored, ..positive.pose }, &area))
            });
            self.best_energies(&views.collect::<Vec<_>>()).map(mean)
        };
        let own = energy(&(0.0, false))?;
        let clutter = mean(self.best_energies(clutter)?);
        changes.iter().map(|change| Ok((clutter - energy(change)?) / (clutter - own).max(1e-3))).collect()
    }
}
