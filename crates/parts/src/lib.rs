//! Noise-tolerant parts and Bernoulli AND/OR graphs, learned layer by layer.

mod error;
pub mod layers;

pub use error::Error;
