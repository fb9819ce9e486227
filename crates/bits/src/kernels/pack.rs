//! Bytes to bits.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};

/// Packs rows of `columns` bytes, each into words of its own. A bit is ON if its byte is at least `threshold`.
pub(crate) fn pack(level: Level, bytes: &[u8], columns: usize, threshold: u8, words: &mut [u64]) {
    if columns > 0 {
        dispatch!(level, simd => {
            for (bytes, words) in bytes.chunks_exact(columns).zip(words.chunks_exact_mut(columns.div_ceil(64))) {
                pack_row(simd, bytes, threshold, words);
            }
        });
    }
}

#[inline(always)]
fn pack_row<S: Simd>(simd: S, bytes: &[u8], threshold: u8, words: &mut [u64]) {
    let (whole, rest) = bytes.as_chunks::<64>();
    for (word, bytes) in words.iter_mut().zip(whole) {
        *word = pack_word(simd, bytes, threshold);
    }
    if let Some(word) = words.get_mut(whole.len()) {
        *word = match bytes.last_chunk() {
            Some(last) => pack_word(simd, last, threshold) >> (64 - rest.len()),
            None => rest.iter().rev().fold(0, |word, &byte| word << 1 | u64::from(byte >= threshold)),
        };
    }
}

#[inline(always)]
fn pack_word<S: Simd>(simd: S, bytes: &[u8; 64], threshold: u8) -> u64 {
    u8x64::from_slice(simd, bytes).simd_ge(threshold).to_bitmask()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::BitMatrix;
    use crate::testing::{levels, random};

    #[test]
    fn every_back_end_equals_plain_comparison_at_every_width() {
        for columns in 0..=600 {
            let random = &mut random(columns);
            let threshold = columns as u8;
            let bytes: Vec<u8> = (0..3 * columns).map(|_| random.random()).collect();
            let wanted = BitMatrix::from_fn(3, columns, |row, column| bytes[row * columns + column] >= threshold);
            for level in levels() {
                let mut words = vec![u64::MAX; 3 * columns.div_ceil(64)];
                pack(level, &bytes, columns, threshold, &mut words);
                assert_eq!(words, wanted.view().words(), "{columns} columns, {level:?}");
            }
        }
    }
}
