//! Learns an object's parts from a few labelled photos, then finds, parses and segments it in new ones.
//!
//! This crate gathers the others of the family under one name, and adds a [`Model`] that loads, saves and parses with
//! any kind of model.
//!
//! ```no_run
//! use aog::io::{Dataset, Entry, ReadSettings, read_image};
//! use aog::object::{TrainSettings, train};
//! use aog::{Model, ParseSettings};
//!
//! let dataset = Dataset::open("horses", &ReadSettings::default())?;
//! let examples = dataset.entries().iter().map(Entry::load).collect::<Result<Vec<_>, _>>()?;
//! let (model, _report) = train(&examples, &[], &TrainSettings::default(), &|_progress| {})?;
//! Model::from(model).save("horse.aog")?;
//!
//! let findings = Model::load("horse.aog")?.parse(&read_image("field.jpg")?, &ParseSettings::default())?;
//! for object in &findings.objects {
//!     println!("{} at {:?}, score {:.2}", object.label, object.bounds, object.score);
//! }
//! # Ok::<(), aog::Error>(())
//! ```

mod cross_validation;
mod error;
mod evaluation;
mod graph_file;
mod mixture_model;
mod model;
pub mod synthetic;

pub use aog_bits as bits;
pub use aog_discover as discover;
pub use aog_draw as draw;
pub use aog_graph as graph;
pub use aog_io as io;
pub use aog_mixture as mixture;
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
