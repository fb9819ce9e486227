//! Interest points: blobs with a place, a size, a direction and a descriptor.

mod describe;
mod detect;
mod frame;
mod projection;

pub(crate) use describe::RAW;
pub(crate) use detect::{Blob, Finder};
pub(crate) use frame::Frame;
pub(crate) use projection::{LENGTH, Points, Projection};
