//! Matrix products. Those of `ndarray` pick their vector instructions at run time.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView2, s};

use crate::interrupt::checkpoint;

/// Rows of a Gram matrix that are made at a time. Narrower bands waste less above the diagonal, but run slower.
const BAND: usize = 96;

/// The product, laid out by rows whatever the layout of its factors.
pub fn product(left: ArrayView2<f32>, right: ArrayView2<f32>) -> Array2<f32> {
    checkpoint();
    let mut result = Array2::zeros((left.nrows(), right.ncols()));
    general_mat_mul(1.0, &left, &right, 0.0, &mut result);
    result
}

/// A vector scaled to a length of 1. One of zeros stays so.
pub fn normalised(vector: Array1<f32>) -> Array1<f32> {
    let length = vector.dot(&vector).sqrt();
    vector / length.max(f32::MIN_POSITIVE)
}

/// The product of each row with each earlier row and itself, in about half the time of the whole Gram matrix. What
/// lies above the diagonal is not to be used.
pub fn lower_gram(rows: ArrayView2<f32>) -> Array2<f32> {
    let count = rows.nrows();
    let mut gram = Array2::zeros((count, count));
    for start in (0..count).step_by(BAND) {
        checkpoint();
        let end = (start + BAND).min(count);
        let earlier = rows.slice(s![..end, ..]).reversed_axes();
        general_mat_mul(
            1.0,
            &rows.slice(s![start..end, ..]),
            &earlier,
            0.0,
            &mut gram.slice_mut(s![start..end, ..end]),
        );
    }
    gram
}

/// Values without a pattern, for tests.
#[cfg(test)]
pub(crate) fn noise(rows: usize, columns: usize) -> Array2<f32> {
    use rand::RngExt;
    let mut random = crate::generator(rows as u64, 0, columns as u64);
    Array2::from_shape_fn((rows, columns), |_| random.random_range(-1.0..1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lower_half_is_that_of_the_whole_product() {
        for count in [0, 1, BAND, 2 * BAND + 5] {
            let rows = noise(count, 7);
            let lower = lower_gram(rows.view());
            let whole = product(rows.view(), rows.t());
            assert!(whole.indexed_iter().all(|(at, value)| at.1 > at.0 || (lower[at] - value).abs() < 1e-5));
        }
    }
}
