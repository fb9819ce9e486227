//! Supervised learning of Bernoulli AND/OR graphs on images of bits, after Barbu, Pavlovskaia and Zhu, "Rates for
//! Inductive Learning of Compositional Models".
//!
//! ```
//! use aog_bits::BitImage;
//! use aog_parts::layers::{Hierarchy, Labelled, Settings, Window};
//!
//! // A dumbbell is two crosses, six cells apart.
//! let cross = BitImage::from_fn((1, 3, 3), |_, row, column| row == 1 || column == 1)?;
//! let mut image = BitImage::zeros((1, 12, 20))?;
//! image.paste(&cross, (4, 5))?;
//! image.paste(&cross, (4, 11))?;
//! let example = Labelled::new(image.clone())
//!     .with("dumbbell", Window::new((4, 5), (3, 9)))
//!     .with("dumbbell/weight", Window::new((4, 5), (3, 3)));
//!
//! let hierarchy = Hierarchy::learn(&[example], &Settings::default())?;
//! let maps = hierarchy.detect(&image.shifted(2, 3))?;
//! assert!(maps[0].count_ones() == 2 && maps[1].count_ones() == 1 && maps[1].get(0, 7, 12));
//! # Ok::<(), aog_parts::Error>(())
//! ```
//!
//! | Type | Is | Holds |
//! |---|---|---|
//! | [`Pattern`] | A noise-tolerant AND | ON bits over the channels of the layer below, and a quorum of them |
//! | [`Part`] | An OR | Patterns, and the slack of its position |
//! | [`Hierarchy`] | The graph | Layers of parts; each part is a channel for the next layer |
//!
//! Places are (row, column) and sizes (height, width), in cells.
//!
//! # Where it departs from the paper
//!
//! - **Only ON bits vote.** The paper thresholds the Hamming distance over the whole window. A sparse pattern is close
//!   to an empty window, so that fires nearly anywhere. The likelihood ratio against the background depends on the hits
//!   alone, and the paper's binomial tail then holds with d the number of ON bits.
//! - **Non-maxima are suppressed,** since a stroke that is moved along itself keeps most of its hits.
//! - **Alternatives share a map.** Each of two equally likely patterns is ON in half of the examples, so the next layer
//!   would round either at random.
//! - **Each pattern has its own quorum,** from its own rates of lost and stray bits, where the paper thresholds a mixture's
//!   probability with the noise of the worst part. Detection is then a count of bits. [`WindowMixture`] has the paper's
//!   rule.

mod align;
mod borrow;
mod detect;
mod graph;
pub(crate) mod group;
mod hierarchy;
mod labels;
mod learn_hierarchy;
mod learn_part;
mod part;
pub(crate) mod pattern;
mod probability;
mod sample;
mod settings;
mod window;

pub use hierarchy::Hierarchy;
pub use labels::Labelled;
pub use part::Part;
pub use pattern::Pattern;
pub use probability::WindowMixture;
pub use settings::Settings;
pub use window::Window;
