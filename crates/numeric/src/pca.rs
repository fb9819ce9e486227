//! Principal component analysis, by the cyclic Jacobi method on the smaller of the two Gram matrices. It suits a few
//! hundred features, or a few hundred rows of any length.

use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, s};

use crate::product;

/// Convergence is quadratic, and takes about ten sweeps.
const MOST_SWEEPS: usize = 30;
/// What lies off the diagonal is negligible below this share of the trace, since the data have single precision.
const NEGLIGIBLE: f64 = 1e-10;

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
fn eigen(gram: Array2<f32>) -> (Array1<f32>, Array2<f32>) {
    let size = gram.nrows();
    let mut matrix = gram.mapv(f64::from);
    let mut vectors = Array2::eye(size);
    let negligible = NEGLIGIBLE * matrix.diag().sum();
    for _ in 0..MOST_SWEEPS {
        let mut is_diagonal = true;
        for (p, q) in (0..size).flat_map(|p| (p + 1..size).map(move |q| (p, q))) {
            if matrix[[p, q]].abs() > negligible {
                is_diagonal = false;
                let angle = 0.5 * (2.0 * matrix[[p, q]] / (matrix[[p, p]] - matrix[[q, q]])).atan();
                rotate(&mut vectors, p, q, angle);
                rotate(&mut matrix, p, q, angle);
                matrix.swap_axes(0, 1);
                rotate(&mut matrix, p, q, angle);
            }
        }
        if is_diagonal {
            break;
        }
    }
    let mut order: Vec<usize> = (0..size).collect();
    order.sort_by(|&a, &b| matrix[[b, b]].total_cmp(&matrix[[a, a]]));
    let values = order.iter().map(|&axis| matrix[[axis, axis]].max(0.0) as f32).collect();
    (values, vectors.select(Axis(0), &order).as_standard_layout().mapv(|value| value as f32))
}

/// A Givens rotation of two rows.
fn rotate(matrix: &mut Array2<f64>, p: usize, q: usize, angle: f64) {
    let (sin, cos) = angle.sin_cos();
    let (first, second) = matrix.multi_slice_mut((s![p, ..], s![q, ..]));
    Zip::from(first).and(second).for_each(|a, b| (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a));
}

#[cfg(test)]
mod tests {
    use ndarray::array;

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
        for (count, length) in [(200, 40), (5, 12), (0, 3)] {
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
