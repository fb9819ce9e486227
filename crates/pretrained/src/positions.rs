//! Position embeddings for a grid of any size, by bicubic interpolation as PyTorch does it.

use aog_numeric::product;
use ndarray::{Array2, ArrayView3, Axis};

/// The square table of (row, column, channel), stretched over a grid. It has a row for each cell.
pub(crate) fn interpolated(table: ArrayView3<f32>, rows: usize, columns: usize) -> Array2<f32> {
    let (side, _, width) = table.dim();
    let across = taps(side, columns);
    let mut result = Array2::zeros((rows * columns, width));
    for (down, mut cells) in taps(side, rows).outer_iter().zip(result.axis_chunks_iter_mut(Axis(0), columns)) {
        let mut line = Array2::zeros((side, width));
        let near = down.iter().zip(table.outer_iter()).filter(|(tap, _)| **tap != 0.0);
        near.for_each(|(&tap, row)| line.scaled_add(tap, &row));
        cells.assign(&product(across.view(), line.view()));
    }
    result
}

/// Keys's cubic kernel, as a (new place, old place) matrix. The border is repeated.
fn taps(from: usize, to: usize) -> Array2<f32> {
    const SLOPE: f32 = -0.75;

    let mut taps = Array2::zeros((to, from));
    for (place, mut row) in taps.outer_iter_mut().enumerate() {
        let at = (place as f32 + 0.5) * from as f32 / to as f32 - 0.5;
        for source in [-1.0, 0.0, 1.0, 2.0].map(|step| at.floor() + step) {
            let gap = (source - at).abs();
            row[(source as usize).min(from - 1)] += match gap <= 1.0 {
                true => ((SLOPE + 2.0) * gap - (SLOPE + 3.0)) * gap * gap + 1.0,
                false => SLOPE * (((gap - 5.0) * gap + 8.0) * gap - 4.0),
            };
        }
    }
    taps
}
