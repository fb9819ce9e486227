//! The shading that the photos of an aspect have in common.

use aog_vision::{Point, Rect};

use super::class::Trial;
use crate::matching::{Shading, dot};
use crate::model::{cells_in, plus};

/// A slope is taken over so many cells each way, which must all be the object's.
const RIM: f32 = 1.5;

/// Also charges each held-out fit for its mismatch with the shading of the others.
pub(super) fn learn(bounds: Rect, trials: &mut [Trial]) -> Shading {
    let cells: Vec<_> = cells_in(bounds.grown(-RIM)).filter(|(x, y)| x % 2 == 0 && y % 2 == 0).collect();
    let pattern = |Trial { specimen, .. }: &Trial| {
        Some(specimen.field.slopes.as_ref()?.pattern(cells.iter().map(|&at| plus(specimen.anchor, at))))
    };
    let Some(patterns) = trials.iter().map(pattern).collect::<Option<Vec<_>>>() else { return Shading::default() };
    let slopes: Vec<_> = (0..cells.len()).map(|at| Point::mean(patterns.iter().map(|pattern| pattern[at]))).collect();
    let count = trials.len() as f32;
    let length = dot(&slopes, &slopes).sqrt();
    for (trial, own) in trials.iter_mut().zip(&patterns) {
        if let Some(quality) = &mut trial.held_out {
            let agreement = (count * dot(&slopes, own) - dot(own, own)) / (count - 1.0);
            *quality -= trial.specimen.field.weights.shading * (length - agreement);
        }
    }
    Shading { cells, slopes }
}
