//! Bit-packed images and matrices.

mod error;
mod matrix;
mod rows;

pub use error::Error;
pub use matrix::BitMatrix;
pub use rows::BitRows;
