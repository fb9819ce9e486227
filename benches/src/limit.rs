//! Bare loops that show what the machine can do at most. `benches/README.md` holds the kernels against them.

use std::hint::black_box;

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use crate::case::{Case, work};

pub(crate) const CASES: &[Case] = &[
    ("multiply_add", || work(|| dispatch!(Level::new(), simd => multiply_add(simd)))),
    ("count_bits", || {
        let words = vec![1; CACHED_WORDS];
        work(move || dispatch!(Level::new(), simd => count_bits(simd, &words)))
    }),
    ("read", || {
        let words = vec![1_u64; BYTES / 8];
        work(move || dispatch!(Level::new(), _simd => black_box(&words).iter().fold(0, |all, word| all ^ word)))
    }),
    ("write", || {
        let mut bytes = vec![0_u8; BYTES];
        work(move || black_box(&mut bytes).fill(1))
    }),
];

const MULTIPLY_ADDS: usize = 96_000_000;
const COUNTED_WORDS: usize = 10_240_000;
/// Few enough for the first cache.
const CACHED_WORDS: usize = 2048;
/// The size of the benchmarks' largest matrices.
const BYTES: usize = 10_000_000;

#[inline(always)]
fn multiply_add<S: Simd>(simd: S) {
    // Twelve independent sums hide the latency, and fit AVX2's registers.
    let (factor, mut sums) = black_box((S::f32s::splat(simd, 0.5), [S::f32s::splat(simd, 1.0); 12]));
    for _ in 0..MULTIPLY_ADDS * size_of::<f32>() / size_of_val(&sums) {
        for sum in &mut sums {
            *sum = sum.mul_add(factor, factor);
        }
    }
    black_box(sums);
}

/// The exclusive or, count and sum of a Hamming distance.
#[inline(always)]
fn count_bits<S: Simd>(simd: S, words: &[u64]) {
    let (others, mut sums) = black_box(([S::u64s::splat(simd, 5); 4], [S::u64s::splat(simd, 0); 4]));
    for _ in 0..COUNTED_WORDS / words.len() / others.len() {
        for run in black_box(words).chunks_exact(size_of::<S::u64s>() / size_of::<u64>()) {
            for (sum, other) in sums.iter_mut().zip(others) {
                *sum += (S::u64s::from_slice(simd, run) ^ other).count_ones();
            }
        }
    }
    black_box(sums);
}
