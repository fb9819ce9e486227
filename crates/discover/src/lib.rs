//! Object models discovered in unlabelled images.
//!
//! ```no_run
//! use aog_discover::{DiscoverSettings, discover};
//! use aog_vision::{Image, ParseSettings};
//!
//! # fn photos() -> Vec<Image> { Vec::new() }
//! let images: Vec<Image> = photos();
//! let (model, report) = discover(&images, &[], &DiscoverSettings::default(), &|_progress| {})?;
//! println!("{} of {} images show it", report.aspects[0].images.len(), report.images);
//! for object in model.parse(&images[0], &ParseSettings::default())?.objects {
//!     println!("{} at {:?}", object.label, object.bounds);
//! }
//! # Ok::<(), aog_discover::Error>(())
//! ```
//!
//! # The methods
//!
//! Both follow Zhu, Chen and Yuille's recursive compositional models. Neither is told where in an image to look.
//!
//! | [`Method`] | Starts from | Composes | Gives |
//! |---|---|---|---|
//! | `Hierarchy` | Edgelets at four angles | Triplets, triplets of those, and so on | One object |
//! | `Grammar` | Interest points with descriptors | Triplets, and aspects of triplets | Up to nine aspects |
//!
//! What they compose is a piece that repeats. A top-down pass aligns the images on it, and learns a dense edgelet model
//! and a silhouette by EM. A candidate at pose `G` then has the evidence
//!
//! ```text
//! w₁ points(G) + w₂ mask(G) + w₃ edgelets(G)
//! ```
//!
//! where `points` is a log likelihood ratio against chance points, `mask` is how well colour tells the silhouette's
//! inside from its surroundings, and `edgelets` is the response of a deformable template.
//!
//! # Chance
//!
//! A structure counts only if it fits the images better than it fits chance. Chance is the backgrounds, if twenty or
//! more are given, and otherwise also *decoys*: the images upside down and unevenly stretched, which keeps their
//! textures and straight lines but no particular shape. If nothing passes, the answer is [`Error::NothingRepeats`].

mod calibration;
mod chance;
mod completion;
mod corpus;
mod discover;
mod edgelets;
mod error;
mod grammar;
mod hierarchy;
mod margins;
mod mask;
mod model;
mod points;
mod random;
mod report;
mod search;
mod selection;
mod settings;
mod statistics;
mod teaching;

pub use aog_vision as vision;
pub use discover::discover;
pub use error::Error;
pub use model::{DiscoveredModel, FORMAT_VERSION};
pub use report::{AspectReport, Concepts, DiscoverReport, LevelReport};
pub use selection::compact_image;
pub use settings::{DiscoverSettings, Method, Propagation};
