//! The OR branches: each part's samples, clustered by the shape of the mask around it and the places of its points.

use aog_numeric::kmeans;
use aog_vision::Point;
use ndarray::Array2;

use crate::learn::node::Node;
use crate::learn::sample::Sample;
use crate::level::Level;

/// Probes of the mask along each side of a part's surroundings.
const PROBES: usize = 12;

/// The type of one part in each sample.
pub(super) fn assign_types(nodes: &[Node], part: usize, samples: &[Sample], seed: u64) -> Vec<Option<usize>> {
    /// A point that is off by this many pixels counts as much as one wrong probe.
    const OFFSET_UNIT: f32 = 4.0;
    const STARTS: usize = 6;
    const TYPES: usize = 6;
    /// The poses of the whole are the combinations of its groups' types, which needs far fewer examples than listing
    /// them.
    const ROOT_TYPES: usize = 1;

    let node = &nodes[part];
    let radius = [12.0, 20.0, 32.0, 72.0][node.level as usize];
    let mut rows = Array2::zeros((samples.len(), PROBES * PROBES + 2 * node.points.len()));
    for (mut row, sample) in rows.outer_iter_mut().zip(samples) {
        let middle = sample.positions[part];
        let step = |probe: usize| radius * ((2 * probe + 1) as f32 / PROBES as f32 - 1.0);
        let probes = (0..PROBES * PROBES).map(|probe| middle + Point::new(step(probe % PROBES), step(probe / PROBES)));
        let offsets = node.points.iter().map(|&point| (sample.positions[point] - middle) * OFFSET_UNIT.recip());
        let values = probes.map(|at| sample.coverage_at(at)).chain(offsets.flat_map(|offset| [offset.x, offset.y]));
        row.iter_mut().zip(values).for_each(|(entry, value)| *entry = value);
    }
    let count = if node.level == Level::Whole { ROOT_TYPES } else { TYPES };
    kmeans(rows.view(), count, STARTS, seed).into_iter().map(Some).collect()
}
