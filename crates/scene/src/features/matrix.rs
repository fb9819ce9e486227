//! Joining matrices, and picking their rows.

use ndarray::{Array2, ArrayView2, Axis};

/// The matrices side by side. They have equally many rows.
pub(crate) fn side_by_side(blocks: &[Array2<f32>]) -> Array2<f32> {
    let rows = blocks.first().map_or(0, Array2::nrows);
    let columns = blocks.iter().map(Array2::ncols).sum();
    let mut joined = Array2::zeros((rows, columns));
    let mut start = 0;
    for block in blocks {
        joined.slice_axis_mut(Axis(1), (start..start + block.ncols()).into()).assign(block);
        start += block.ncols();
    }
    joined
}

/// The rows of all blocks, which have equally many columns.
pub(crate) fn stacked(blocks: Vec<Array2<f32>>) -> Array2<f32> {
    let shape = (blocks.iter().map(Array2::nrows).sum(), blocks.first().map_or(0, Array2::ncols));
    let mut all = Array2::zeros(shape);
    let mut start = 0;
    for block in blocks {
        all.slice_axis_mut(Axis(0), (start..start + block.nrows()).into()).assign(&block);
        start += block.nrows();
    }
    all
}

/// Unlike ndarray's own, the result is always laid out by rows.
pub(crate) fn select(table: ArrayView2<f32>, rows: &[usize]) -> Array2<f32> {
    let mut chosen = Array2::zeros((rows.len(), table.ncols()));
    chosen.outer_iter_mut().zip(rows).for_each(|(mut out, &row)| out.assign(&table.row(row)));
    chosen
}
