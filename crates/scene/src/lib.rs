//! The hierarchical image model of Zhu, Chen and Yuille: a class for every pixel.
//!
//! ```
//! use std::sync::Arc;
//!
//! use aog_scene::vision::{Example, Image, LabelMap, Scene, SceneClass};
//! use aog_scene::{Evidence, TrainSettings, train_on_evidence};
//!
//! let classes: Arc<[_]> = [SceneClass::new("sky", [0, 0, 255]), SceneClass::new("grass", [0, 255, 0])].into();
//! let image = Image::from_fn(64, 64, |_, y| classes[y / 32].colour);
//! let truth = LabelMap::from_fn(64, 64, |_, y| Some(y / 32));
//! // A classifier of your own, which is wrong at every fifth pixel.
//! let guess = |class: usize, at: usize| if (class == at / 2048) != (at % 5 == 0) { 0.8 } else { 0.2 };
//! let guesses: Vec<f32> = (0..2).flat_map(|class| (0..64 * 64).map(move |at| guess(class, at))).collect();
//! let evidence = Evidence::new((2, 64, 64), &guesses)?;
//!
//! let example = Example::from_scene("lawn", image.clone(), Scene::new(classes, truth.clone()));
//! let (model, _report) = train_on_evidence(&[example], &[evidence.clone()], &TrainSettings::default())?;
//! assert_eq!(model.parse_with(&image, &evidence)?.labels, truth);
//! # Ok::<(), aog_scene::Error>(())
//! ```
//!
//! [`train`] also learns a pixel classifier, and [`SceneModel::parse`] then needs only the image.
//!
//! # The model
//!
//! A quadtree covers the photo. The state of a node is a [`Template`], which cuts its square into at most three regions,
//! and a class for each region. A parse has the energy
//!
//! ```text
//! E = Σ over nodes  area × (α₁ evidence + α₂ likeness + α₃ agreement + α₄ co-occurrence + α₅ template + α₆ template–class)
//! ```
//!
//! with the [terms](Term) weighed anew at each level. Only agreement and co-occurrence join a node to its children, so
//! `aog-rcm` minimises it by dynamic programming over a few proposals a node. The leaves give the labels, and a last pass
//! moves their borders to the edges of the image.
//!
//! In training, the true state of a node is the one that overlaps its labels most. The last three terms are counted in
//! those states, and a learner of `aog-structured` trains α. Its loss is the area that each node gets wrong.

mod error;
mod evidence;
mod features;
mod learn;
mod model;
mod search;
mod settings;
mod wire;

pub use aog_graph as graph;
pub use aog_structured::Learner;
pub use aog_vision as vision;
pub use error::Error;
pub use evidence::Evidence;
pub use learn::compact::{compact, compact_image};
pub use learn::report::TrainReport;
pub use learn::{approximate, train, train_on_evidence};
pub use model::SceneModel;
pub use model::template::Template;
pub use model::terms::Term;
pub use settings::TrainSettings;
pub use wire::FORMAT_VERSION;
