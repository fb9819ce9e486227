//! Learns an object's parts from a few labelled photos, then finds, parses and segments it in new ones.
//!
//! ```
//! use aog::object::{TrainSettings, train};
//! use aog::synthetic::{Animal, example};
//! use aog::{Evaluation, Model, ParseSettings};
//!
//! // Generated photos with masks. `aog::io::Dataset` reads real ones.
//! let examples = [0, 1].map(|seed| example(seed, &[Animal::Goose]));
//! let (model, _report) = train(&examples, &[], &TrainSettings::default(), &|_progress| {})?;
//!
//! let unseen = example(2, &[Animal::Goose]);
//! let findings = Model::from(model).parse(&unseen.image, &ParseSettings::default())?;
//! assert_eq!(findings.objects[0].label, "goose");
//! assert!(Evaluation::of_example(&unseen, &findings).masks.iou() > 0.7);
//! # Ok::<(), aog::Error>(())
//! ```
//!
//! This crate gathers the others of the family under one name, and adds a [`Model`] that loads, saves and parses with
//! any kind of model. `examples/train_and_parse.rs` goes from files to files.
//!
//! # The models
//!
//! Each is an AND/OR graph: an AND node is made of all its children, and an OR node is one of them. A parse chooses at
//! each OR node and places each part, and the best parse is the answer. Each module gives its own maths.
//!
//! | To learn | From | Call |
//! |---|---|---|
//! | Objects that bend and vary | Masks, keypoints or boxes | [`object::train`] |
//! | Symbols and rigid objects | Boxes | [`parts::train`] |
//! | A class for every pixel | Label images | [`scene::train`] |
//! | Whatever repeats | Unlabelled images | [`discover::discover`] |
//! | Clusters | Rows of bits | [`mixture::Em`] |
//!
//! A [`Detection`]'s score is higher for a better match, and 0 at the model's own threshold. [`Evaluation`] compares
//! findings with labels, and [`Folds`] cross-validates.
//!
//! # Threads and seeds
//!
//! Training and parsing run on the current rayon pool. On one machine, the same seed gives the same model at any number
//! of threads.

mod cross_validation;
mod error;
mod evaluation;
mod graph_file;
mod mixture_model;
mod model;
mod model_file;
pub mod synthetic;

pub use aog_bits as bits;
pub use aog_detect as detect;
pub use aog_discover as discover;
pub use aog_draw as draw;
pub use aog_graph as graph;
pub use aog_io as io;
pub use aog_mixture as mixture;
pub use aog_numeric as numeric;
pub use aog_object as object;
pub use aog_pac as pac;
pub use aog_parts as parts;
pub use aog_rcm as rcm;
pub use aog_scene as scene;
pub use aog_structured as structured;
pub use aog_vision as vision;
pub use aog_vision::{Detection, Example, Findings, Image, Mask, ParseSettings, Part, Progress, Rotation};
pub use cross_validation::Folds;
pub use error::Error;
pub use evaluation::Evaluation;
pub use graph_file::{GraphMistake, graph_from_toml, read_graph};
pub use mixture_model::MixtureModel;
pub use model::Model;
