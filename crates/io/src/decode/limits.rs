//! The limits on decoding an image: its pixels, its memory, and a decoder that panics.

use std::panic::{AssertUnwindSafe, catch_unwind};

use image::Limits;

use crate::{Cause, ReadSettings};

/// The widest pixel is four 32-bit channels.
const MAX_PIXEL_BYTES: u64 = 16;
/// What a decoder may allocate beside the pixels.
const DECODER_BYTES: u64 = 64 << 20;

pub(super) fn check_size((width, height): (u32, u32), limit: u64) -> Result<(), Cause> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Cause::BadImage("it has no pixels".to_owned())),
        pixels if pixels > limit => Err(Cause::TooManyPixels { width, height, limit }),
        pixels => check_room(3 * pixels),
    }
}

/// Decoders end the process when memory is refused, so it is asked for here first.
pub(crate) fn check_room(bytes: u64) -> Result<(), Cause> {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    std::hint::black_box(&trial);
    reserved.map_err(|_| Cause::OutOfMemory(bytes))
}

/// A low limit on pixels is not to refuse a small image for the decoder's own needs.
pub(super) fn most_bytes(max_pixels: u64) -> u64 {
    let pixels = max_pixels.max(ReadSettings::default().max_pixels);
    pixels.saturating_mul(MAX_PIXEL_BYTES).saturating_add(DECODER_BYTES)
}

/// A file that a decoder panics on costs that file, and not the run.
pub(super) fn guarded<T>(decode: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(Cause::BadImage("its decoder gave up".to_owned())))
}

pub(super) fn decoder_limits(max_pixels: u64) -> Limits {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(most_bytes(max_pixels));
    limits
}
