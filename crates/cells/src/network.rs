//! A small U-Net (Ronneberger, Fischer and Brox), which gives the leaf potentials at every pixel.
//!
//! It has 16 channels throughout, and adds its skip connections where the original stacks them. At 22,000 weights, a CPU
//! trains it from nothing in seconds.

use aog_numeric::network::{Convolution, LANES, Map};

/// The channels of every layer but the input.
pub(crate) const WIDTH: usize = LANES;
/// The channels of its input.
pub(crate) const INPUTS: usize = 4;
/// How often the size is halved. A pixel then sees about 40 pixels each way, which is three cells.
pub(crate) const LEVELS: usize = 3;
/// The sides of an input are multiples of this.
pub(crate) const GRID: usize = 1 << LEVELS;
/// The stem, two on the way down each level and one on the way up, and the head.
pub(crate) const LAYERS: usize = 3 * LEVELS + 2;
pub(crate) const HEAD: usize = LAYERS - 1;

/// The weights of each layer, or their gradients.
#[derive(Debug, Clone)]
pub(crate) struct Network {
    pub(crate) layers: Vec<Convolution>,
}

/// What the layers were given and gave, which backpropagation needs.
pub(crate) struct Activations {
    /// By layer, from the second on.
    inputs: Vec<Map>,
    /// What each level passes down and across, from the finest.
    encoded: Vec<Map>,
    /// What each level passes up, from the second coarsest to the second finest.
    decoded: Vec<Map>,
}

impl Network {
    pub(crate) fn zeros() -> Self {
        let layer = |index| match index {
            0 => Convolution::zeros(3, INPUTS, WIDTH),
            HEAD => Convolution::zeros(1, WIDTH, WIDTH),
            _ => Convolution::zeros(3, WIDTH, WIDTH),
        };
        Self { layers: (0..LAYERS).map(layer).collect() }
    }

    /// The same as [`forward`](Self::forward), but it keeps no more maps than it must.
    pub(crate) fn predict(&self, image: &Map) -> Map {
        let layer = |index: usize, input: Map| self.layers[index].rectified(&input);
        let mut map = self.layers[0].rectified(image);
        let mut skipped = Vec::new();
        for level in 0..LEVELS {
            let coarser = layer(2 * level + 2, layer(2 * level + 1, map.max_pooled()));
            skipped.push(std::mem::replace(&mut map, coarser));
        }
        for (index, mut sum) in (2 * LEVELS + 1..).zip(skipped.into_iter().rev()) {
            sum.add_doubled(&map);
            map = layer(index, sum);
        }
        self.layers[HEAD].linear(&map)
    }

    pub(crate) fn forward(&self, image: &Map) -> (Map, Activations) {
        let mut inputs = Vec::with_capacity(LAYERS);
        let mut next = |input: Map| {
            let output = self.layers[inputs.len() + 1].rectified(&input);
            inputs.push(input);
            output
        };
        let mut encoded = vec![self.layers[0].rectified(image)];
        for level in 0..LEVELS {
            let hidden = next(encoded[level].max_pooled());
            encoded.push(next(hidden));
        }
        let mut decoded = Vec::<Map>::new();
        for skipped in encoded[..LEVELS].iter().rev() {
            let mut sum = skipped.clone();
            sum.add_doubled(decoded.last().unwrap_or(&encoded[LEVELS]));
            decoded.push(next(sum));
        }
        inputs.extend(decoded.pop());
        (self.layers[HEAD].linear(&inputs[HEAD - 1]), Activations { inputs, encoded, decoded })
    }

    /// Backpropagation: the gradient of every weight, from that of the output.
    pub(crate) fn backward(&self, image: &Map, seen: &Activations, output: &Map) -> Self {
        let Activations { inputs, encoded, decoded } = seen;
        let mut sums = Self::zeros();
        sums.layers[HEAD].add_gradient(&inputs[HEAD - 1], output);
        let mut gradient = self.layers[HEAD].input_gradient(output);
        let mut layer = HEAD;
        let mut previous = |mut gradient: Map, output: &Map| {
            layer -= 1;
            gradient.rectify(output);
            sums.layers[layer].add_gradient(&inputs[layer - 1], &gradient);
            self.layers[layer].input_gradient(&gradient)
        };
        let mut skipped = Vec::new();
        for output in [&inputs[HEAD - 1]].into_iter().chain(decoded.iter().rev()) {
            let sum = previous(gradient, output);
            gradient = sum.sum_pooled();
            skipped.push(sum);
        }
        for (level, mut across) in skipped.into_iter().enumerate().rev() {
            let hidden = previous(gradient, &encoded[level + 1]);
            let pooled = previous(hidden, &inputs[2 * level + 1]);
            across.add_unpooled(&encoded[level], &pooled, &inputs[2 * level]);
            gradient = across;
        }
        gradient.rectify(&encoded[0]);
        sums.layers[0].add_gradient(image, &gradient);
        sums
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
        network.layers.iter_mut().flat_map(|layer| &mut layer.weights).for_each(|weight| *weight = 0.2 * number());
        let image = Map::from_fn::<INPUTS>(16, 8, |_, _| std::array::from_fn(|_| number()));
        let slopes = Map::from_fn::<WIDTH>(16, 8, |_, _| std::array::from_fn(|_| number()));
        let gradients = network.backward(&image, &network.forward(&image).1, &slopes);
        for (layer, gradient) in gradients.layers.iter().map(|layer| &layer.weights).enumerate() {
            // Along the gradient's signs, so that every weight counts.
            let loss = |step: f32| {
                let mut moved = network.clone();
                moved.layers[layer].weights += &gradient.mapv(|it| step * it.signum());
                let output = moved.predict(&image);
                output.values().iter().zip(slopes.values()).map(|(a, b)| f64::from(a * b)).sum::<f64>()
            };
            let slope = (loss(2e-5) - loss(-2e-5)) / 4e-5;
            let wanted = f64::from(gradient.mapv(f32::abs).sum());
            assert!((slope / wanted - 1.0).abs() < 0.02, "layer {layer}: {slope} against {wanted}");
        }
    }
}
