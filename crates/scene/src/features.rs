//! What is measured in a photo: superpixels, dense descriptors as visual words, and their statistics over regions.
//!
//! The layout of descriptors and the sizes of vocabularies are part of the file format. All else that a model depends
//! on is in its stored parameters.

pub(crate) mod context;
pub(crate) mod dense_sift;
pub(crate) mod fisher;
pub(crate) mod frame;
pub(crate) mod matrix;
pub(crate) mod parameters;
pub(crate) mod photo;
pub(crate) mod regions;
mod slic;
pub(crate) mod vocabulary;
