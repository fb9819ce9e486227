//! Ridge regression (Hoerl and Kennard), from a Gram matrix, so that folds and both forms share one solver.
//!
//! | Form | Gram matrix | Right side | Solution |
//! |---|---|---|---|
//! | Primal, for few features | `XᵀX` | `XᵀY` | The weights |
//! | Dual, for few rows | `XXᵀ` | `Y` | Multipliers `α`; the weights are `Xᵀα` |

use ndarray::{Array2, ArrayView2, Axis};

use crate::{Cholesky, NotPositiveDefinite};

/// A Gram matrix with its penalties, ready for any right side.
#[derive(Debug, Clone)]
pub struct Ridge(Cholesky);

impl Ridge {
    /// From the lower half of a Gram matrix, and the penalty that is added at each place of its diagonal.
    pub fn new(mut gram: Array2<f32>, penalty: impl Fn(usize) -> f32) -> Result<Self, NotPositiveDefinite> {
        gram.diag_mut().iter_mut().enumerate().for_each(|(index, value)| *value += penalty(index));
        Cholesky::new(gram).map(Self)
    }

    /// The solution for each column of a right side.
    pub fn solve(&self, right: ArrayView2<f32>) -> Array2<f32> {
        self.0.solve(right)
    }

    /// The factor of the penalised matrix.
    pub fn factor(&self) -> &Cholesky {
        &self.0
    }

    /// In the dual form, what each row would be predicted as had it been left out (Allen's PRESS, in closed form).
    pub fn leave_one_out(&self, targets: ArrayView2<f32>) -> Array2<f32> {
        let inverse_diagonal = self.0.inverse_lower().pow2().sum_axis(Axis(0));
        &targets - self.solve(targets) / inverse_diagonal.insert_axis(Axis(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lower_gram;
    use crate::matrix::noise;

    fn primal(rows: &Array2<f32>, targets: &Array2<f32>) -> Array2<f32> {
        Ridge::new(lower_gram(rows.t()), |_| 3.0).unwrap().solve(rows.t().dot(targets).view())
    }

    #[test]
    fn both_forms_give_the_weights_at_which_the_loss_is_flat() {
        let rows = noise(40, 25);
        let targets = noise(40, 2);
        let dual = rows.t().dot(&Ridge::new(lower_gram(rows.view()), |_| 3.0).unwrap().solve(targets.view()));
        for weights in [primal(&rows, &targets), dual] {
            let gradient = rows.t().dot(&(rows.dot(&weights) - &targets)) + weights * 3.0;
            assert!(gradient.iter().all(|slope| slope.abs() < 1e-4), "{gradient}");
        }
    }

    #[test]
    fn leaving_one_out_equals_fitting_without_it() {
        let rows = noise(20, 30);
        let targets = noise(20, 1);
        let predicted = Ridge::new(lower_gram(rows.view()), |_| 3.0).unwrap().leave_one_out(targets.view());
        for left_out in 0..20 {
            let others: Vec<usize> = (0..20).filter(|&row| row != left_out).collect();
            let weights = primal(&rows.select(Axis(0), &others), &targets.select(Axis(0), &others));
            assert!((rows.row(left_out).dot(&weights)[0] - predicted[[left_out, 0]]).abs() < 1e-4);
        }
    }
}
