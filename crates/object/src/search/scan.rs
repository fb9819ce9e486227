//! The bottom-up pass: a sliding-window search for the whole object at one size and turn.
//!
//! As in a DPM, the templates are correlated with the features, and springs are solved by distance transforms. Only the
//! large parts take part, on every second cell. The local minima that survive non-maximum suppression are proposals.

use aog_rcm::grid;
use aog_rcm::suppress;

use super::{Field, Placement, Searcher};
use crate::Error;
use crate::features::{CELL, CellGrid, image_area};
use crate::level::OBJECT_SIZE;
use crate::model::Form;

/// Parts near the image's border may lie this many model pixels beyond it.
const OVERHANG: f32 = 12.0;

impl Searcher<'_> {
    /// The best well-separated parses around a tile, mirrored or not. Unless the search is exact, they come from the
    /// larger parts alone, on every second cell.
    pub(crate) fn scan(
        &self,
        tile: &aog_detect::View,
        facings: impl Iterator<Item = bool>,
    ) -> Result<Vec<Placement>, Error> {
        /// An object reaches this share of its usual length from its middle.
        const REACH: f32 = 0.625;
        /// Proposals kept from a tile, for each time that it could hold the object side by side.
        const PROPOSALS_PER_AREA: f32 = 1.0;
        const LEAST_PROPOSALS: usize = 2;
        /// Model pixels between two proposals of one view.
        const SEPARATION: f32 = 20.0;

        let image = image_area(self.pyramid, &tile.pose).grown(OVERHANG);
        let view = CellGrid::covering(&tile.pose, &tile.bounds().grown(REACH * self.length).intersection(&image));
        let features = view.features(self.pyramid, &self.hierarchy.extractor);
        let figure = self.figure_features(&view);
        let room = (view.columns * view.rows) as f32 * (CELL / OBJECT_SIZE).powi(2);
        let keep = LEAST_PROPOSALS + (PROPOSALS_PER_AREA * room / 2.0) as usize;
        let mut found = Vec::new();
        for mirrored in facings {
            let maps = features.maps(if self.exact || self.hierarchy.form == Form::Jointed { 1 } else { 2 }, mirrored);
            let pose = if mirrored { view.mirrored().pose } else { view.pose };
            let figure = figure.as_ref().map(|figure| figure.maps(maps.step, mirrored));
            let mut field = Field::dense(self.hierarchy, self.weights, &maps);
            field.figure = figure.as_ref();
            field.reading = self.reading.map(|reading| (reading, pose));
            let solution = grid::solve(&field)?;
            let root = field.topology.root;
            let too_close =
                |a: &(_, f32), b: &(_, f32)| (field.position(a.0) - field.position(b.0)).length() < SEPARATION;
            let proposals = suppress(solution.minima(root), keep, |proposal| proposal.1.into(), too_close);
            let parses = proposals.into_iter().filter_map(|(cell, _)| solution.parse(root, cell));
            found.extend(parses.map(|parse| Placement::new(&field, pose, &parse)));
        }
        Ok(found)
    }
}
