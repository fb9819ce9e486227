//! The registry.

mod dog_graph;
mod learning_curves;
mod library;
mod part_noise;
mod sample_complexity;
mod samples;
mod training_images;

use crate::Experiment;

/// Every experiment, in the order of the index.
pub const EXPERIMENTS: &[Experiment] = &[
    dog_graph::EXPERIMENT,
    samples::EXPERIMENT,
    training_images::EXPERIMENT,
    part_noise::EXPERIMENT,
    library::EXPERIMENT,
    learning_curves::ALIGNED,
    learning_curves::CLUTTERED,
    sample_complexity::EXPERIMENT,
];
