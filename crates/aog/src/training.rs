//! From files to a model: with labels, or by discovery.

mod backgrounds;
mod discovery;
mod method;
mod set;
mod thumbnails;

pub use self::discovery::{Discovery, discover_among, discover_in};
pub use self::method::{Method, TrainReport};
pub use self::set::{Training, TrainingSet};
