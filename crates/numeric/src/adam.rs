//! Adam (Kingma and Ba), with a second moment that forgets sooner than theirs, as suits a few thousand steps.

use ndarray::{Array, Dimension, Zip};

const FIRST_DECAY: f32 = 0.9;
const SECOND_DECAY: f32 = 0.99;
const EPSILON: f32 = 1e-6;
/// Idle weights and their moments decay towards subnormal numbers, which are very slow. Below this they become zero.
const TINY: f32 = 1e-15;

/// The moments of the gradients of one array of weights.
#[derive(Debug, Clone)]
pub struct Adam<D: Dimension> {
    first: Array<f32, D>,
    second: Array<f32, D>,
    steps: i32,
}

impl<D: Dimension> Adam<D> {
    /// For these weights, before any step.
    pub fn new(weights: &Array<f32, D>) -> Self {
        Self { first: Array::zeros(weights.raw_dim()), second: Array::zeros(weights.raw_dim()), steps: 0 }
    }

    /// Moves each weight by about `rate` against its gradient. `decay` is decoupled weight decay, as in AdamW: the
    /// weight also loses `rate × decay` of itself.
    pub fn step(&mut self, weights: &mut Array<f32, D>, gradients: &Array<f32, D>, rate: f32, decay: f32) {
        crate::interrupt::checkpoint();
        self.steps = self.steps.saturating_add(1);
        let stride = rate / (1.0 - FIRST_DECAY.powi(self.steps));
        let second_gain = (1.0 - SECOND_DECAY.powi(self.steps)).recip();
        let kept = 1.0 - rate * decay;
        let flushed = |value: f32| if value.abs() < TINY { 0.0 } else { value };
        let all = Zip::from(weights).and(&mut self.first).and(&mut self.second).and(gradients);
        all.for_each(|weight, first, second, gradient| {
            *first = flushed(FIRST_DECAY * *first + (1.0 - FIRST_DECAY) * gradient);
            *second = flushed(SECOND_DECAY * *second + (1.0 - SECOND_DECAY) * gradient * gradient);
            *weight = flushed(kept * *weight - stride * *first / ((*second * second_gain).sqrt() + EPSILON));
        });
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn a_steady_gradient_of_any_size_moves_a_weight_by_the_rate() {
        let mut weights = array![0.0, 0.0, 8.0];
        let mut adam = Adam::new(&weights);
        adam.step(&mut weights, &array![0.1, -500.0, 0.0], 0.5, 0.0);
        adam.step(&mut weights, &array![0.1, -500.0, 0.0], 0.5, 1.0);
        assert!((weights - array![-0.75, 0.75, 4.0]).iter().all(|error| error.abs() < 1e-4));
    }
}
