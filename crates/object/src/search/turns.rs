//! Sightings without a compass: the sparse grid of a [`scan`](super::scan) at each turn, from the features of one upright
//! view, which are steered.

use aog_detect::{Sighting, View};
use aog_rcm::grid;
use aog_vision::{Point, Pose, hog};

use super::scan::proposals_of;
use super::{Field, Searcher};
use crate::Error;
use crate::features::{CELL, Features};

impl Searcher<'_> {
    /// The best places of a tile at each of these angles. Their strength is minus their energy.
    pub(super) fn sight_turns(&self, tile: &View, angles: &[f32]) -> Result<Vec<Sighting>, Error> {
        let upright = self.grid_around(tile, &tile.pose);
        let step = 2 * self.scan_step();
        let features = Features::new(upright.cells(self.pyramid, &self.hierarchy.extractor), step / 2);
        let mut sightings = Vec::new();
        for &angle in angles {
            aog_numeric::checkpoint();
            let view = self.grid_around(tile, &Pose { angle, ..tile.pose });
            let (rows, columns) = (view.rows.div_ceil(step), view.columns.div_ceil(step));
            let within = thinned(&view.pose, step).seen_from(&thinned(&upright.pose, step / 2));
            let features = Features::thinned(hog::steered(features.smoothed(), &within, columns, rows), step);
            for target in &tile.targets {
                let (maps, pose) = (features.maps(target.mirrored), view.pose_on_grid(step, target.mirrored));
                let field = Field::dense(self.hierarchy, self.weights, &maps);
                let minima = grid::solve(&field)?.minima(field.topology.root).into_iter();
                let seen = minima
                    .map(|(cell, energy)| Sighting { pose: pose.shifted(field.position(cell)), strength: -energy });
                let own = seen.filter(|it| {
                    tile.bounds().grown(CELL * step as f32 / 2.0).holds(tile.pose.to_model(it.pose.origin))
                });
                sightings.extend(own.take(proposals_of(&upright)));
            }
        }
        Ok(sightings)
    }
}

/// The frame whose pixels have their middles in those of every `step`-th cell of a view.
fn thinned(view: &Pose, step: usize) -> Pose {
    let corner = Point::new(CELL, CELL) * (0.5 * (1.0 - step as f32));
    Pose { scale: view.scale * CELL * step as f32, ..view.shifted(corner) }
}
