//! The layers of small convolutional networks, their gradients, and an optimiser. Each model wires its own network.

mod convolution;
mod map;
mod optimiser;

pub use convolution::Convolution;
pub use map::{LANES, Map};
pub use optimiser::{Optimiser, pace};
