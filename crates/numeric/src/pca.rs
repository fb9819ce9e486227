//! Principal component analysis, by the one-sided Jacobi method (Hestenes) on the smaller of the two Gram matrices. It suits a few
//! hundred features, or a few hundred rows of any length.

use ndarray::{Array1, Array2, ArrayView2, Axis, Zip};

use crate::{argsort, product};

/// The principal axes of some rows.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Pca {
    /// The mean square of the rows along each axis, largest first.
    pub variances: Array1<f32>,
    /// One row of unit length for each axis.
    pub axes: Array2<f32>,
}

impl Pca {
    /// All axes, about the origin: centre the rows first to get those about their mean.
    pub fn new(rows: ArrayView2<f32>) -> Self {
        let (sums, axes) = eigen(product(rows.t(), rows));
        Self { variances: sums / rows.nrows().max(1) as f32, axes }
    }

    /// Each row's coordinate along each axis, as a (row, axis) matrix, without making the axes. This is for rows that
    /// are longer than they are many.
    pub fn coordinates(rows: ArrayView2<f32>) -> Array2<f32> {
        let (sums, vectors) = eigen(product(rows, rows.t()));
        vectors.reversed_axes() * sums.sqrt()
    }
}

/// The eigenvalues of a Gram matrix, largest first, and its eigenvectors as rows.
///
/// Its rows are rotated in pairs until they are orthogonal. Each is then an eigenvector times its eigenvalue.
fn eigen(gram: Array2<f32>) -> (Array1<f32>, Array2<f32>) {
    /// Convergence is quadratic, and takes about ten sweeps.
    const MOST_SWEEPS: usize = 30;
    /// This share of the trace is added to every eigenvalue, so that no row vanishes.
    const SHIFT: f64 = 1e-5;

    let size = gram.nrows();
    let shift = SHIFT * f64::from(gram.diag().sum()) + 1e-30;
    let mut rows =
        Array2::from_shape_fn((size, size), |at| f64::from(gram[at]) + if at.0 == at.1 { shift } else { 0.0 });
    for _ in 0..MOST_SWEEPS {
        if !sweep(&mut rows) {
            break;
        }
    }
    let lengths = rows.map_axis(Axis(1), |row| row.dot(&row).sqrt());
    let order = argsort(&lengths.iter().map(|&length| (shift - length) as f32).collect::<Vec<_>>());
    let values = order.iter().map(|&axis| (lengths[axis] - shift).max(0.0) as f32).collect();
    (values, Array2::from_shape_fn((size, size), |(axis, at)| (rows[[order[axis], at]] / lengths[order[axis]]) as f32))
}

/// Makes each pair of rows orthogonal in turn, by a Givens rotation, and gives whether any needed it.
fn sweep(rows: &mut Array2<f64>) -> bool {
    /// The data have single precision, so a smaller cosine is zero.
    const NEGLIGIBLE: f64 = 1e-8;

    let mut squares = rows.map_axis(Axis(1), |row| row.dot(&row));
    let mut has_rotated = false;
    for q in 1..rows.nrows() {
        let (mut earlier, mut rest) = rows.view_mut().split_at(Axis(0), q);
        let mut second = rest.row_mut(0);
        for (p, first) in earlier.outer_iter_mut().enumerate() {
            let overlap = first.dot(&second);
            if overlap.abs() > NEGLIGIBLE * (squares[p] * squares[q]).sqrt() {
                has_rotated = true;
                // The longer row goes first, which speeds convergence.
                let (sin, cos) = (0.5 * (2.0 * overlap).atan2(squares[p] - squares[q])).sin_cos();
                Zip::from(first)
                    .and(&mut second)
                    .for_each(|a, b| (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a));
                let total = squares[p] + squares[q];
                squares[p] = 0.5 * (total + (squares[p] - squares[q]).hypot(2.0 * overlap));
                squares[q] = (total - squares[p]).max(0.0);
            }
        }
    }
    has_rotated
}

#[cfg(test)]
mod tests {
    use ndarray::{array, s};

    use super::*;
    use crate::matrix::noise;

    fn is_small(difference: Array2<f32>) -> bool {
        difference.iter().all(|value| value.abs() < 1e-4)
    }

    #[test]
    fn rows_along_a_line_have_it_as_their_first_axis() {
        let Pca { variances, axes } = Pca::new(array![[3.0, 4.0], [-3.0, -4.0]].view());
        assert!((variances[0] - 25.0).abs() < 1e-4 && variances[1] < 1e-4);
        assert!((axes.row(0).dot(&array![0.6, 0.8]).abs() - 1.0).abs() < 1e-6);
    }

    #[test]
    fn the_axes_are_orthonormal_and_decorrelate_the_rows() {
        for (count, length) in [(400, 150), (5, 12), (0, 3)] {
            let rows = noise(count, length);
            let Pca { variances, axes } = Pca::new(rows.view());
            let along = rows.dot(&axes.t());
            assert!(is_small(axes.dot(&axes.t()) - Array2::<f32>::eye(length)));
            assert!(is_small(along.t().dot(&along) / count.max(1) as f32 - Array2::from_diag(&variances)));
            assert!(variances.iter().is_sorted_by(|a, b| a >= b));
        }
    }

    #[test]
    fn coordinates_are_those_along_the_axes_but_for_their_signs() {
        let rows = noise(6, 30);
        let along = rows.dot(&Pca::new(rows.view()).axes.slice(s![..6, ..]).t());
        assert!(is_small(Pca::coordinates(rows.view()).abs() - along.abs()));
    }
}
