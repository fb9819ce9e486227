//! The dense numerics that the models share, one of each.
//!
//! ```
//! use aog_numeric::Ridge;
//! use ndarray::array;
//!
//! // y = 2x, shrunk by a penalty as large as Σx².
//! let (x, y) = (array![[1.0], [2.0]], array![[2.0], [4.0]]);
//! let ridge = Ridge::new(x.t().dot(&x), |_| 5.0)?;
//! assert!((ridge.solve(x.t().dot(&y).view())[[0, 0]] - 1.0).abs() < 1e-6);
//! # Ok::<(), aog_numeric::NotPositiveDefinite>(())
//! ```
//!
//! All but [`par_map`] runs on the calling thread. As in `ndarray`, arrays whose shapes do not fit together are a fault of the
//! program, and panic.

mod adam;
mod cholesky;
mod folds;
mod interrupt;
mod kmeans;
mod matrix;
pub mod network;
mod parallel;
mod pca;
mod random;
mod ridge;
mod sorting;
mod statistics;

pub use adam::Adam;
pub use cholesky::{Cholesky, NotPositiveDefinite};
pub use folds::KFold;
pub use interrupt::{Interrupt, checkpoint};
pub use kmeans::kmeans;
pub use matrix::{lower_gram, normalised, product};
pub use parallel::{par_map, try_par_map};
pub use pca::Pca;
pub use random::generator;
pub use ridge::Ridge;
pub use sorting::{argsort, sort_by_number};
pub use statistics::{Spread, argmax, mean, median, quantile, softmax};
