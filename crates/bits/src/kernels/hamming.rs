//! Hamming distances between all pairs of rows.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::lookup;
use super::sliced::carry_save;
use crate::BitRows;

/// Rows compared with one row at a time, so that they share its loads.
const TILE: usize = 4;
/// Words of the inner rows that stay in the L1 cache while the outer rows pass.
const INNER_WORDS: usize = 2048;
/// Words of the outer rows that stay in the L2 cache while the blocks of inner rows pass.
const OUTER_WORDS: usize = 16384;
/// With fewer `others` than this, a partly filled tile would waste much, so tiles are made of `rows`.
const FEW: usize = 16;

/// Rows must be equally long, at most `u32::MAX` bits, and `distances` must have room for all pairs.
pub(crate) fn all_pairs(level: Level, rows: BitRows, others: BitRows, distances: &mut [u32]) {
    if distances.is_empty() {
        return;
    }
    match rows.stride() {
        0 => distances.fill(0),
        1 => short::<1>(level, rows, others, distances),
        2 => short::<2>(level, rows, others, distances),
        3 => short::<3>(level, rows, others, distances),
        4 => short::<4>(level, rows, others, distances),
        5 => short::<5>(level, rows, others, distances),
        6 => short::<6>(level, rows, others, distances),
        7 => short::<7>(level, rows, others, distances),
        _ if lookup::suits(level, rows, others) => lookup::all_pairs(level, rows, others, distances),
        _ => {
            let (outer, inner, steps) = if others.rows < FEW && others.rows < rows.rows {
                (others, rows, (1, others.rows))
            } else {
                (rows, others, (others.rows, 1))
            };
            dispatch!(level, simd => long(simd, outer, inner, steps, distances));
        }
    }
}

/// Rows shorter than the widest vector. Given their length, the compiler vectorises across rows.
fn short<const WORDS: usize>(level: Level, rows: BitRows, others: BitRows, distances: &mut [u32]) {
    let rows = rows.words().as_chunks::<WORDS>().0;
    let others = others.words().as_chunks::<WORDS>().0;
    // With one other row, both orders write the same list, and this one has the long inner loop.
    let (rows, others) = if others.len() == 1 { (others, rows) } else { (rows, others) };
    dispatch!(level, _simd => {
        for (row, distances) in rows.iter().zip(distances.chunks_exact_mut(others.len())) {
            for (other, distance) in others.iter().zip(distances) {
                *distance = 0;
                for word in 0..WORDS {
                    *distance += (row[word] ^ other[word]).count_ones();
                }
            }
        }
    });
}

/// The distance from outer row `i` to inner row `j` goes to `distances[i * steps.0 + j * steps.1]`.
#[inline(always)]
fn long<S: Simd>(simd: S, outer: BitRows, inner: BitRows, steps: (usize, usize), distances: &mut [u32]) {
    let stride = outer.stride();
    let outer_block = OUTER_WORDS.div_ceil(stride);
    let inner_block = INNER_WORDS.div_ceil(stride * TILE) * TILE;
    let fresh = S::u64s::from_fn(simd, |lane| if lane + stride % S::u64s::LEN >= S::u64s::LEN { !0 } else { 0 });
    for outer_start in (0..outer.rows).step_by(outer_block) {
        for inner_start in (0..inner.rows).step_by(inner_block) {
            let block = inner.slice(inner_start..inner_start + inner_block);
            for i in outer_start..outer.rows.min(outer_start + outer_block) {
                let row = &outer.words()[i * stride..][..stride];
                let distances = &mut distances[i * steps.0 + inner_start * steps.1..];
                for j in (0..block.rows).step_by(TILE) {
                    // A tile that overhangs repeats the last row.
                    let last = block.rows - 1;
                    let places = [j, last.min(j + 1), last.min(j + 2), last.min(j + 3)];
                    let other = |index: usize| &block.words()[places[index] * stride..][..stride];
                    let found = tile(simd, row, [other(0), other(1), other(2), other(3)], fresh);
                    for index in 0..TILE {
                        distances[places[index] * steps.1] = found[index];
                    }
                }
            }
        }
    }
}

