//! Muon (Jordan and others) for the hidden layers, and Adam for the biases and the last layer.
//!
//! Muon steps along the orthogonalised momentum, so that a layer learns in its weak directions as fast as in its strong
//! ones. With few columns, the Newton–Schulz iteration for that costs little.

use ndarray::{Array2, ArrayView2, Ix2, s};

use super::convolution::Convolution;
use crate::adam::Adam;
use crate::matrix::product;

/// What is remembered of the gradients of a network's layers.
pub struct Optimiser {
    adam: Vec<Adam<Ix2>>,
    momentum: Vec<Array2<f32>>,
}

impl Optimiser {
    /// For these layers, before any step.
    pub fn new(layers: &[Convolution]) -> Self {
        let weights = layers.iter().map(|layer| &layer.weights);
        Self {
            adam: weights.clone().map(Adam::new).collect(),
            momentum: weights.map(|weights| Array2::zeros(weights.raw_dim())).collect(),
        }
    }

    /// One step, at this share of the full learning rate.
    pub fn step(&mut self, layers: &mut [Convolution], gradients: &[Convolution], pace: f32) {
        /// At twice this, the rays of large cells come out short.
        const MUON_RATE: f32 = 0.012;
        const ADAM_RATE: f32 = 0.006;
        const MOMENTUM: f32 = 0.9;
        const WEIGHT_DECAY: f32 = 0.1;
        /// It keeps the momentum of an idle weight from the subnormal numbers, which are very slow.
        const TINY: f32 = 1e-15;

        for (index, (Convolution { weights, .. }, gradient)) in layers.iter_mut().zip(gradients).enumerate() {
            let gradient = &gradient.weights;
            let taps = s![..weights.nrows() - 1, ..];
            let before = weights.slice(taps).to_owned();
            self.adam[index].step(weights, gradient, pace * ADAM_RATE, 0.0);
            if index + 1 < gradients.len() {
                let momentum = &mut self.momentum[index];
                momentum.zip_mut_with(gradient, |own, new| *own = MOMENTUM * *own + new + TINY);
                let direction = orthogonalised((&*momentum * MOMENTUM + gradient).slice(taps));
                let rate = pace * MUON_RATE;
                weights.slice_mut(taps).assign(&(before * (1.0 - rate * WEIGHT_DECAY) - direction * rate));
            }
        }
    }
}

/// The share of the full learning rate once this share of the steps is done: a short warm-up, a plateau, and a long
/// linear decay.
pub fn pace(done: f32) -> f32 {
    (done / 0.02).min((1.0 - done) / 0.7).min(1.0)
}

/// The matrix with the same singular vectors, and singular values near 1. Each round multiplies it by a polynomial in
/// its Gram matrix, so the rounds need only that, which is far smaller.
fn orthogonalised(matrix: ArrayView2<f32>) -> Array2<f32> {
    /// The quintic of Muon's authors, which lifts small singular values fastest, and leaves all between 0.7 and 1.2.
    const QUINTIC: [f32; 3] = [3.4445, -4.775, 2.0315];
    const ROUNDS: usize = 5;

    let norm = matrix.iter().map(|value| value * value).sum::<f32>().sqrt();
    let scaled = &matrix / (norm + 1e-12);
    let identity = Array2::eye(matrix.ncols());
    let mut gram = product(scaled.t(), scaled.view());
    let mut total = identity.clone();
    for _ in 0..ROUNDS {
        let factor = &identity * QUINTIC[0] + &gram * QUINTIC[1] + product(gram.view(), gram.view()) * QUINTIC[2];
        gram = product(factor.t(), product(gram.view(), factor.view()).view());
        total = product(total.view(), factor.view());
    }
    product(scaled.view(), total.view())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_of_any_length_come_out_near_one() {
        let matrix = Array2::from_shape_fn((40, 16), |(row, column)| f32::from(row == column) * (1 + column) as f32);
        let result = orthogonalised(matrix.view());
        assert!(result.indexed_iter().all(|((row, column), value)| (value - f32::from(row == column)).abs() < 0.35));
    }

    #[test]
    fn a_matrix_of_rank_one_stays_bounded() {
        let matrix = Array2::from_shape_fn((400, 64), |(row, column)| (row as f32).sin() * (column as f32).cos());
        let squares = orthogonalised(matrix.view()).mapv(|value| value * value).sum();
        assert!((0.4..1.6).contains(&squares), "{squares}");
    }
}
