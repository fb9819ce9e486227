//! Bit-packed images and matrices.

#[cfg(feature = "ndarray")]
mod arrays;
mod error;
mod kernels;
mod matrix;
mod noise;
mod rows;
#[cfg(feature = "serde")]
mod wire;
mod words;

pub use error::Error;
pub use matrix::BitMatrix;
pub use rows::BitRows;
