//! Deformable AND/OR object models, learned from a few labelled images.

mod detect;
mod error;
mod features;
mod learn;
mod model;
mod search;
mod segment;
mod settings;

pub use error::Error;
pub use learn::{ClassReport, Progress, TrainReport, compact, compact_background, train};
pub use model::{FORMAT_VERSION, ObjectModel};
pub use settings::{ParseSettings, Rotation, TrainSettings};
