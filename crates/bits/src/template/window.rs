//! Weighted sums of image bits at every position of a window, 512 positions at a time.
//!
//! The bits under one place of the template, a *tap*, are a shifted run of the image's words, which is added to
//! bit-sliced counters. Sparse templates shift for each tap. Dense ones shift each run once, into a ring from which
//! all taps of that column read it as it passes.

mod output;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u64x8};

pub(crate) use self::output::Output;
use super::pattern::{Place, Sum, Template, WEIGHTS};
use crate::BitImage;
use crate::kernels::sliced::{HOT_PLANES, LANES, MAX_PLANES, add, run_of};

/// The ring pays once each run in it is read this often,
const LEAST_READS: usize = 4;
/// and is used only while it has at most this many runs for each tap, so that its size follows the work.
const MOST_RUNS: usize = 8;

/// A [`Place`] as a distance in one image's words, and a shift.
struct Tap {
    word: usize,
    shift: u32,
}

impl Tap {
    fn new(image: &BitImage, (channel, row, column): Place) -> Self {
        Self { word: (channel * image.height() + row) * image.view().stride() + column / 64, shift: column as u32 }
    }

    /// The bit under this tap for the 512 positions from the start of `words`.
    #[inline(always)]
    fn bits<S: Simd>(&self, simd: S, words: &[u64]) -> u64x8<S> {
        let run = run_of::<{ LANES + 1 }>(words, self.word);
        let shift = self.shift % 64;
        let (low, high) = (u64x8::from_slice(simd, &run[..LANES]), u64x8::from_slice(simd, &run[1..]));
        // In two steps, since a shift by 64 is not defined.
        (low >> shift) | (high << 1 << (63 - shift))
    }
}

/// A template's sums, with each place as a `T`.
struct Sums<T> {
    whole: [Vec<T>; WEIGHTS.len()],
    step: Option<[Vec<T>; WEIGHTS.len()]>,
    on_blank: u64,
    /// The planes that a count needs.
    depth: usize,
}

impl<T> Sums<T> {
    fn new(template: &Template, tap: impl Fn(Place) -> T) -> Self {
        let taps = |sum: &Sum| sum.each_ref().map(|places| places.iter().map(|&place| tap(place)).collect());
        // Taps of weight two start a plane higher, and still need all the hot planes.
        let depth = ((usize::BITS - template.greatest().leading_zeros()) as usize).max(HOT_PLANES + 1);
        let whole = taps(&template.whole);
        let step = template.step.as_ref().map(taps);
        Self { whole, step, on_blank: template.on_blank() as u64, depth }
    }

    /// The row of the image that taps are measured from, for this row of positions.
    fn top(&self, row: usize) -> usize {
        row.saturating_sub(self.step.is_some().into())
    }

    /// Turns the counts of the row above, if any, into those of this row.
    #[inline(always)]
    fn advance<S: Simd>(&self, simd: S, planes: &mut [u64x8<S>], row: usize, bits: impl Fn(&T) -> u64x8<S> + Copy) {
        let step = self.step.as_ref().filter(|_| row > 0);
        if step.is_none() {
            for (bit, plane) in planes.iter_mut().enumerate() {
                *plane = u64x8::splat(simd, (self.on_blank >> bit & 1).wrapping_neg());
            }
        }
        for (taps, weight) in step.unwrap_or(&self.whole).iter().zip(WEIGHTS).filter(|(taps, _)| !taps.is_empty()) {
            let planes = &mut planes[weight.unsigned_abs().ilog2() as usize..];
            // count − bits = !(!count + bits)
            invert_if(weight < 0, planes);
            add(planes, taps, bits);
            invert_if(weight < 0, planes);
        }
    }
}

#[inline(always)]
fn invert_if<S: Simd>(wanted: bool, planes: &mut [u64x8<S>]) {
    if wanted {
        for plane in planes {
            *plane = !*plane;
        }
    }
}

/// `size` is the number of rows and columns of positions, and `output` must have room for exactly those.
pub(crate) fn scan(level: Level, template: &Template, image: &BitImage, size: (usize, usize), output: Output) {
    let strands = &template.strands;
    let taps = template.taps();
    let height = image.height() - size.0 + 1;
    if (LEAST_READS * strands.len()).max((height + 1) * strands.len() / MOST_RUNS) < taps {
        let strand = |channel, column| strands.partition_point(|&other| other < (channel, column));
        let sums = Sums::new(template, |(channel, row, column)| row * strands.len() + strand(channel, column));
        let strands: Vec<_> = strands.iter().map(|&(channel, column)| Tap::new(image, (channel, 0, column))).collect();
        dispatch!(level, simd => through_ring(simd, &sums, &strands, image, size, output));
    } else {
        let sums = Sums::new(template, |place| Tap::new(image, place));
        dispatch!(level, simd => directly(simd, &sums, image, size, output));
    }
}

#[inline(always)]
fn directly<S: Simd>(simd: S, sums: &Sums<Tap>, image: &BitImage, size: (usize, usize), mut output: Output) {
    let mut counters = vec![[u64x8::splat(simd, 0); MAX_PLANES]; size.1.div_ceil(64 * LANES)];
    for row in 0..size.0 {
        for (strip, planes) in counters.iter_mut().enumerate() {
            let planes = &mut planes[..sums.depth];
            let words = &image.view().padded[sums.top(row) * image.view().stride() + strip * LANES..];
            assert!(words.len() > LANES);
            sums.advance(
                simd,
                planes,
                row,
                #[inline(always)]
                |tap| tap.bits(simd, words),
            );
            output.write(simd, planes, (row, strip * 64 * LANES), size.1);
        }
    }
}

/// Runs lie in the ring row by row, each row with one run for each of `strands`.
#[inline(always)]
fn through_ring<S: Simd>(
    simd: S,
    sums: &Sums<usize>,
    strands: &[Tap],
    image: &BitImage,
    size: (usize, usize),
    mut output: Output,
) {
    let height = image.height() - size.0 + 1;
    let mut ring = vec![u64x8::splat(simd, 0); ((height + 1) * strands.len()).next_power_of_two()];
    let mut planes = [u64x8::splat(simd, 0); MAX_PLANES];
    let planes = &mut planes[..sums.depth];
    let wrap = ring.len().checked_sub(1).expect("the ring is not empty");
    for strip in 0..size.1.div_ceil(64 * LANES) {
        for bottom in 0..image.height() {
            let words = &image.view().padded[bottom * image.view().stride() + strip * LANES..];
            for (index, strand) in strands.iter().enumerate() {
                ring[(bottom * strands.len() + index) & wrap] = strand.bits(simd, words);
            }
            if let Some(row) = (bottom + 1).checked_sub(height) {
                let ring = &ring[..=wrap];
                let start = sums.top(row) * strands.len();
                sums.advance(
                    simd,
                    planes,
                    row,
                    #[inline(always)]
                    |tap| ring[(start + tap) & wrap],
                );
                output.write(simd, planes, (row, strip * 64 * LANES), size.1);
            }
        }
    }
}
