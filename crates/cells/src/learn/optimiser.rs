//! Muon (Jordan and others) for the hidden layers, and Adam for the rest.
//!
//! Muon steps along the orthogonalised momentum, so that a layer learns in its weak directions as fast as in its strong
//! ones. With sixteen columns, the Newton–Schulz iteration for that costs next to nothing.

use aog_numeric::{Adam, product};
use ndarray::{Array2, ArrayView2, Ix2, s};

use crate::network::{HEAD, Network, WIDTH};

pub(super) struct Optimiser {
    adam: Vec<Adam<Ix2>>,
    momentum: Network,
}

impl Optimiser {
    pub(super) fn new(network: &Network) -> Self {
        Self { adam: network.layers.iter().map(Adam::new).collect(), momentum: Network::zeros() }
    }

    /// One step, at this share of the full learning rate.
    pub(super) fn step(&mut self, network: &mut Network, gradients: &Network, pace: f32) {
        /// At twice this, the rays of large objects come out short.
        const MUON_RATE: f32 = 0.012;
        const ADAM_RATE: f32 = 0.006;
        const MOMENTUM: f32 = 0.9;
        const WEIGHT_DECAY: f32 = 0.1;
        /// It keeps the momentum of an idle weight from the subnormal numbers, which are very slow.
        const TINY: f32 = 1e-15;

        for (layer, (weights, gradient)) in network.layers.iter_mut().zip(&gradients.layers).enumerate() {
            let taps = s![..weights.nrows() - 1, ..];
            let before = weights.slice(taps).to_owned();
            self.adam[layer].step(weights, gradient, pace * ADAM_RATE, 0.0);
            if layer < HEAD {
                let momentum = &mut self.momentum.layers[layer];
                momentum.zip_mut_with(gradient, |own, new| *own = MOMENTUM * *own + new + TINY);
                let direction = orthogonalised((&*momentum * MOMENTUM + gradient).slice(taps));
                let rate = pace * MUON_RATE;
                weights.slice_mut(taps).assign(&(before * (1.0 - rate * WEIGHT_DECAY) - direction * rate));
            }
        }
    }
}

/// The matrix with the same singular vectors, and singular values near 1.
fn orthogonalised(matrix: ArrayView2<f32>) -> Array2<f32> {
    /// The quintic of Muon's authors, which lifts small singular values fastest, and leaves all between 0.7 and 1.2.
    const QUINTIC: [f32; 3] = [3.4445, -4.775, 2.0315];
    const ROUNDS: usize = 5;

    let norm = matrix.iter().map(|value| value * value).sum::<f32>().sqrt();
    let mut result = &matrix / (norm + 1e-12);
    for _ in 0..ROUNDS {
        let gram = product(result.t(), result.view());
        let factor =
            Array2::eye(WIDTH) * QUINTIC[0] + &gram * QUINTIC[1] + product(gram.view(), gram.view()) * QUINTIC[2];
        result = product(result.view(), factor.view());
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_of_any_length_come_out_near_one() {
        let matrix = Array2::from_shape_fn((40, WIDTH), |(row, column)| f32::from(row == column) * (1 + column) as f32);
        let result = orthogonalised(matrix.view());
        assert!(result.indexed_iter().all(|((row, column), value)| (value - f32::from(row == column)).abs() < 0.35));
    }
}
