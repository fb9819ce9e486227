//! Noise-tolerant parts and Bernoulli AND/OR graphs, learned layer by layer.

mod error;
pub mod layers;
mod learn;
mod matching;
mod model;
mod search;

pub use error::Error;
pub use learn::{ClassReport, Progress, TrainReport, TrainSettings, train};
pub use model::{FORMAT_VERSION, PartsModel};
