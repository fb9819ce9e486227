//! Deformable AND/OR object models, learned from a few labelled images.
//!
//! ```
//! use aog_object::vision::{Annotation, Example, Image, Mask, ParseSettings};
//! use aog_object::{TrainSettings, train};
//!
//! let letter = |left: usize, top: usize| {
//!     let within = |x, y, width, height| (left..left + width).contains(&x) && (top..top + height).contains(&y);
//!     let mask = Mask::from_fn(160, 160, |x, y| within(x, y, 30, 90) || within(x, y, 70, 30));
//!     (Image::from_fn(160, 160, |x, y| if mask.get(x, y) { [150, 60, 30] } else { [170, 200, 160] }), mask)
//! };
//! let (image, mask) = letter(30, 30);
//! let examples = [Example::new("first", image, vec![Annotation::from_mask("gamma", mask)?])];
//! let (model, _report) = train(&examples, &[], &TrainSettings::default(), &|_progress| {})?;
//!
//! let (image, mask) = letter(65, 50);
//! let found = &model.parse(&image, &ParseSettings::default())?.objects[0];
//! assert!(found.mask.as_ref().is_some_and(|found| found.iou(&mask) > 0.9));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The model
//!
//! An object is a tree of parts. From masks these are points of its outline, triplets, groups and the whole; from
//! keypoints they follow the skeleton, or a [graph of your own](TrainSettings::graph); from boxes they are latent. Each
//! part is an OR of types. Objects that fall into groups, such as front and side views, get a tree for each.
//!
//! A parse `y` gives every part a place and a type, or hides it, and in an image `x` has the energy
//!
//! ```text
//! E(y, x) = Σ over parts  − α₁ response + α₂ stretch + α₃ surprise + α₄ triangles + α₅ hidden
//! ```
//!
//! | Term | Meaning |
//! |---|---|
//! | response | The type's template applied to the image's features at the part's place |
//! | stretch | Half the squared Mahalanobis distance from where the parent's type expects the part |
//! | surprise | −log P(type given the parent's type) |
//! | triangles | How far the part's children are from their usual shape, whatever its size and turn |
//! | hidden | 1 if the part is left out, in place of all the terms of its subtree |
//!
//! Each part has its own weights α. [`train`] estimates the terms in closed form, and a structured [`Learner`] goes on
//! from there: with masks it trains α, and otherwise the templates too. [`ObjectModel::parse`] minimises the energy over
//! place, size, turn and facing, and turns each accepted parse into a mask, keypoints or a box.

mod error;
mod features;
mod learn;
mod level;
mod model;
mod search;
mod settings;
mod wire;

pub use aog_detect as detect;
pub use aog_graph as graph;
pub use aog_structured::Learner;
pub use aog_vision as vision;
pub use error::Error;
pub use learn::{ClassReport, LabelKind, TrainReport, compact, compact_image, train};
pub use model::ObjectModel;
pub use settings::{Kernel, TrainSettings};
pub use wire::FORMAT_VERSION;
