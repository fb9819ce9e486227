//! Hamming distances of large batches, by table look-up.
//!
//! A *panel* of the other rows is laid out with a row in each byte lane and four of its bits in each vector. One byte
//! shuffle then looks up how far all those nibbles are from the nibbles of two rows, one answer in each half of a
//! byte. That takes under three instructions per vector of compared bits where AVX2 needs seven to count them, every load
//! is aligned, and nothing is summed across lanes. Laying out a panel pays only if many rows meet it.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x16};

use crate::BitRows;

/// Vectors across a panel. Their eight running sums leave half of AVX2's registers free.
const VECTORS: usize = 4;
/// Words handled together: three distances between nibbles still fit half a byte, and 48 a whole one.
const GROUP: usize = 3;
/// Rows whose sums share the L1 cache with one group of the panel.
const BLOCK: usize = 32;
/// With fewer rows, laying out the panels costs more than it saves.
const LEAST_ROWS: usize = 512;

/// For two nibbles in a byte, their distances to each of the sixteen nibbles, in the same halves.
static DISTANCES: [[u8; 16]; 256] = {
    let mut table = [[0; 16]; 256];
    let mut index = 0usize;
    while index < 256 * 16 {
        let pair = index / 16;
        let nibble = index % 16;
        table[pair][nibble] = (((pair % 16) ^ nibble).count_ones() + 16 * ((pair / 16) ^ nibble).count_ones()) as u8;
        index += 1;
    }
    table
};

/// For each nibble of a word and each word of a group, that nibble of all rows of the panel.
type Group<S> = [[[<S as Simd>::u8s; VECTORS]; GROUP]; 16];
/// Each vector of bytes widens to two.
type Sums<S> = [[<S as Simd>::u16s; 2]; VECTORS];

/// Whether this kernel can take the batch, and is the quicker one for it.
pub(super) fn suits(level: Level, rows: BitRows, others: BitRows) -> bool {
    fn panel<S: Simd>(_: S) -> usize {
        VECTORS * S::u8s::LEN
    }
    // Narrower vectors may have no byte shuffle.
    let panel = dispatch!(level, simd => panel(simd));
    let is_filled = others.rows.next_multiple_of(panel) - others.rows < others.rows / 3;
    panel >= 128 && is_filled && rows.rows >= LEAST_ROWS && rows.columns <= usize::from(u16::MAX)
}

/// Rows must be equally long, at most `u16::MAX` bits, and `distances` must have room for all pairs.
pub(super) fn all_pairs(level: Level, rows: BitRows, others: BitRows, distances: &mut [u32]) {
    dispatch!(level, simd => run(simd, rows, others, distances));
}

#[inline(always)]
fn run<S: Simd>(simd: S, rows: BitRows, others: BitRows, distances: &mut [u32]) {
    let width = VECTORS * S::u8s::LEN;
    let mut panel: Vec<Group<S>> =
        vec![[[[S::u8s::splat(simd, 0); VECTORS]; GROUP]; 16]; rows.stride().div_ceil(GROUP)];
    for first_other in (0..others.rows).step_by(width) {
        let members = others.slice(first_other..first_other + width);
        lay_out::<S>(members, &mut panel);
        for first_row in (0..rows.rows).step_by(BLOCK) {
            let block = rows.slice(first_row..first_row + BLOCK);
            let mut sums = [[[[S::u16s::splat(simd, 0); 2]; VECTORS]; 2]; BLOCK / 2];
            for (index, group) in panel.iter().enumerate() {
                for (pair, sums) in sums[..block.rows.div_ceil(2)].iter_mut().enumerate() {
                    add_group(simd, group, [words(block, 2 * pair, index), words(block, 2 * pair + 1, index)], sums);
                }
            }
            for (row, sums) in sums.as_flattened()[..block.rows].iter().enumerate() {
                let distances = &mut distances[(first_row + row) * others.rows + first_other..][..members.rows];
                store::<S>(sums, distances);
            }
        }
    }
}

