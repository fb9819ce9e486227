//! Matrix products on one thread, so that no sum depends on how many there are.

use faer::{Accum, MatMut, MatRef, Par};
use ndarray::{Array2, ArrayView2, ArrayViewMut1, Axis};

pub(crate) fn product(left: ArrayView2<f32>, right: ArrayView2<f32>) -> Array2<f32> {
    let (rows, columns) = (left.nrows(), right.ncols());
    let mut result = Array2::zeros((rows, columns));
    match (matrix(left), matrix(right), result.as_slice_mut()) {
        (Some(left), Some(right), Some(out)) => {
            let out = MatMut::from_row_major_slice_mut(out, rows, columns);
            faer::linalg::matmul::matmul(out, Accum::Replace, left, right, 1.0, Par::Seq);
            result
        }
        _ => left.dot(&right),
    }
}

fn matrix<'a>(view: ArrayView2<'a, f32>) -> Option<MatRef<'a, f32>> {
    let (rows, columns) = view.dim();
    let by_rows = view.to_slice().map(|values| MatRef::from_row_major_slice(values, rows, columns));
    by_rows.or_else(|| Some(MatRef::from_column_major_slice(view.reversed_axes().to_slice()?, rows, columns)))
}

/// The matrices side by side. They have equally many rows.
pub(crate) fn side_by_side(blocks: &[Array2<f32>]) -> Array2<f32> {
    let (rows, columns) = (blocks.first().map_or(0, Array2::nrows), blocks.iter().map(Array2::ncols).sum());
    let mut joined = Array2::zeros((rows, columns));
    let mut start = 0;
    for block in blocks {
        joined.slice_axis_mut(Axis(1), (start..start + block.ncols()).into()).assign(block);
        start += block.ncols();
    }
    joined
}

/// Turns log odds into probabilities.
pub(crate) fn softmax(mut odds: ArrayViewMut1<f32>) {
    let highest = odds.fold(f32::NEG_INFINITY, |highest, &value| highest.max(value));
    // The floor keeps subnormal numbers away, which are very slow.
    odds.mapv_inplace(|value| (value - highest).max(-30.0).exp());
    odds /= odds.sum();
}

/// The place of the first of the greatest values.
pub(crate) fn argmax(values: impl IntoIterator<Item = f32>) -> usize {
    let higher = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    values.into_iter().enumerate().fold((0, f32::NEG_INFINITY), higher).0
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;

    #[test]
    fn products_equal_ndarrays_in_every_layout() {
        let square = Array2::from_shape_fn((6, 6), |(row, column)| (row * 7 % 5 + column * column) as f32);
        for left in [square.view(), square.t(), square.slice(s![..;2, ..]), square.slice(s![..0, ..])] {
            for right in [square.view(), square.t(), square.slice(s![.., 1..3])] {
                assert_eq!(product(left, right), left.dot(&right));
            }
        }
    }
}
