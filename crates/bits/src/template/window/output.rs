//! From bit-sliced counters to counts, or to a bit for each position that reaches a threshold.

use fearless_simd::{Simd, prelude::*, u64x8};

use crate::kernels::sliced::{LANES, unslice};

/// Where the counts go.
pub(crate) enum Output<'a> {
    /// A count for each position.
    Counts(&'a mut [u16]),
    /// A bit for each position, in packed rows whose unused bits are left with junk.
    AtLeast(usize, &'a mut [u64]),
}

impl Output<'_> {
    /// Takes the counters of the 512 positions from `(row, column)`, in a row of `columns` positions.
    #[inline(always)]
    pub(super) fn write<S: Simd>(
        &mut self,
        simd: S,
        planes: &[u64x8<S>],
        (row, column): (usize, usize),
        columns: usize,
    ) {
        let used = (columns - column).min(64 * LANES);
        match self {
            Self::Counts(counts) => {
                let (whole, rest) = counts[row * columns + column..][..used].as_chunks_mut();
                for (lane, counts) in whole.iter_mut().enumerate() {
                    unslice(simd, planes, lane, counts);
                }
                if !rest.is_empty() {
                    let mut counts = [0; 64];
                    unslice(simd, planes, whole.len(), &mut counts);
                    rest.copy_from_slice(&counts[..rest.len()]);
                }
            }
            Self::AtLeast(least, words) => {
                // Compared from the lowest bit up, so that each higher bit overrules those before it.
                let mut reached = u64x8::splat(simd, u64::MAX);
                for (bit, &plane) in planes.iter().enumerate() {
                    reached = if *least >> bit & 1 == 1 { reached & plane } else { reached | plane };
                }
                let words = &mut words[row * columns.div_ceil(64) + column / 64..][..used.div_ceil(64)];
                if *least >> planes.len() == 0 {
                    words.copy_from_slice(&reached.as_slice()[..words.len()]);
                } else {
                    words.fill(0);
                }
            }
        }
    }
}
