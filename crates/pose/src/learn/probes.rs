//! The probes of a template: its edges again, at each resolution down to the example's own pixels.

use aog_numeric::sort_by_number;
use aog_vision::{Point, Pose, Rect};

use super::edgels::{Edgel, maxima, thinned};
use super::patch::Patch;
use crate::features::gradients::Gradients;

use crate::features::placed::Placed;
use crate::model::edge::{Mark, PROBE_STEPS, Probe, Probes};
use crate::model::layout::Layout;
use crate::search::polish::{dot, levels_across};

/// From coarse to fine.
pub(super) fn learn(patch: &Patch, origin: Point, cell: f32, layout: &Layout) -> Vec<Probes> {
    /// More would add time, and little accuracy: at the finest level, and at those that lead to it.
    const MOST_FINEST: usize = 1200;
    const MOST: usize = 300;
    /// Of the greatest contrast. Fainter edges tell little, and bring in the example's own noise.
    const FAINTEST: f32 = 0.12;

    let level = |power: i32| {
        let spacing = 2f32.powi(power);
        let area = layout.extent.grown(2.0 * cell);
        let area = Rect { x: (area.x + origin.x).floor(), y: (area.y + origin.y).floor(), ..area };
        let mut edgels = maxima(&Gradients::over(&patch.greys, area, spacing));
        edgels.retain(|edgel| layout.nearest(edgel.mark.at - origin).is_some());
        sort_by_number(&mut edgels, |edgel| -edgel.contrast);
        let most = if power == 0 { MOST_FINEST } else { MOST };
        let least = edgels.first().map_or(0.0, |edgel| FAINTEST * edgel.contrast);
        edgels.truncate(edgels.partition_point(|edgel| edgel.contrast >= least).min(8 * most));
        let edgels = thinned(&edgels, |edgel| edgel.mark, 0.5 * spacing, most);
        let probes = edgels.into_iter().filter_map(|edgel| probe(patch, edgel, origin, spacing)).collect();
        Probes { spacing, probes }
    };
    (0..=(cell.log2() as i32).max(1)).rev().map(level).collect()
}

fn probe(patch: &Patch, Edgel { mark, .. }: Edgel, origin: Point, spacing: f32) -> Option<Probe> {
    /// Of an edge that the border of a crop made. The true one may lie half a pixel from it.
    const MADE_UP: f32 = 0.02;

    let wide = levels_across::<{ PROBE_STEPS + 2 }>(
        patch.greys.level(spacing),
        &Placed::new(&Pose::scaled(1.0)),
        mark,
        spacing,
    )?;
    let centred =
        |values: [f32; PROBE_STEPS]| values.map(|value| value - values.iter().sum::<f32>() / PROBE_STEPS as f32);
    let levels = centred(std::array::from_fn(|step| wide[step + 1]));
    let slopes = centred(std::array::from_fn(|step| 0.5 * (wide[step + 2] - wide[step])));
    let shared = dot(&slopes, &levels) / dot(&levels, &levels);
    let slopes = std::array::from_fn(|step| slopes[step] - shared * levels[step]);
    let trust = if patch.image.grown(-1.5 * spacing).holds(mark.at) { 1.0 } else { MADE_UP };
    (dot(&slopes, &slopes) > 0.1).then_some(Probe {
        mark: Mark { at: mark.at - origin, ..mark },
        trust,
        levels,
        slopes,
    })
}
