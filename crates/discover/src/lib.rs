//! Object models discovered in unlabelled images.
//!
//! ```no_run
//! use aog_discover::vision::{Image, Mask, ParseSettings};
//! use aog_discover::{DiscoverSettings, discover};
//!
//! // A bell, at another place and on other stripes in each picture.
//! let picture = |index: usize| {
//!     let bell = Mask::from_fn(200, 160, |x, y| {
//!         let (x, y) = ((x as f32 - (index * 37 % 90) as f32) / 90.0 - 0.5, (y as f32 - (index * 23 % 50) as f32) / 90.0);
//!         (0.0..0.8).contains(&y) && x.abs() < 0.25 * (4.0 * y).tanh() + 0.5 * y.powi(4) || x.hypot(y - 0.85) < 0.1
//!     });
//!     let (sin, cos) = (index as f32 * 0.9).sin_cos();
//!     let stripe = |x: usize, y: usize| (110.0 + 40.0 * ((x as f32 * cos + y as f32 * sin) / 6.0).sin()) as u8;
//!     (Image::from_fn(200, 160, |x, y| if bell.get(x, y) { [230, 180, 40] } else { [60, stripe(x, y), 120] }), bell)
//! };
//! let images: Vec<Image> = (0..8).map(|index| picture(index).0).collect();
//! let (model, _report) = discover(&images, &[], &DiscoverSettings::default(), &|_progress| {})?;
//!
//! let (unseen, bell) = picture(8);
//! let found = &model.parse(&unseen, &ParseSettings::default())?.objects[0];
//! assert!(found.mask.as_ref().is_some_and(|found| found.iou(&bell) > 0.8));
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

mod error;
mod features;
mod learn;
mod model;
mod random;
mod search;
mod settings;
mod wire;

pub use aog_graph as graph;
pub use aog_vision as vision;
pub use error::Error;
pub use learn::discover;
pub use learn::report::{AspectReport, Concepts, DiscoverReport, LevelReport};
pub use learn::selection::compact_image;
pub use model::DiscoveredModel;
pub use settings::{DiscoverSettings, Method, Propagation};
pub use wire::FORMAT_VERSION;
