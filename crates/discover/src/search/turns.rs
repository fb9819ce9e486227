//! Sightings: a template's fits at each turn, on edgelets that are measured upright once, and steered.

use aog_detect::{Sighting, View};

use super::candidates::Searcher;
use crate::error::Error;
use crate::features::edgelet_map::EdgeletMap;

impl Searcher<'_> {
    /// Their strength is their score.
    pub(super) fn sight_turns(&self, tile: &View, angles: &[f32]) -> Result<Vec<Sighting>, Error> {
        let mut sightings = Vec::new();
        for edgelet_map in EdgeletMap::steered(self.pyramid, tile, angles, &self.model.whitening) {
            for target in &tile.targets {
                let Some(template) = &self.model.aspects[target.class].template else { continue };
                let fits = template.scan(edgelet_map.facing(target.mirrored), true, Self::fits_of(tile))?;
                let own = fits.into_iter().filter(|fit| tile.bounds().holds(tile.pose.to_model(fit.pose.origin)));
                sightings.extend(own.map(|fit| Sighting { pose: fit.pose, strength: fit.score }));
            }
        }
        Ok(sightings)
    }
}
