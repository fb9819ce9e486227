//! The small convolutional network that gives the terminals' responses, on a grid of cells.
//!
//! It has 35,000 weights before its head. A wider one did no better on pages of music.

use aog_numeric::network::{Convolution, LANES, Map};

use crate::features::INPUTS;

/// The side of a cell, in model pixels.
pub(crate) const CELL: usize = 4;
/// The outputs of each 3 × 3 layer. A cell sees 22 model pixels each way.
const WIDTHS: [usize; 6] = [16, 16, 32, 32, 32, 32];
/// The layers before the map is pooled to cells.
const FINE_LAYERS: usize = 2;
pub(crate) const HEAD: usize = WIDTHS.len();

/// The weights of each layer, or their gradients.
#[derive(Debug, Clone)]
pub(crate) struct Network {
    pub(crate) layers: Vec<Convolution>,
}

/// What each layer was given, and the map that was pooled.
pub(crate) struct Activations {
    inputs: Vec<Map>,
    unpooled: Map,
}

impl Network {
    pub(crate) fn zeros(outputs: usize) -> Self {
        let inputs = [INPUTS].into_iter().chain(WIDTHS);
        let mut layers: Vec<_> = inputs.zip(WIDTHS).map(|(from, to)| Convolution::zeros(3, from, to)).collect();
        layers.push(Convolution::zeros(1, WIDTHS[HEAD - 1], outputs.next_multiple_of(LANES)));
        Self { layers }
    }

    pub(crate) fn forward(&self, mut map: Map) -> (Map, Activations) {
        let mut seen = Activations { inputs: Vec::new(), unpooled: Map::zeros(0, 0, 0) };
        for (index, layer) in self.layers.iter().enumerate() {
            if index == FINE_LAYERS {
                seen.unpooled = map;
                map = seen.unpooled.max_pooled();
            }
            let output = if index == HEAD { layer.linear(&map) } else { layer.rectified(&map) };
            seen.inputs.push(std::mem::replace(&mut map, output));
        }
        (map, seen)
    }

    /// Backpropagation: adds the gradient of every weight to `sums`, from that of the output.
    pub(crate) fn backward(&self, seen: &Activations, mut gradient: Map, sums: &mut Self) {
        for (index, input) in seen.inputs.iter().enumerate().skip(1).rev() {
            sums.layers[index].add_gradient(input, &gradient);
            gradient = self.layers[index].input_gradient(&gradient);
            gradient.rectify(input);
            if index == FINE_LAYERS {
                let mut finer = Map::zeros(seen.unpooled.width(), seen.unpooled.height(), input.channels());
                finer.add_unpooled(&seen.unpooled, &gradient, input);
                gradient = finer;
            }
        }
        sums.layers[0].add_gradient(&seen.inputs[0], &gradient);
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_gradient_of_every_layer_equals_finite_differences() {
        let random = &mut aog_numeric::generator(0, 0, 0);
        let mut network = Network::zeros(LANES);
        let mut sums = network.clone();
        network.layers.iter_mut().for_each(|layer| layer.randomise(1.0, random));
        let image = Map::from_fn(12, 8, |_, _| [0; INPUTS].map(|_| random.random_range(-1.0..1.0)));
        let slopes = Map::from_fn(6, 4, |_, _| [0; LANES].map(|_| random.random_range(-1.0..1.0)));
        network.backward(&network.forward(image.clone()).1, slopes.clone(), &mut sums);
        for (layer, gradient) in sums.layers.iter().map(|layer| &layer.weights).enumerate() {
            // Along the gradient's signs, so that every weight counts.
            let loss = |step: f32| {
                let mut moved = network.clone();
                moved.layers[layer].weights += &gradient.mapv(|it| step * it.signum());
                let (output, _) = moved.forward(image.clone());
                output.values().iter().zip(slopes.values()).map(|(a, b)| f64::from(a * b)).sum::<f64>()
            };
            let slope = (loss(2e-5) - loss(-2e-5)) / 4e-5;
            let wanted = f64::from(gradient.mapv(f32::abs).sum());
            assert!((slope / wanted - 1.0).abs() < 0.02, "layer {layer}: {slope} against {wanted}");
        }
    }
}
