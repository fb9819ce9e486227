//! The Cholesky factorisation `A = LLᵀ`, in blocks, so that nearly all of its work is matrix products.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, NdFloat, s};

/// Rows up to which a triangle is worked on without splitting it.
const SMALL: usize = 16;

/// A matrix has no Cholesky factor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a matrix is not positive definite, or not finite")]
pub struct NotPositiveDefinite;

/// The factor `L` of a symmetric positive definite matrix.
#[derive(Debug, Clone)]
pub struct Cholesky<A = f32> {
    lower: Array2<A>,
}

impl<A: NdFloat> Cholesky<A> {
    /// Factorises a square matrix, of which only the lower half is read.
    pub fn new(mut matrix: Array2<A>) -> Result<Self, NotPositiveDefinite> {
        factorise(matrix.view_mut())?;
        for (index, mut row) in matrix.outer_iter_mut().enumerate() {
            row.slice_mut(s![index + 1..]).fill(A::zero());
        }
        Ok(Self { lower: matrix })
    }

    /// `L`.
    pub fn lower(&self) -> &Array2<A> {
        &self.lower
    }

    /// `L⁻¹`.
    pub fn inverse_lower(&self) -> Array2<A> {
        let mut inverse = Array2::eye(self.lower.nrows());
        substitute(self.lower.view(), inverse.view_mut());
        inverse
    }

    /// `A⁻¹B`.
    pub fn solve(&self, right: ArrayView2<A>) -> Array2<A> {
        let mut solved = right.as_standard_layout().into_owned();
        substitute(self.lower.view(), solved.view_mut());
        // With its rows and columns reversed, Lᵀ is a lower triangle too.
        substitute(self.lower.t().slice(s![..;-1, ..;-1]), solved.slice_mut(s![..;-1, ..]));
        solved
    }
}

fn factorise<A: NdFloat>(mut matrix: ArrayViewMut2<A>) -> Result<(), NotPositiveDefinite> {
    let size = matrix.nrows();
    if size <= SMALL {
        for (row, column) in (0..size).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            let known = (0..column).fold(A::zero(), |sum, at| sum + matrix[[row, at]] * matrix[[column, at]]);
            let rest = matrix[[row, column]] - known;
            matrix[[row, column]] = if column < row { rest / matrix[[column, column]] } else { rest.sqrt() };
        }
        let is_sound = matrix.diag().iter().all(|pivot| pivot.is_finite() && *pivot > A::zero());
        return if is_sound { Ok(()) } else { Err(NotPositiveDefinite) };
    }
    let half = size / 2;
    let (left, right) = matrix.split_at(Axis(1), half);
    let (mut first, mut below) = left.split_at(Axis(0), half);
    let mut second = right.split_at(Axis(0), half).1;
    factorise(first.view_mut())?;
    let mut turned = below.t().as_standard_layout().into_owned();
    substitute(first.view(), turned.view_mut());
    below.assign(&turned.t());
    general_mat_mul(-A::one(), &below, &turned, A::one(), &mut second);
    factorise(second)
}

/// Forward substitution: replaces `B` by `L⁻¹B`.
fn substitute<A: NdFloat>(lower: ArrayView2<A>, mut right: ArrayViewMut2<A>) {
    let size = lower.nrows();
    if size <= SMALL {
        for index in 0..size {
            let (solved, mut rest) = right.view_mut().split_at(Axis(0), index);
            let mut row = rest.row_mut(0);
            solved.outer_iter().zip(lower.row(index)).for_each(|(known, &factor)| row.scaled_add(-factor, &known));
            row *= lower[[index, index]].recip();
        }
        return;
    }
    let half = size / 2;
    let (mut top, mut bottom) = right.split_at(Axis(0), half);
    substitute(lower.slice(s![..half, ..half]), top.view_mut());
    general_mat_mul(-A::one(), &lower.slice(s![half.., ..half]), &top, A::one(), &mut bottom);
    substitute(lower.slice(s![half.., half..]), bottom);
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::matrix::noise;

    #[test]
    fn factors_inverses_and_solutions_meet_their_equations_at_every_size() {
        let is_small = |difference: Array2<f64>| difference.iter().all(|value| value.abs() < 1e-9);
        for size in (0..2 * SMALL + 3).chain([131]) {
            let rows = noise(size, 9).mapv(f64::from);
            let matrix = rows.dot(&rows.t()) + Array2::<f64>::eye(size);
            let half = Array2::from_shape_fn(matrix.dim(), |at| if at.1 > at.0 { f64::NAN } else { matrix[at] });
            let factor = Cholesky::new(half).unwrap();
            assert!(is_small(factor.lower().dot(&factor.lower().t()) - &matrix), "{size}");
            assert!(is_small(factor.inverse_lower().dot(factor.lower()) - Array2::<f64>::eye(size)), "{size}");
            assert!(is_small(matrix.dot(&factor.solve(rows.view())) - rows), "{size}");
        }
    }

    #[test]
    fn a_matrix_without_a_factor_is_refused() {
        for matrix in [array![[1.0, 2.0], [2.0, 1.0]], array![[0.0]], array![[1.0, 0.0], [f32::NAN, 1.0]]] {
            assert_eq!(Cholesky::new(matrix).unwrap_err(), NotPositiveDefinite);
        }
    }
}
