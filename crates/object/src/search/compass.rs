//! Sightings: the places and headings at which the [`Compass`] responds more than next to them.

use aog_detect::{Sighting, View};
use aog_vision::conventions::wrapped;
use aog_vision::{Point, Pose, Pyramid, Rect};
use ndarray::{ArrayView2, s};

use crate::features::{CELL, CellGrid, Features, image_area};
use crate::model::Compass;

impl Compass {
    /// Those whose middle lies in the tile.
    pub(super) fn sight(&self, pyramid: &Pyramid, tile: &View) -> Vec<Sighting> {
        /// No object responds with less.
        const FAINTEST: f32 = 0.15;

        let pose = Pose { scale: tile.pose.scale * self.coarseness, ..tile.pose };
        let own = tile.bounds().stretched(self.coarseness.recip(), self.coarseness.recip());
        let context = (Self::LEVEL.side() * Self::LEVEL.spacing()) as f32 * CELL / 2.0;
        let view = CellGrid::covering(&pose, &own.grown(context).intersection(&image_area(pyramid, &pose)));
        let features = Features::new(view.cells(pyramid, &self.extractor), 1);
        let mut sightings = Vec::new();
        for target in &tile.targets {
            let frame = if target.mirrored { view.mirrored().pose } else { view.pose };
            let maps = features.maps(target.mirrored);
            let respond =
                |(map, spacing)| self.appearance.bank.respond(map, spacing, (0, 0), (maps.rows, maps.columns));
            let Some(responses) = maps.for_level(Self::LEVEL).and_then(respond) else { continue };
            for (heading, plane) in responses.outer_iter().enumerate() {
                let angle = wrapped(360.0 * heading as f32 / responses.dim().0 as f32);
                let peaks = plane.indexed_iter().filter(|&(at, &strength)| strength > FAINTEST && is_peak(plane, at));
                sightings.extend(peaks.map(|((row, column), &strength)| {
                    let origin = Point::new(column as f32 + 0.5, row as f32 + 0.5) * CELL;
                    let within = Pose { origin, angle, ..Pose::scaled(self.coarseness.recip()) };
                    Sighting { pose: frame.compose(&within), strength }
                }));
            }
        }
        sightings.retain(|it| Rect::around([pose.to_model(it.pose.origin)]).grown(1.0).iou(&own) > 0.0);
        sightings
    }
}

fn is_peak(plane: ArrayView2<f32>, (row, column): (usize, usize)) -> bool {
    let around = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
    let neighbours = plane.slice(s![around(row, plane.nrows()), around(column, plane.ncols())]);
    neighbours.iter().all(|&other| other <= plane[[row, column]])
}
