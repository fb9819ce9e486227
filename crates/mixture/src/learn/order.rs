//! The order in which rows are learned from, and components reported.

use aog_bits::{BitMatrix, BitRows};

use crate::{Error, Mixture, Statistics};

pub(super) fn heaviest_first(mixture: &Mixture, statistics: &Statistics) -> Result<(Mixture, Statistics), Error> {
    let mut order: Vec<usize> = (0..mixture.components()).collect();
    order.sort_by(|&a, &b| mixture.weights()[b].total_cmp(&mixture.weights()[a]));
    let components: Vec<_> = order.iter().map(|&index| (mixture, index, mixture.weights()[index])).collect();
    Ok((mixture.assembled(&components)?, statistics.reordered(&order)))
}

/// The rows in an order that follows from them alone, so that a seed draws the same ones from any shuffle.
pub(super) fn canonical(rows: BitRows) -> Result<BitMatrix, Error> {
    let words = rows.words().chunks_exact(rows.words().len() / rows.rows());
    // Most comparisons then need only the hash, which is Fibonacci's.
    let hash = |row: &[u64]| {
        row.iter().fold(0u64, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    };
    let mut order: Vec<_> = words.enumerate().map(|(index, row)| (hash(row), row, index)).collect();
    order.sort_unstable();
    Ok(rows.select(&order.into_iter().map(|(_, _, index)| index).collect::<Vec<_>>())?)
}
