//! The shading that the photos of an aspect have in common.

use aog_vision::{Point, Rect};

use super::sample::SampleFit;
use crate::features::cells::{cells_in, plus};
use crate::features::slopes::dot;
use crate::model::shading::Shading;

/// A slope is taken over so many cells each way, which must all be the object's.
const RIM: f32 = 1.5;

/// Also charges each held-out fit for its mismatch with the shading of the others.
pub(super) fn learn(bounds: Rect, sample_fits: &mut [SampleFit]) -> Shading {
    let cells: Vec<_> = cells_in(bounds.grown(-RIM)).filter(|(x, y)| x % 2 == 0 && y % 2 == 0).collect();
    let pattern = |SampleFit { sample, .. }: &SampleFit| {
        Some(sample.responses.slopes.as_ref()?.pattern(cells.iter().map(|&at| plus(sample.anchor, at))))
    };
    let Some(patterns) = sample_fits.iter().map(pattern).collect::<Option<Vec<_>>>() else { return Shading::default() };
    let slopes: Vec<_> = (0..cells.len()).map(|at| Point::mean(patterns.iter().map(|pattern| pattern[at]))).collect();
    let count = sample_fits.len() as f32;
    let length = dot(&slopes, &slopes).sqrt();
    for (sample_fit, own) in sample_fits.iter_mut().zip(&patterns) {
        if let Some(quality) = &mut sample_fit.held_out {
            let agreement = (count * dot(&slopes, own) - dot(own, own)) / (count - 1.0);
            *quality -= sample_fit.sample.responses.weights.shading * (length - agreement);
        }
    }
    Shading { cells, slopes }
}
