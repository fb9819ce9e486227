//! Mixtures of Bernoulli templates: clustering of rows of bits.
//!
//! ```
//! use aog_mixture::Em;
//! use aog_mixture::bits::BitMatrix;
//!
//! let text = ["11110000", "11100000", "11110100", "01110000", "00001111", "00011111", "00001101", "10001111"];
//! let rows = BitMatrix::from_fn(8, 8, |row, bit| text[row].as_bytes()[bit] == b'1');
//! let mixture = Em::new(2).fit(&rows)?.mixture;
//!
//! let clusters = mixture.predict(&rows)?;
//! let template: Vec<usize> = mixture.templates().view().ones(clusters[0].component).collect();
//! assert_eq!(template, [0, 1, 2, 3]);
//! assert_ne!(clusters[0].component, clusters[7].component);
//! # Ok::<(), aog_mixture::Error>(())
//! ```
//!
//! # The model
//!
//! A row `x` of `d` bits comes from one of `k` components, chosen with the weights `w`.
//!
//! | [`Noise`] | P(x given component i) |
//! |---|---|
//! | `Shared` | `q^D (1 − q)^(d − D)`, where `D` is the Hamming distance from `x` to the binary template `Tᵢ` |
//! | `PerBit` | The product over the bits `j` of `pᵢⱼ` where `x` is ON, and `1 − pᵢⱼ` where it is OFF |
//!
//! # Learning
//!
//! [`Method::TwoRound`] is Algorithm 1 of Barbu, Pavlovskaia and Zhu, "Rates for Inductive Learning of Compositional
//! Models": one round of EM from many rows as templates, pruning to `k` that are heavy and far apart, and a second
//! round. As printed it fails on small or wide data, so it has these guards:
//!
//! - All probabilities are logarithms.
//! - The first noise level comes from the closest two *different* starts, and is kept between `1 / 2d` and 0.49.
//! - The starts are drawn without replacement, and are no more than the rows.
//! - If fewer than `k` survive the pruning by weight, the heaviest of the others return.
//! - Distances to a soft template are L1. Only the last templates are rounded, and ties round to OFF.
//!
//! [`Method::Best`], the default, starts from that and runs EM until it converges. It then tries to split components
//! along their first principal axis while dropping those that are cheapest to lose, to start afresh from the principal
//! axes of all rows and, where binary templates overlap, to soften them and let them harden again. It keeps
//! whatever raises the likelihood.
//!
//! # Data larger than memory
//!
//! A round of EM is [`Mixture::statistics`] of each chunk, [`Statistics::merge`], and [`Mixture::updated`]. Fit a sample
//! that does fit in memory, then let [`Em::refine`] drive rounds over all of it; `examples/streaming.rs` does so.
//!
//! # Features
//!
//! `rayon` works on the current thread pool, with the same result at any number of threads. `serde` saves and loads
//! mixtures and statistics, and validates them. Both are on by default.

mod chunks;
mod error;
mod learn;
mod maximisation;
mod mixture;
mod report;
mod scorer;
mod settings;
mod statistics;
#[cfg(feature = "serde")]
mod wire;

pub use aog_bits as bits;
pub use error::Error;
pub use mixture::{Assignment, Mixture, Noise};
/// The version of `rand` that this crate's functions take generators of.
pub use rand;
pub use report::{Fit, Progress, Report, Stop};
pub use settings::{Components, Em, Method};
pub use statistics::Statistics;
#[cfg(feature = "serde")]
pub use wire::FORMAT_VERSION;