/// One group of a row's words, with zeros beyond the row or the rows.
#[inline(always)]
fn words(rows: BitRows, row: usize, group: usize) -> [u64; GROUP] {
    match *rows.slice(row..row + 1).words().get(group * GROUP..).unwrap_or_default() {
        [a, b, c, ..] => [a, b, c],
        [a, b] => [a, b, 0],
        [a] => [a, 0, 0],
        [] => [0; GROUP],
    }
}

#[inline(always)]
fn lay_out<S: Simd>(members: BitRows, panel: &mut [Group<S>]) {
    for (index, group) in panel.iter_mut().enumerate() {
        for member in 0..members.rows.min(VECTORS * S::u8s::LEN) {
            let vector = member / S::u8s::LEN;
            let lane = member % S::u8s::LEN;
            for (place, word) in words(members, member, index).into_iter().enumerate() {
                for (nibble, vectors) in group.iter_mut().enumerate() {
                    vectors[place][vector].as_mut_slice()[lane] = (word >> (4 * nibble)) as u8 & 15;
                }
            }
        }
    }
}

#[inline(always)]
fn add_group<S: Simd>(simd: S, group: &Group<S>, [first, second]: [[u64; GROUP]; 2], sums: &mut [Sums<S>; 2]) {
    const LOW: u64 = 0x0f0f_0f0f_0f0f_0f0f;
    // For the even and the odd nibbles of each word, the nibbles of both rows side by side.
    let mut pairs = [[[0; 8]; GROUP]; 2];
    for (place, (first, second)) in first.into_iter().zip(second).enumerate() {
        pairs[0][place] = (first & LOW | (second & LOW) << 4).to_le_bytes();
        pairs[1][place] = (first >> 4 & LOW | second & !LOW).to_le_bytes();
    }
    let zero = S::u8s::splat(simd, 0);
    let mut plain = [zero; VECTORS];
    let mut shifted = [zero; VECTORS];
    for (nibble, vectors) in group.iter().enumerate() {
        let mut found = [zero; VECTORS];
        for (pairs, vectors) in pairs[nibble % 2].iter().zip(vectors) {
            let table = S::u8s::block_splat(u8x16::from_slice(simd, &DISTANCES[usize::from(pairs[nibble / 2])]));
            for (found, &vector) in found.iter_mut().zip(vectors) {
                *found += table.swizzle_dyn_within_blocks(vector);
            }
        }
        for vector in 0..VECTORS {
            plain[vector] += found[vector];
            shifted[vector] += (S::u16s::from_bytes(found[vector]) >> 4).to_bytes();
        }
    }
    for vector in 0..VECTORS {
        for (sums, found) in sums.iter_mut().zip(separate::<S>(plain[vector], shifted[vector])) {
            let (left, right) = found.widen();
            sums[vector] = [sums[vector][0] + left, sums[vector][1] + right];
        }
    }
}

/// The sums of the lower and of the upper halves of some bytes, from the wrapped sums of those bytes as they were, and
/// shifted down by four bits in pairs.
///
/// Each wrapped sum is one wanted sum plus sixteen times the next, and the last of a pair stands alone. Peeling them
/// off once here saves masking every term.
#[inline(always)]
fn separate<S: Simd>(plain: S::u8s, shifted: S::u8s) -> [S::u8s; 2] {
    let intruder = (S::u16s::from_bytes(plain - (shifted << 4)) >> 4) & 0x00f0;
    let upper = shifted - intruder.to_bytes();
    [plain - (upper << 4), upper]
}

#[inline(always)]
fn store<S: Simd>(sums: &Sums<S>, distances: &mut [u32]) {
    for (distances, sums) in distances.chunks_mut(S::u16s::LEN).zip(sums.as_flattened()) {
        if distances.len() == S::u16s::LEN {
            let (left, right) = sums.widen();
            let halves = distances.split_at_mut(S::u32s::LEN);
            left.store_slice(halves.0);
            right.store_slice(halves.1);
        } else {
            distances.iter_mut().zip(sums.as_slice()).for_each(|(distance, &sum)| *distance = sum.into());
        }
    }
}
