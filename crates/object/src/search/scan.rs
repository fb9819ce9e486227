//! The bottom-up pass: a sliding-window search for the whole object at one size and turn.
//!
//! As in a DPM, the templates are correlated with the features, and springs are solved by distance transforms. It is a
//! cascade. Halved templates on a sparse grid see every place; those that survive non-maximum suppression are parsed
//! again on a grid twice as fine, and the best of these are the proposals.
//!
//! | Form | Sparse grid | Finer grid |
//! |---|---|---|
//! | Jointed | All parts, on every second cell | All parts, on every cell |
//! | The others | The large parts, on every fourth cell | The large parts, on every second cell |
//!
//! Small views of outlines, and models with pretrained terminals, go straight to the finer grid.

use aog_detect::View;
use aog_rcm::grid::{self, Window};
use aog_rcm::suppress;
use aog_vision::{Pose, Rect};

use super::{Field, Placement, Searcher};
use crate::Error;
use crate::features::{CELL, CellGrid, Features, Maps, image_area};
use crate::level::OBJECT_SIZE;
use crate::model::Form;

/// Model pixels between two proposals of one view.
const SEPARATION: f32 = 20.0;
const LEAST_PROPOSALS: usize = 2;
/// A view of so few cells costs little on the finer grid, where an outline's best place is not missed.
const SMALL_VIEW: usize = 4000;

impl Searcher<'_> {
    /// The cells around a tile that the objects in it may reach, from a pose at the tile's corner or turned about it.
    pub(super) fn grid_around(&self, tile: &View, pose: &Pose) -> CellGrid {
        /// An object reaches this share of its usual length from its middle.
        const REACH: f32 = 0.625;
        /// Parts near the image's border may lie this many model pixels beyond it.
        const OVERHANG: f32 = 12.0;

        let own = tile
            .bounds()
            .grown(REACH * self.length)
            .intersection(&image_area(self.pyramid, &tile.pose).grown(OVERHANG));
        let corners = own.corners().map(|corner| pose.to_model(tile.pose.to_image(corner)));
        CellGrid::covering(pose, &if *pose == tile.pose { own } else { Rect::around(corners) })
    }

    /// The cells from one place of the finer grid to the next.
    pub(super) fn scan_step(&self) -> usize {
        if self.exact || self.hierarchy.form == Form::Jointed { 1 } else { 2 }
    }

    /// The best well-separated parses around a tile, mirrored or not.
    pub(crate) fn scan(&self, tile: &View, facings: impl Iterator<Item = bool>) -> Result<Vec<Placement>, Error> {
        let view = self.grid_around(tile, &tile.pose);
        let step = self.scan_step();
        let features = Features::new(view.cells(self.pyramid, &self.hierarchy.extractor), step);
        let figure = self.figure_features(&view, step);
        // Terminals are too sharp for the sparse grid, and their network takes most of the time anyway.
        let is_small = self.hierarchy.form == Form::Outline && view.columns * view.rows <= SMALL_VIEW;
        let sparse = (!self.exact && self.reading.is_none() && !is_small).then(|| features.halved());
        let keep = proposals_of(&view);
        let mut found = Vec::new();
        for mirrored in facings {
            let (maps, pose) = (features.maps(mirrored), view.pose_on_grid(step, mirrored));
            if let Some(sparse) = &sparse {
                let sparse_maps = sparse.maps(mirrored);
                let field = Field::dense(self.hierarchy, self.weights, &sparse_maps);
                let survivors = best_places(&field, view.pose_on_grid(2 * step, mirrored), keep, true)?;
                found.extend(self.best_around(&survivors, &maps, pose, keep)?);
                continue;
            }
            let figure = figure.as_ref().map(|figure| figure.maps(mirrored));
            let mut field = Field::dense(self.hierarchy, self.weights, &maps);
            field.figure = figure.as_ref();
            field.reading = self.reading.map(|reading| (reading, pose));
            found.extend(best_places(&field, pose, keep, false)?);
        }
        Ok(found)
    }

    /// The best well-separated parses near those of the sparse grid.
    fn best_around(
        &self,
        survivors: &[Placement],
        maps: &Maps,
        pose: Pose,
        keep: usize,
    ) -> Result<Vec<Placement>, Error> {
        /// The places where a part is looked for. Eight columns are one vector.
        const COLUMNS: usize = 8;
        const ROWS: usize = 6;

        let mut found = Vec::new();
        for survivor in survivors {
            let window = |part: usize| {
                let at = pose.to_model(survivor.in_image(part)) * (CELL * maps.step as f32).recip();
                let first = |at: f32, count: usize| (at - count as f32 / 2.0 + 0.25).round() as i32;
                Window::new(first(at.x, COLUMNS), first(at.y, ROWS), COLUMNS, ROWS)
            };
            let field = Field::new(self.hierarchy, self.weights, maps, window);
            found.extend(
                grid::solve(&field)?.best(field.topology.root).map(|parse| Placement::new(&field, pose, &parse)),
            );
        }
        let root = |placement: &Placement| placement.parts[self.hierarchy.root()].position;
        Ok(suppress(found, keep, |it| it.energy.into(), |a, b| (root(a) - root(b)).length() < SEPARATION))
    }
}

/// The number of proposals that are kept of a view.
pub(super) fn proposals_of(view: &CellGrid) -> usize {
    /// For each time that it could hold the object side by side.
    const PER_AREA: f32 = 0.5;

    LEAST_PROPOSALS + (PER_AREA * (view.columns * view.rows) as f32 * (CELL / OBJECT_SIZE).powi(2)) as usize
}

/// The parses at the best local minima of a field whose view has this pose. If `sparing`, most of that number are kept only
/// if they rival the best, as in a crowd of objects.
fn best_places(field: &Field, pose: Pose, keep: usize, sparing: bool) -> Result<Vec<Placement>, Error> {
    /// A rival lies within this share of the way from the best minimum to the worst.
    const RIVAL: f32 = 0.2;

    let solution = grid::solve(field)?;
    let root = field.topology.root;
    let too_close = |a: &(_, f32), b: &(_, f32)| (field.position(a.0) - field.position(b.0)).length() < SEPARATION;
    let minima = solution.minima(root);
    let rivalling = minima.first().zip(minima.last()).map_or(0.0, |(best, worst)| best.1 + RIVAL * (worst.1 - best.1));
    let mut places = suppress(minima, keep, |place| place.1.into(), too_close);
    if sparing {
        let rivals = places.partition_point(|place| place.1 <= rivalling);
        places.truncate(rivals.max(LEAST_PROPOSALS + (keep - LEAST_PROPOSALS) / 3));
    }
    let parses = places.into_iter().filter_map(|(cell, _)| solution.parse(root, cell));
    Ok(parses.map(|parse| Placement::new(field, pose, &parse)).collect())
}
