//! Bit-packed images and matrices, with Hamming, counting and template-matching kernels.
//!
//! ```
//! use aog_bits::{BitImage, BitMatrix, Template};
//!
//! let rows = BitMatrix::from_bytes(3, 4, &[1, 1, 0, 0, /**/ 1, 0, 0, 0, /**/ 0, 0, 1, 1], 1)?;
//! let (mut distances, mut counts) = ([0; 3], [0; 4]);
//! rows.view().slice(0..1).hamming_into(rows.view(), &mut distances)?;
//! assert_eq!(distances, [0, 1, 4]);
//! rows.view().count_into(&mut counts)?;
//! assert_eq!(counts, [2, 1, 1, 1]);
//!
//! // Hide a cross in an image, and find it again.
//! let cross = BitImage::from_fn((1, 3, 3), |_, row, column| row == 1 || column == 1)?;
//! let mut image = BitImage::zeros((1, 40, 100))?;
//! image.paste(&cross, (20, 70))?;
//! let found = Template::hamming(&cross)?.at_most(&image, 0)?;
//! assert!(found.count_ones() == 1 && found.get(0, 20, 70));
//! # Ok::<(), aog_bits::Error>(())
//! ```
//!
//! | Type | Holds | For |
//! |---|---|---|
//! | [`BitMatrix`] | Rows of bits | Packing bytes, noise |
//! | [`BitRows`] | Borrowed rows | Hamming distances, counts of each column |
//! | [`BitImage`] | Channels × rows × columns of bits | Geometry, logic, dilation |
//! | [`Template`] | A prepared pattern | Matching at every position |
//!
//! # Speed
//!
//! Each call picks AVX-512, AVX2 or portable vector code for its whole batch, so no compiler flags are needed, and
//! large batches are quicker than many small ones. All back ends give the same result. Kernels run on the calling
//! thread and write into the caller's buffers; to use more threads, give each a [`slice`](BitRows::slice) of the rows.
//!
//! Counting is bit-sliced: one vector holds the same bit of 512 counters, and carry-save adders (Harley–Seal) advance
//! all of them in about five instructions.
//!
//! # Features
//!
//! Both are on by default. `ndarray` adds `from_array` and `to_array`. `serde` stores matrices and images as a shape
//! and words, and validates them on loading.

#[cfg(feature = "ndarray")]
mod arrays;
mod counts;
mod distances;
mod error;
mod image;
mod kernels;
mod matrix;
mod noise;
mod rows;
mod template;
#[cfg(test)]
mod testing;
#[cfg(feature = "serde")]
mod wire;
mod words;

pub use error::Error;
pub use image::BitImage;
pub use matrix::BitMatrix;
/// The version of `ndarray` that this crate's functions take and give.
#[cfg(feature = "ndarray")]
pub use ndarray;
/// The version of `rand` that this crate's functions take generators of.
pub use rand;
pub use rows::BitRows;
pub use template::Template;
pub use words::transpose;
