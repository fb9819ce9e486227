//! A small U-Net (Ronneberger, Fischer and Brox), which gives the leaf potentials at every pixel.
//!
//! It has 16 channels throughout, and adds its skip connections where the original stacks them. At 22,000 weights, a CPU
//! trains it from nothing in seconds.

pub(crate) mod convolution;
mod map;

use ndarray::Array2;

use self::convolution::{Row, convolve, rows};
pub(crate) use self::map::{Map, WIDTH};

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
    pub(crate) layers: Vec<Array2<f32>>,
}

/// What the layers were given and gave, which backpropagation needs.
pub(crate) struct Activations {
    /// By layer, from the second on.
    pub(crate) inputs: Vec<Map>,
    /// What each level passes down and across, from the finest.
    pub(crate) encoded: Vec<Map>,
    /// What each level passes up, from the second coarsest to the second finest.
    pub(crate) decoded: Vec<Map>,
}

impl Network {
    pub(crate) fn zeros() -> Self {
        let rows = |layer| match layer {
            0 => rows(3, INPUTS),
            HEAD => rows(1, WIDTH),
            _ => rows(3, WIDTH),
        };
        Self { layers: (0..LAYERS).map(|layer| Array2::zeros((rows(layer), WIDTH))).collect() }
    }

    pub(crate) fn layer(&self, index: usize) -> &[Row] {
        self.layers[index].as_slice().unwrap_or_default().as_chunks().0
    }

    pub(crate) fn layer_mut(&mut self, index: usize) -> &mut [Row] {
        self.layers[index].as_slice_mut().unwrap_or_default().as_chunks_mut().0
    }

    /// The same as [`forward`](Self::forward), but it keeps no more maps than it must.
    pub(crate) fn predict(&self, image: &Map<INPUTS>) -> Map {
        let layer = |index: usize, input: Map| convolve::<WIDTH, 3>(&input, self.layer(index), 0.0);
        let mut map = convolve::<INPUTS, 3>(image, self.layer(0), 0.0);
        let mut skipped = Vec::new();
        for level in 0..LEVELS {
            let coarser = layer(2 * level + 2, layer(2 * level + 1, map.pooled(greater)));
            skipped.push(std::mem::replace(&mut map, coarser));
        }
        for (index, mut sum) in (2 * LEVELS + 1..).zip(skipped.into_iter().rev()) {
            sum.add_doubled(&map);
            map = layer(index, sum);
        }
        convolve::<WIDTH, 1>(&map, self.layer(HEAD), f32::NEG_INFINITY)
    }

    pub(crate) fn forward(&self, image: &Map<INPUTS>) -> (Map, Activations) {
        let mut inputs = Vec::with_capacity(LAYERS);
        let mut next = |input: Map| {
            let output = convolve::<WIDTH, 3>(&input, self.layer(inputs.len() + 1), 0.0);
            inputs.push(input);
            output
        };
        let mut encoded = vec![convolve::<INPUTS, 3>(image, self.layer(0), 0.0)];
        for level in 0..LEVELS {
            let hidden = next(encoded[level].pooled(greater));
            encoded.push(next(hidden));
        }
        let mut decoded = Vec::<Map>::new();
        for skipped in encoded[..LEVELS].iter().rev() {
            let mut sum = skipped.clone();
            sum.add_doubled(decoded.last().unwrap_or(&encoded[LEVELS]));
            decoded.push(next(sum));
        }
        inputs.extend(decoded.pop());
        let output = convolve::<WIDTH, 1>(&inputs[HEAD - 1], self.layer(HEAD), f32::NEG_INFINITY);
        (output, Activations { inputs, encoded, decoded })
    }
}

/// Unlike `f32::max`, it is one instruction.
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
