//! The tuned loops. Each is written once over `fearless_simd`, and takes the instruction set to run with.
//!
//! Whatever a kernel calls must be `#[inline(always)]`, closures too, or it is compiled for the oldest CPU.

pub(crate) mod count;
pub(crate) mod hamming;
mod lookup;
pub(crate) mod pack;
pub(crate) mod sliced;
