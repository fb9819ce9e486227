//! How often each column is ON.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u64x8};

use super::sliced::{HOT_PLANES, LANES, MAX_PLANES, add, run_of, unslice};
use crate::BitRows;

/// Rows counted between two readings of the counters: enough to hide that cost, few enough to stay in the L2 cache
/// while one vector of columns after the other is counted.
const BATCH: usize = 496;

/// Adds the chosen rows, which must exist, to `counts`.
pub(crate) fn add_rows(level: Level, rows: BitRows, mut chosen: impl Iterator<Item = usize>, counts: &mut [u32]) {
    let mut starts = Vec::new();
    loop {
        starts.clear();
        starts.extend(chosen.by_ref().take(BATCH).map(|row| row * rows.stride()));
        if starts.is_empty() {
            return;
        }
        dispatch!(level, simd => add_batch(simd, rows.padded, &starts, counts));
    }
}

#[inline(always)]
fn add_batch<S: Simd>(simd: S, words: &[u64], starts: &[usize], counts: &mut [u32]) {
    let mut planes = [u64x8::splat(simd, 0); MAX_PLANES];
    let planes = &mut planes[..HOT_PLANES.max(starts.len().ilog2() as usize + 1)];
    for (vector, counts) in counts.chunks_mut(64 * LANES).enumerate() {
        planes.fill(u64x8::splat(simd, 0));
        // The last vector runs on into the next row. Those lanes are never read.
        let words = &words[vector * LANES..];
        add(
            planes,
            starts,
            #[inline(always)]
            |&start| u64x8::load_array_ref(simd, run_of(words, start)),
        );
        for (lane, counts) in counts.chunks_mut(64).enumerate() {
            let mut found = [0; 64];
            unslice(simd, planes, lane, &mut found);
            for (count, found) in counts.iter_mut().zip(&found) {
                *count += u32::from(*found);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::{levels, matrix, random};

    #[test]
    fn every_back_end_equals_plain_counting_at_every_width() {
        for columns in (0..=600).chain([4050]) {
            let random = &mut random(columns);
            let matrix = matrix(9, columns, random);
            let many = if columns % 25 == 0 { 2 * BATCH + columns % 3 } else { columns % 71 };
            // Choosing only the full row fills the counters.
            let among = if columns % 2 == 0 { 9 } else { 1 };
            let chosen: Vec<_> = (0..many).map(|_| random.random_range(0..among)).collect();
            let plain = |column| chosen.iter().filter(|&&row| matrix.get(row, column)).count() as u32;
            let wanted: Vec<_> = (0..columns).map(plain).collect();
            for level in levels() {
                let mut counts = vec![0; columns];
                add_rows(level, matrix.view(), chosen.iter().copied(), &mut counts);
                assert_eq!(counts, wanted, "{columns} columns, {level:?}");
            }
        }
    }
}
