//! Figure-ground segmentation of one object, after GrabCut (Rother, Kolmogorov and Blake).
//!
//! A [`Crop`] holds the pixels. Its [`Colours`] turn a guess at the mask into log odds for each pixel, and a
//! [`Segment`] turns log odds into a mask by a graph cut. Unlike GrabCut's Gaussian mixtures, the colour models are
//! histograms, global and local, and they start from a soft shape prior in place of a box.

mod colours;
mod crop;
pub mod maths;
mod segment;

pub use colours::Colours;
pub use crop::Crop;
pub use segment::Segment;
