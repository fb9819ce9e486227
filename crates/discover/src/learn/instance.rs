//! An object in one photo: its pose, its score and the patch of edgelets that it shows.

use aog_vision::Pose;
use ndarray::Array3;

use super::training_set::Photo;
use crate::error::Error;
use crate::features::edgelet_map::{EdgeletMap, Facing, SIDE};
use crate::features::whitening::Whitening;
use crate::model::template::Template;
use crate::search::template::{Fit, patch};

/// A turn of fewer degrees is left to the springs.
pub(super) const UPRIGHT: f32 = 8.0;
/// What a turned pose pays. Chance is measured upright, and with a free angle more would fit.
const TURN_PRICE: f32 = 1.0;
/// The object as one image shows it.
#[derive(Debug, Clone)]
pub(crate) struct Instance {
    pub(crate) pose: Pose,
    /// How well the template of the other images fits.
    pub(crate) score: f32,
    /// Its share in the template, from 0 to 1.
    pub(crate) weight: f32,
    /// What its springs took from that score.
    pub(super) stretch: f32,
    pub(super) patch: Array3<f32>,
}

impl Instance {
    pub(crate) fn merit(&self) -> f32 {
        self.score - TURN_PRICE * f32::from(self.pose.angle.abs() >= UPRIGHT)
    }

    /// What a photo shows at a pose.
    pub(crate) fn at(photo: &Photo, whitening: &Whitening, pose: Pose) -> Self {
        let edgelet_map = EdgeletMap::around(&photo.pyramid, &pose, [SIDE / 2; 2], whitening);
        Self { pose, score: 0.0, weight: 1.0, stretch: 0.0, patch: patch(edgelet_map.facing(false), &pose, &[]) }
    }

    pub(super) fn of(template: &Template, fit: &Fit, photo: &Photo, whitening: &Whitening) -> Self {
        let edgelet_map = EdgeletMap::around(&photo.pyramid, &fit.pose, [SIDE / 2; 2], whitening);
        Self::on(template, fit, edgelet_map.facing(false))
    }

    fn on(template: &Template, fit: &Fit, facing: Facing) -> Self {
        let stretch = fit.tiles.iter().map(|tile| tile.1).sum::<f32>() - fit.score;
        Self { pose: fit.pose, score: fit.score, weight: 1.0, stretch, patch: template.patch(facing, fit) }
    }
}

/// What a mirrored pose pays in learning. Without it, heads and tails of the same shape get mixed.
const MIRROR_PRICE: f32 = 1.0;
/// The best upright fit on any of some edgelet maps.
pub(crate) fn best_instance(
    template: &Template,
    edgelet_maps: &[EdgeletMap],
    deformable: bool,
    mirror: bool,
) -> Result<Option<Instance>, Error> {
    let mut fits = Vec::new();
    for edgelet_map in edgelet_maps {
        for facing in
            [false, true].into_iter().take(1 + usize::from(mirror)).map(|mirrored| edgelet_map.facing(mirrored))
        {
            fits.extend(template.scan(facing, deformable, 1)?.into_iter().map(|fit| (fit, facing)));
        }
    }
    let merit = |fit: &Fit| fit.score - MIRROR_PRICE * f32::from(fit.pose.mirrored);
    let best = fits.into_iter().max_by(|a, b| merit(&a.0).total_cmp(&merit(&b.0)));
    Ok(best.map(|(fit, facing)| Instance::on(template, &fit, facing)))
}
