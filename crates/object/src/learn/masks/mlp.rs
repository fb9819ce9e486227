//! Trains a pixel MLP by backpropagation and Adam, on the logistic loss.

use aog_numeric::Adam;
use aog_vision::figure::maths::sigmoid;
use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, s};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::model::{Network, PIXEL_CUES};

/// The inputs and outputs of each layer.
const LAYERS: [(usize, usize); 3] = [(PIXEL_CUES, 32), (32, 16), (16, 1)];
const BATCH: usize = 256;
const STEPS: usize = 2000;
const RATE: f32 = 0.004;

/// One pixel of a held-out canvas.
#[derive(Clone, Copy)]
pub(super) struct Pixel {
    pub(super) cues: [f32; PIXEL_CUES],
    /// The log odds that the network's output is added to.
    pub(super) plain_odds: f32,
    /// The share of it that is object.
    pub(super) truth: f32,
}

/// Fits a network to at least one pixel, taken from so many objects.
pub(super) fn fit_network(pixels: &[Pixel], objects: usize, random: &mut ChaCha8Rng) -> Network {
    /// Pulls the network towards no correction at all. It is divided by the number of objects.
    const DECAY: f32 = 0.02;

    let mut layers = LAYERS.map(|(inputs, outputs)| {
        let spread = if outputs == 1 { 0.1 } else { (6.0 / inputs as f32).sqrt() };
        Array2::from_shape_fn((inputs + 1, outputs), |(input, _)| {
            if input < inputs { random.random_range(-spread..spread) } else { 0.0 }
        })
    });
    let mut optimisers = layers.each_ref().map(Adam::new);
    let decay = DECAY / objects as f32;
    let steps = STEPS.min(pixels.len() / 8 + 1);
    for step in 1..=steps {
        let batch: Vec<&Pixel> = (0..BATCH).map(|_| &pixels[random.random_range(0..pixels.len())]).collect();
        let rate = RATE * (1.0 - (step - 1) as f32 / steps as f32);
        let gradients = gradients(&layers, &batch);
        for ((layer, adam), mut gradient) in layers.iter_mut().zip(&mut optimisers).zip(gradients) {
            gradient.scaled_add(decay, layer);
            adam.step(layer, &gradient, rate, 0.0);
        }
    }
    Network { layers }
}

/// The gradient of the batch's mean loss with respect to each layer.
fn gradients(layers: &[Array2<f32>; 3], batch: &[&Pixel]) -> [Array2<f32>; 3] {
    let apply =
        |inputs: ArrayView2<f32>, layer: &Array2<f32>| inputs.dot(&layer.slice(s![..-1, ..])) + layer.slice(s![-1, ..]);
    let cues = Array2::from_shape_fn((batch.len(), PIXEL_CUES), |(pixel, cue)| batch[pixel].cues[cue]);
    let first = apply(cues.view(), &layers[0]).mapv_into(|sum| sum.max(0.0));
    let second = apply(first.view(), &layers[1]).mapv_into(|sum| sum.max(0.0));
    let outputs = apply(second.view(), &layers[2]);
    let errors = batch
        .iter()
        .zip(&outputs)
        .map(|(pixel, output)| (sigmoid(pixel.plain_odds + output) - pixel.truth) / batch.len() as f32);
    let mut errors = Array1::from_iter(errors).insert_axis(Axis(1));
    let mut gradients = layers.each_ref().map(|layer| Array2::zeros(layer.dim()));
    for (depth, inputs) in [cues, first, second].iter().enumerate().rev() {
        gradients[depth].slice_mut(s![..-1, ..]).assign(&inputs.t().dot(&errors));
        gradients[depth].slice_mut(s![-1, ..]).assign(&errors.sum_axis(Axis(0)));
        if depth > 0 {
            errors = errors.dot(&layers[depth].slice(s![..-1, ..]).t());
            Zip::from(&mut errors)
                .and(inputs)
                .for_each(|error, &input| *error = if input > 0.0 { *error } else { 0.0 });
        }
    }
    gradients
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn learns_a_rule_that_no_line_separates() {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut pixel = || {
            let cues: [f32; PIXEL_CUES] = std::array::from_fn(|_| random.random_range(-1.0..1.0));
            Pixel { cues, plain_odds: 0.5, truth: f32::from(cues[3] * cues[20] > 0.0) }
        };
        let pixels: Vec<Pixel> = (0..11_000).map(|_| pixel()).collect();
        let network = fit_network(&pixels[1000..], 50, &mut random);
        let right = pixels[..1000].iter().filter(|pixel| {
            let mut odds = [pixel.plain_odds];
            network.add_to(&pixel.cues.chunks(1).collect::<Vec<_>>(), &mut odds);
            f32::from(odds[0] > 0.0) == pixel.truth
        });
        assert!(right.count() > 950);
    }
}
