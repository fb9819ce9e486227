//! Cues of occlusion: a patch that is an outlier within the object, however well it lies within its outline.

use aog_vision::figure::maths::ln;
use ndarray::{Array2, Axis};

use super::canvas::Canvas;
use super::edge_aware::{Edges, smooth_along};

pub(super) const CUES: usize = 4;
/// Pixels over which a patch is averaged.
const PATCH: [f32; 2] = [5.0, 5.0];

pub(super) struct Occlusion {
    /// How odd each pixel's surroundings are for the object: in lightness, hue and roughness, and in all of them as far
    /// as the next edges.
    pub(super) cues: [Array2<f32>; CUES],
    /// How odd both its own hue and that of its surroundings are.
    pub(super) odd_hue: Array2<f32>,
}

pub(super) fn occlusion(canvas: &Canvas, roughness: &Array2<f32>, edges: &Edges) -> Occlusion {
    let inside = canvas.prior.mapv(|share| share.powi(4));
    // Squared deviations in units of the usual one. Outliers get less weight in a second round, or a large cover would
    // pass for usual.
    let oddness = |plane: Array2<f32>, noise: f32| {
        let measure = |weights: &Array2<f32>| {
            let total = weights.sum() + 1e-3;
            let middle = (&plane * weights).sum() / total;
            let squares = plane.mapv(|value| (value - middle).powi(2));
            let usual = (&squares * weights).sum() / total + noise * noise;
            squares / usual
        };
        measure(&(&inside / &(measure(&inside) + 0.5).mapv_into(|square| square * square)))
    };
    let lab = |channel: usize| canvas.crop.lab().index_axis(Axis(0), channel).to_owned();
    let light = oddness(lab(0), 8.0);
    let hue = oddness(lab(1), 3.0) + oddness(lab(2), 3.0);
    let rough = oddness(smooth_along(roughness.clone(), PATCH), 0.15);
    let compressed = |squares: Array2<f32>| squares.mapv_into(|square| ln(1.0 + square) - 1.0);
    let all = compressed(&light + &hue + &rough);
    let mut odd_hue = compressed(hue);
    let patch_hue = smooth_along(odd_hue.clone(), PATCH);
    odd_hue.zip_mut_with(&patch_hue, |own, patch| *own = own.min(patch + 1.0));
    let cues = [smooth_along(compressed(light), PATCH), patch_hue, compressed(rough), edges.smooth(&all, 12.0, 40.0)];
    Occlusion { cues, odd_hue }
}
