//! Backpropagation through the U-Net.

use crate::network::convolution::{add_weight_gradient, input_gradient};
use crate::network::{Activations, HEAD, INPUTS, Map, Network, WIDTH};

/// The gradient of every weight, from that of the output.
pub(super) fn backward(network: &Network, image: &Map<INPUTS>, seen: &Activations, output: &Map) -> Network {
    let Activations { inputs, encoded, decoded } = seen;
    let mut sums = Network::zeros();
    add_weight_gradient::<WIDTH, 1, 4>(&inputs[HEAD - 1], output, sums.layer_mut(HEAD));
    let mut gradient = input_gradient::<1>(output, network.layer(HEAD));
    let mut layer = HEAD;
    let mut previous = |mut gradient: Map, output: &Map| {
        layer -= 1;
        rectify(&mut gradient, output);
        add_weight_gradient::<WIDTH, 3, 6>(&inputs[layer - 1], &gradient, sums.layer_mut(layer));
        input_gradient::<3>(&gradient, network.layer(layer))
    };
    let mut skipped = Vec::new();
    for output in [&inputs[HEAD - 1]].into_iter().chain(decoded.iter().rev()) {
        let sum = previous(gradient, output);
        gradient = sum.pooled(|a, b| a + b);
        skipped.push(sum);
    }
    for (level, mut across) in skipped.into_iter().enumerate().rev() {
        let hidden = previous(gradient, &encoded[level + 1]);
        let pooled = previous(hidden, &inputs[2 * level + 1]);
        add_unpooled(&mut across, &encoded[level], &pooled, &inputs[2 * level]);
        gradient = across;
    }
    rectify(&mut gradient, &encoded[0]);
    add_weight_gradient::<INPUTS, 3, 6>(image, &gradient, sums.layer_mut(0));
    sums
}

/// No gradient passes a rectifier that gave zero.
fn rectify(gradient: &mut Map, output: &Map) {
    for (gradient, &output) in gradient.values_mut().iter_mut().zip(output.values()) {
        *gradient = if output > 0.0 { *gradient } else { 0.0 };
    }
}

/// Passes the gradient of each maximum to the pixel that had it.
fn add_unpooled(sums: &mut Map, input: &Map, gradient: &Map, maxima: &Map) {
    for y in 0..input.height {
        let coarse = gradient.row(y / 2).iter().zip(maxima.row(y / 2));
        let fine = sums.row_mut(y).as_chunks_mut::<2>().0.iter_mut().zip(input.row(y).as_chunks::<2>().0);
        for ((sums, inputs), (gradient, maximum)) in fine.zip(coarse) {
            for (sum, input) in sums.iter_mut().zip(inputs) {
                *sum = std::array::from_fn(|at| sum[at] + if input[at] == maximum[at] { gradient[at] } else { 0.0 });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_gradient_of_every_layer_equals_finite_differences() {
        let mut random = aog_numeric::generator(0, 0, 0);
        let mut number = || random.random_range(-1.0..1.0f32);
        let mut network = Network::zeros();
        network.layers.iter_mut().flatten().for_each(|weight| *weight = 0.2 * number());
        let image = Map::from_fn(16, 8, |_, _| std::array::from_fn(|_| number()));
        let slopes = Map::from_fn(16, 8, |_, _| std::array::from_fn(|_| number()));
        let gradients = backward(&network, &image, &network.forward(&image).1, &slopes);
        for (layer, gradient) in gradients.layers.iter().enumerate() {
            // Along the gradient's signs, so that every weight counts.
            let loss = |step: f32| {
                let mut moved = network.clone();
                moved.layers[layer] += &gradient.mapv(|it| step * it.signum());
                let output = moved.predict(&image);
                output.values().iter().zip(slopes.values()).map(|(a, b)| f64::from(a * b)).sum::<f64>()
            };
            let slope = (loss(2e-5) - loss(-2e-5)) / 4e-5;
            let wanted = f64::from(gradient.mapv(f32::abs).sum());
            assert!((slope / wanted - 1.0).abs() < 0.02, "layer {layer}: {slope} against {wanted}");
        }
    }
}
