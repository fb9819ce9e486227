//! The bottom-up pass: proposals for the whole object at every size, turn and facing.

use aog_rcm::grid;
use aog_rcm::suppress;
use aog_vision::{Pose, Rect};
use rayon::prelude::*;

use super::{Field, Placement, Searcher};
use crate::Error;
use crate::features::{View, image_area};
use crate::model::Form;

/// Parts near the image's border may lie this many model pixels beyond it.
const OVERHANG: f32 = 12.0;
/// Larger views are worked in tiles of about this many model pixels a side, which bounds the memory.
const TILE: f32 = 720.0;
/// Proposals kept from a tile, for each time that it could hold the object side by side.
const PROPOSALS_PER_AREA: f32 = 1.0;
const LEAST_PROPOSALS: usize = 2;
/// Sizes an octave. The large parts bear wider steps than the small ones, and refinement climbs from there.
const COARSE_STEPS: f32 = 3.0;
const EXACT_STEPS: f32 = 6.0;
/// Model pixels between two proposals of one view.
const SEPARATION: f32 = 20.0;

impl Searcher<'_> {
    /// The best well-separated parses of each view. Unless the search is exact, they come from the larger parts
    /// alone, on every second cell.
    pub(super) fn scan(&self) -> Result<Vec<Placement>, Error> {
        let scales = self.range.scale_steps(if self.exact { EXACT_STEPS } else { COARSE_STEPS });
        let angles = self.range.angle_steps();
        let poses =
            scales.iter().flat_map(|&scale| angles.iter().map(move |&angle| Pose { angle, ..Pose::scaled(scale) }));
        let views: Vec<View> = poses.flat_map(|pose| tiles(&self.area(&pose), &pose, self.length)).collect();
        let found: Result<Vec<_>, _> = views.par_iter().with_max_len(1).map(|view| self.scan_view(view)).collect();
        Ok(found?.into_iter().flatten().collect())
    }

    /// What is searched, in the frame of a pose.
    fn area(&self, pose: &Pose) -> Rect {
        let image = image_area(self.pyramid, pose).grown(OVERHANG);
        self.range
            .area
            .map_or(image, |area| image.intersection(&Rect::around(area.corners().map(|at| pose.to_model(at)))))
    }

    fn scan_view(&self, view: &View) -> Result<Vec<Placement>, Error> {
        let features = view.features(self.pyramid, &self.hierarchy.centre);
        let room = (view.columns * view.rows) as f32 * (crate::features::CELL / crate::model::OBJECT_SIZE).powi(2);
        let keep = LEAST_PROPOSALS + (PROPOSALS_PER_AREA * room / 2.0) as usize;
        let mut found = Vec::new();
        for mirrored in [false, true].into_iter().take(1 + usize::from(self.range.mirror)) {
            let maps = features.maps(if self.exact || self.hierarchy.form == Form::Jointed { 1 } else { 2 }, mirrored);
            let pose = if mirrored { view.mirrored().pose } else { view.pose };
            let field = Field::dense(self.hierarchy, self.weights, &maps);
            let (solution, root) = (grid::solve(&field)?, field.wiring.root);
            let too_close =
                |a: &(_, f32), b: &(_, f32)| (field.position(a.0) - field.position(b.0)).length() < SEPARATION;
            let proposals = suppress(solution.minima(root), keep, |proposal| proposal.1.into(), too_close);
            let parses = proposals.into_iter().filter_map(|(cell, _)| solution.parse(root, cell));
            found.extend(parses.map(|parse| Placement::new(&field, pose, &parse)));
        }
        Ok(found)
    }
}

/// Views that cover the image, and overlap by enough that every object of `length` pixels is whole in one.
fn tiles(area: &Rect, pose: &Pose, length: f32) -> Vec<View> {
    let overlap = 1.25 * length;
    let spans = |start: f32, extent: f32| {
        let count = ((extent - overlap) / (TILE - overlap).max(overlap)).ceil().max(1.0);
        let stride = (extent - overlap) / count;
        (0..count as usize).map(move |tile| (start + tile as f32 * stride, stride + overlap))
    };
    let tiles = spans(area.y, area.height).flat_map(|(y, height)| {
        spans(area.x, area.width).map(move |(x, width)| View::covering(pose, &Rect::new(x, y, width, height)))
    });
    tiles.collect()
}
