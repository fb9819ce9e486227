//! The registry.

mod beam;
mod capacities;
mod cars;
mod dog_graph;
mod gabor;
mod grammars;
mod hierarchies;
mod horses;
mod learners;
mod learning_curves;
mod library;
mod likelihood;
mod mnist;
mod part_noise;
mod poses;
mod proposals;
mod real_graph;
mod recovery;
mod sample_complexity;
mod samples;
mod scenes;
mod symbols;
mod templates;
mod theorem_two;
mod training_images;
mod triplets;
mod windows;

use crate::Experiment;

/// Every experiment, in the order of the index.
pub const EXPERIMENTS: &[Experiment] = &[
    dog_graph::EXPERIMENT,
    samples::EXPERIMENT,
    training_images::EXPERIMENT,
    gabor::EXPERIMENT,
    part_noise::EXPERIMENT,
    windows::EXPERIMENT,
    real_graph::EXPERIMENT,
    library::EXPERIMENT,
    learning_curves::ALIGNED,
    learning_curves::CLUTTERED,
    capacities::EXPERIMENT,
    recovery::EXPERIMENT,
    theorem_two::EXPERIMENT,
    sample_complexity::EXPERIMENT,
    mnist::EXPERIMENT,
    symbols::EXPERIMENT,
    cars::EXPERIMENT,
    triplets::EXPERIMENT,
    poses::EXPERIMENT,
    templates::EXPERIMENT,
    proposals::EXPERIMENT,
    hierarchies::EXPERIMENT,
    grammars::EXPERIMENT,
    beam::EXPERIMENT,
    horses::EXPERIMENT,
    learners::EXPERIMENT,
    likelihood::EXPERIMENT,
    scenes::EXPERIMENT,
];
