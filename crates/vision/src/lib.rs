//! Images, masks, features and graph cuts for compositional vision models.
//!
//! Every coordinate is in one frame: the origin is the top-left corner of the upright image, x runs right, y runs
//! down, and pixel `(x, y)` covers the unit square whose centre is `(x + 0.5, y + 0.5)`. Arrays are
//! (channel, row, column).

#[doc(hidden)]
pub mod cells;
mod colour;
#[doc(hidden)]
pub mod conventions;
mod cut;
mod detection;
mod error;
mod example;
#[doc(hidden)]
pub mod figure;
#[doc(hidden)]
pub mod filters;
mod gabor;
mod geometry;
mod image;
mod keypoints;
mod kmeans;
mod mask;
pub mod metrics;
mod outline;
#[doc(hidden)]
pub mod plane;
mod progress;
mod pyramid;
mod scene;
mod search;
mod simd;
pub mod terminals;

#[doc(hidden)]
pub use colour::lab;
pub use cut::graph_cut;
pub use detection::{Detection, Findings, Part, PartSketch};
pub use error::Error;
pub use example::{Annotation, Example};
pub use gabor::{GaborBank, GaborResponses};
pub use geometry::{Point, Pose, Rect};
pub use image::Image;
pub use keypoints::{Keypoint, Keypoints, Skeleton};
#[doc(hidden)]
pub use kmeans::kmeans;
pub use mask::Mask;
/// The version of `ndarray` that this crate's functions take and give.
pub use ndarray;
#[doc(hidden)]
pub use outline::{outline, pieces};
pub use progress::Progress;
pub use pyramid::Pyramid;
pub use scene::{LabelMap, Scene, SceneClass};
pub use search::{ParseSettings, Rotation};
