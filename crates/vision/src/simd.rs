//! The one place in this crate that asks what the CPU can do.

/// Runs `work` compiled for the best vector instructions of this CPU. Whatever it calls must be `#[inline(always)]`.
macro_rules! vectorised {
    ($work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => $work)
    };
}

pub(crate) use vectorised;
