//! Noise-tolerant parts and Bernoulli AND/OR graphs, learned layer by layer.
//!
//! [`train`] learns a [`PartsModel`] from boxes on scans or photos. [`layers`] is the learner of the paper behind it, for
//! images of bits.
//!
//! ```
//! use aog_parts::vision::{Annotation, Example, Image, ParseSettings, Rect};
//! use aog_parts::{TrainSettings, train};
//!
//! // Rings at these places, and a wire through the top row.
//! let sheet = |rings: &[(f32, f32)]| {
//!     let is_ring = |x: f32, y: f32| rings.iter().any(|ring| ((x - ring.0).hypot(y - ring.1) - 25.0).abs() < 1.5);
//!     Image::from_fn(300, 200, |x, y| if y / 2 == 20 || is_ring(x as f32, y as f32) { [0; 3] } else { [255; 3] })
//! };
//! let marked = vec![Annotation::from_box("ring", Rect::new(73.0, 93.0, 55.0, 55.0))?];
//! let examples = [Example::new("first", sheet(&[(100.0, 120.0)]), marked)];
//! let (model, _report) = train(&examples, &[], &TrainSettings::default(), &|_progress| {})?;
//!
//! let found = model.parse(&sheet(&[(60.0, 50.0), (210.0, 141.0)]), &ParseSettings::default())?;
//! assert_eq!(found.objects.len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The model
//!
//! A class is an OR of aspects, an aspect an AND of parts, and a piece an AND of
//! [terminals](aog_vision::terminals). A parse chooses a branch at each OR and moves each part by up to its slack. Its
//! quality is
//!
//! ```text
//! (hits − price of the moves) / elements  −  terminals in the box that no element is near / terminals in the box
//! ```
//!
//! Terminals on straight lines that enter the box from outside count in neither, unless they are as dense as hatching.
//! In photos the second term weighs less, and shading that is unlike the examples' counts against a fit too.
//! A class's [`Calibration`](detect::Calibration) turns that into a score: 0 at its threshold, and 2 for a usual object.
//!
//! Rigid parts on a bench are found by the edge templates of [`pose`] instead, which also give printed symbols their
//! exact pose. Training [decides](PartsModel::is_rigid).

mod error;
mod features;
pub mod layers;
mod learn;
mod model;
mod search;
mod settings;
mod wire;

pub use aog_bits as bits;
pub use aog_detect as detect;
pub use aog_graph as graph;
pub use aog_pose as pose;
pub use aog_vision as vision;
pub use error::Error;
pub use learn::report::{ClassReport, TrainReport};
pub use learn::train;
pub use model::PartsModel;
/// The version of `rand` that this crate's functions take generators of.
pub use rand;
pub use settings::TrainSettings;
pub use wire::FORMAT_VERSION;
