//! Cutting one object out of a photo, given a guess at where it is.
//!
//! A [`Crop`] holds the pixels. Its [`Colours`] turn a guess at the mask into log odds for each pixel, and a
//! [`Segment`] turns log odds into a mask whose outline follows the photo's edges.

mod colours;
mod crop;
pub mod maths;
mod segment;

pub use colours::Colours;
pub use crop::Crop;
pub use segment::Segment;