/// `fresh` marks the lanes of a row's last vector that no whole vector covers.
#[inline(always)]
fn tile<S: Simd>(simd: S, row: &[u64], others: [&[u64]; TILE], fresh: S::u64s) -> [u32; TILE] {
    let lanes = S::u64s::LEN;
    let mut sums = [S::u64s::splat(simd, 0); TILE];
    let mut done = 0;
    // Only the widest vectors have an instruction that counts bits.
    if lanes < 8 {
        done = row.len() - row.len() % (8 * lanes);
        for index in 0..TILE {
            for (row, other) in row.chunks_exact(8 * lanes).zip(others[index].chunks_exact(8 * lanes)) {
                sums[index] += count_eight(simd, row, other);
            }
        }
    }
    while done + lanes <= row.len() {
        for index in 0..TILE {
            sums[index] += difference(simd, row, others[index], done).count_ones();
        }
        done += lanes;
    }
    if done < row.len() {
        for index in 0..TILE {
            sums[index] += (difference(simd, row, others[index], row.len() - lanes) & fresh).count_ones();
        }
    }
    // Two sums share each pass across the lanes.
    let (first, second) = ((sums[0] | (sums[1] << 32)).reduce_sum(), (sums[2] | (sums[3] << 32)).reduce_sum());
    [first as u32, (first >> 32) as u32, second as u32, (second >> 32) as u32]
}

#[inline(always)]
fn difference<S: Simd>(simd: S, row: &[u64], other: &[u64], start: usize) -> S::u64s {
    let range = start..start + S::u64s::LEN;
    S::u64s::from_slice(simd, &row[range.clone()]) ^ S::u64s::from_slice(simd, &other[range])
}

/// The differing bits of eight vectors. Carry-save adders leave only four vectors to count.
#[inline(always)]
fn count_eight<S: Simd>(simd: S, row: &[u64], other: &[u64]) -> S::u64s {
    let mut bits = [S::u64s::splat(simd, 0); 8];
    for (index, bits) in bits.iter_mut().enumerate() {
        *bits = difference(simd, row, other, index * S::u64s::LEN);
    }
    let mut ones = bits[0];
    let mut twos = carry_save(&mut ones, bits[1], bits[2]);
    let (a, b) = (carry_save(&mut ones, bits[3], bits[4]), carry_save(&mut ones, bits[5], bits[6]));
    let fours = carry_save(&mut twos, a, b);
    ones.count_ones() + bits[7].count_ones() + (twos.count_ones() << 1) + (fours.count_ones() << 2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{levels, matrix, random};

    fn check(rows: usize, others: usize, columns: usize) {
        let random = &mut random(columns);
        let (a, b) = (matrix(rows, columns, random), matrix(others, columns, random));
        let plain = |i, j| (0..columns).filter(|&column| a.get(i, column) != b.get(j, column)).count() as u32;
        let wanted: Vec<_> = (0..rows * others).map(|pair| plain(pair / others, pair % others)).collect();
        for level in levels() {
            let mut distances = vec![u32::MAX; rows * others];
            all_pairs(level, a.view(), b.view(), &mut distances);
            assert_eq!(distances, wanted, "{rows} × {others} × {columns}, {level:?}");
            if columns <= u16::MAX.into() {
                distances.fill(u32::MAX);
                lookup::all_pairs(level, a.view(), b.view(), &mut distances);
                assert_eq!(distances, wanted, "{rows} × {others} × {columns} by look-up, {level:?}");
            }
        }
    }

    #[test]
    fn every_back_end_equals_plain_comparison_at_every_width() {
        for columns in (0..=600).chain((601..4500).step_by(61)) {
            check(3 + columns % 5, 2 + columns % 19, columns);
            check(5, 1, columns);
        }
    }

    #[test]
    fn blocks_join_up() {
        for (rows, others, columns) in [(0, 3, 600), (3, 0, 600), (70, 19, 17_000), (35, 10, 4050), (3, 3, 140_000)] {
            check(rows, others, columns);
        }
    }

    #[test]
    fn panels_join_up_and_their_sums_fit() {
        check(513, 450, 460);
        check(3, 3, u16::MAX.into());
    }
}
