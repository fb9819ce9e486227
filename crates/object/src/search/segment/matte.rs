//! Cues that need no colour: each pixel's lightness and roughness against those of the object and the ground near it,
//! as in alpha matting. Ground mostly lies in bands, so a pixel is compared with the ground along its row.

use aog_vision::figure::maths::ln;
use aog_vision::plane;
use ndarray::{Array2, Zip};

use super::canvas::Canvas;
use super::edge_aware::{Edges, smooth_along};

pub(super) const FIXED: usize = 4;
pub(super) const GUESSED: usize = 12;

pub(super) struct Matte {
    light: Array2<f32>,
    roughness: Array2<f32>,
    /// The cues that do not depend on the guess.
    pub(super) fixed: [Array2<f32>; FIXED],
}

/// The object or the ground, around each pixel.
struct Side {
    light: Array2<f32>,
    variance: Array2<f32>,
    /// How unlike it the pixel's lightness is, and its roughness.
    odd_light: Array2<f32>,
    odd_roughness: Array2<f32>,
}

impl Matte {
    pub(super) fn new(canvas: &Canvas, light: Array2<f32>, roughness: Array2<f32>) -> Self {
        let [right, below] = canvas.crop.contrast();
        let lean = right - below;
        let total = right + below;
        let upright = |sigma: f32| plane::blur(lean.view(), sigma) / (plane::blur(total.view(), sigma) + 2.0) * 3.0;
        let fixed = [
            Array2::from_elem(canvas.size(), f32::from(canvas.is_grey) * 2.0 - 1.0),
            upright(1.5),
            upright(4.0),
            (smooth_along(light.clone(), [1.0, 8.0]) - &light) * -0.1,
        ];
        Self { light, roughness, fixed }
    }

    /// `guess` is the probability of the object at each pixel.
    pub(super) fn read(&self, guess: &Array2<f32>, edges: &Edges) -> [Array2<f32>; GUESSED] {
        /// The pixels down and across over which the ground, and the object, are averaged.
        const GROUND_REACH: [f32; 2] = [1.5, 20.0];
        const OBJECT_REACH: [f32; 2] = [8.0, 6.0];

        let ground = self.side(guess.mapv(|share| (1.0 - share).powi(4) + 1e-4), GROUND_REACH);
        let object = self.side(guess.mapv(|share| share.powi(4) + 1e-4), OBJECT_REACH);
        let alpha = Zip::from(&self.light).and(&object.light).and(&ground.light).map_collect(|own, object, ground| {
            let gap = object - ground;
            (3.0 * (own - 0.5 * (object + ground)) * gap / (gap * gap + 100.0)).clamp(-3.0, 3.0)
        });
        let ratio =
            (&ground.variance / &object.variance).mapv_into(|it| 0.3 * ln(it)) + &ground.odd_light - &object.odd_light;
        [
            plane::blur(ground.odd_light.view(), 2.0) - 1.0,
            edges.smooth(&ratio, 8.0, 12.0),
            ground.odd_light - 1.0,
            object.odd_light - 1.0,
            smooth_along(alpha.clone(), [5.0, 0.7]),
            alpha,
            (object.light - ground.light).mapv_into(|gap| gap.abs() * 0.05 - 1.0),
            (ground.odd_roughness - object.odd_roughness) * 2.0,
            edges.smooth(guess, 20.0, 10.0) * 4.0 - 2.0,
            smooth_along(guess.clone(), [10.0, 0.7]) * 4.0 - 2.0,
            smooth_along(guess.clone(), [0.7, 10.0]) * 4.0 - 2.0,
            ground.variance.mapv_into(|variance| 0.5 * ln(variance) - 2.0),
        ]
    }

    fn side(&self, weights: Array2<f32>, reach: [f32; 2]) -> Side {
        /// The variance of lightness that noise alone gives.
        const NOISE: f32 = 6.0;

        let weighted = &self.light * &weights;
        let sums = [&weighted * &self.light, weighted, &self.roughness * &weights];
        let total = smooth_along(weights, reach);
        let [mut variance, light, roughness] = sums.map(|sum| smooth_along(sum, reach) / &total);
        variance.zip_mut_with(&light, |square, mean| *square = (*square - mean * mean).max(0.0) + NOISE);
        let odd_light = Zip::from(&self.light).and(&light).and(&variance);
        let odd_light = odd_light.map_collect(|own, mean, variance| ln(1.0 + (own - mean).powi(2) / variance));
        Side { light, variance, odd_light, odd_roughness: (roughness - &self.roughness).mapv_into(f32::abs) }
    }
}
