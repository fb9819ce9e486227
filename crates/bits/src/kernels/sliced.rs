//! Bit-sliced counters: plane `p` holds bit `p` of 512 counts, so that one instruction advances them all.

use fearless_simd::{Simd, i8x64, mask8x64, prelude::*, u8x64, u16x32, u64x8};

/// Words in a vector.
pub(crate) const LANES: usize = crate::words::SPARE;
/// Counts have at most this many bits.
pub(crate) const MAX_PLANES: usize = 16;
/// The planes that stay in registers while [`add`] runs.
pub(crate) const HOT_PLANES: usize = 4;

/// A carry-save adder: leaves the low bit of `sum + a + b` in `sum`, and returns the high bit.
#[inline(always)]
pub(crate) fn carry_save<S: Simd, V: SimdInt<S>>(sum: &mut V, a: V, b: V) -> V {
    let odd = a ^ b;
    let carry = (a & b) | (odd & *sum);
    *sum ^= odd;
    carry
}

/// The `N` words from `start`, which must exist.
///
/// Clamping stands in for the bounds check, whose branch would make the compiler spill the registers of [`add`].
#[inline(always)]
pub(crate) fn run_of<const N: usize>(words: &[u64], start: usize) -> &[u64; N] {
    debug_assert!(start + N <= words.len());
    let last = words.len().checked_sub(N).expect("every matrix ends in spare words");
    words[start.min(last)..].first_chunk().expect("the start was clamped")
}

/// Adds the bits of every item to the counters, which wrap. There must be at least [`HOT_PLANES`] planes.
///
/// A Harley–Seal tree takes sixteen items with fifteen adders, and only its last carry ripples upwards.
#[inline(always)]
pub(crate) fn add<S: Simd, T>(planes: &mut [u64x8<S>], items: &[T], bits: impl Fn(&T) -> u64x8<S>) {
    let (stored, cold) = planes.split_at_mut(HOT_PLANES);
    let mut hot = [stored[0], stored[1], stored[2], stored[3]];
    let (sixteens, rest) = items.as_chunks::<16>();
    for items in sixteens {
        let (a, b) = (add_eight(&mut hot, &items[..8], &bits), add_eight(&mut hot, &items[8..], &bits));
        ripple(cold, carry_save(&mut hot[3], a, b));
    }
    let (fours, rest) = rest.as_chunks::<4>();
    for items in fours {
        let carry = add_four(&mut hot, items, &bits);
        ripple(cold, ripple(&mut hot[2..], carry));
    }
    for item in rest {
        ripple(cold, ripple(&mut hot, bits(item)));
    }
    stored.copy_from_slice(&hot);
}

#[inline(always)]
fn add_eight<S: Simd, T>(hot: &mut [u64x8<S>; HOT_PLANES], items: &[T], bits: &impl Fn(&T) -> u64x8<S>) -> u64x8<S> {
    let (a, b) = (add_four(hot, &items[..4], bits), add_four(hot, &items[4..], bits));
    carry_save(&mut hot[2], a, b)
}

#[inline(always)]
fn add_four<S: Simd, T>(hot: &mut [u64x8<S>; HOT_PLANES], items: &[T], bits: &impl Fn(&T) -> u64x8<S>) -> u64x8<S> {
    let a = carry_save(&mut hot[0], bits(&items[0]), bits(&items[1]));
    let b = carry_save(&mut hot[0], bits(&items[2]), bits(&items[3]));
    carry_save(&mut hot[1], a, b)
}

#[inline(always)]
fn ripple<S: Simd>(planes: &mut [u64x8<S>], mut carry: u64x8<S>) -> u64x8<S> {
    for plane in planes {
        (*plane, carry) = (*plane ^ carry, *plane & carry);
    }
    carry
}

/// Writes the 64 counts of one lane as integers.
#[inline(always)]
pub(crate) fn unslice<S: Simd>(simd: S, planes: &[u64x8<S>], lane: usize, counts: &mut [u16; 64]) {
    let (low, high) = planes.split_at(planes.len().min(8));
    let (first, second) = bytes(simd, low, lane).widen();
    let (first, second): (u16x32<S>, u16x32<S>) = if high.is_empty() {
        (first, second)
    } else {
        let high = bytes(simd, high, lane).widen();
        (first | (high.0 << 8), second | (high.1 << 8))
    };
    first.store_slice(&mut counts[..32]);
    second.store_slice(&mut counts[32..]);
}

#[inline(always)]
fn bytes<S: Simd>(simd: S, planes: &[u64x8<S>], lane: usize) -> u8x64<S> {
    let mut sum = i8x64::splat(simd, 0);
    for plane in planes.iter().rev() {
        // An ON bit becomes −1.
        sum = sum + sum - mask8x64::from_bitmask(simd, plane.as_slice()[lane]).to_vector();
    }
    sum.bitcast()
}
