//! What this crate's kernels share.

use fearless_simd::{Simd, f32x16, prelude::*};

/// The values in a block.
pub(crate) const LANES: usize = 16;

/// The first block of these values, filled up with zeros.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32]) -> f32x16<S> {
    if let Some(whole) = values.get(..LANES) {
        return f32x16::from_slice(simd, whole);
    }
    let mut block = [0.0; LANES];
    block[..values.len()].copy_from_slice(values);
    f32x16::from_slice(simd, &block)
}

/// As much of a block as there is room for.
#[inline(always)]
pub(crate) fn store<S: Simd>(block: f32x16<S>, out: &mut [f32]) {
    match out.get_mut(..LANES) {
        Some(whole) => block.store_slice(whole),
        None => out.copy_from_slice(&block.to_array()[..out.len()]),
    }
}

/// Runs `work` compiled for the best vector instructions of this CPU. Whatever it calls must be `#[inline(always)]`.
macro_rules! vectorised {
    ($work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => $work)
    };
}

pub(crate) use vectorised;
