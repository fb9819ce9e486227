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

macro_rules! tune {
    ($name:expr, $value:expr) => {{
        static VALUE: std::sync::LazyLock<Option<f32>> =
            std::sync::LazyLock::new(|| std::env::var($name).ok().and_then(|v| v.parse().ok()));
        VALUE.unwrap_or($value)
    }};
}
pub(crate) use tune;
