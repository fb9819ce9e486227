//! What is measured in an image: whitened edgelets on a grid, and interest points. No other model uses them.

pub(crate) mod blobs;
pub(crate) mod edgelet_map;
pub(crate) mod edgelets;
pub(crate) mod frame;
pub(crate) mod margins;
pub(crate) mod projection;
pub(crate) mod scales;
pub(crate) mod sift;
pub(crate) mod whitening;
