//! What is read from pixels. A *cell* is a pixel of a resampled window.

pub(crate) mod gradients;
pub(crate) mod greys;
pub(crate) mod orientations;
pub(crate) mod placed;
pub(crate) mod ridges;

/// Runs `work` compiled for the best vector instructions of this CPU. Whatever it calls must be `#[inline(always)]`.
macro_rules! vectorised {
    ($work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => $work)
    };
}

pub(crate) use vectorised;
