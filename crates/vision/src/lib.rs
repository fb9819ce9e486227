//! Images, masks, poses, features, graph cuts and metrics for compositional vision models.
//!
//! ```
//! use aog_vision::metrics::MaskScores;
//! use aog_vision::{Mask, Point, Pose, Rect};
//!
//! // Place a bar of 10 × 2 model pixels at twice its size, turned a quarter clockwise.
//! let pose = Pose { origin: Point::new(30.0, 10.0), scale: 2.0, angle: 90.0, mirrored: false };
//! let corners = Rect::new(0.0, 0.0, 10.0, 2.0).corners().map(|corner| pose.to_image(corner));
//! let found = Mask::from_box(40, 40, Rect::around(corners));
//! assert_eq!(found.bounds(), Some(Rect::new(26.0, 10.0, 4.0, 20.0)));
//!
//! // The true bar is twice as wide.
//! let truth = Mask::from_box(40, 40, Rect::new(26.0, 10.0, 8.0, 20.0));
//! assert_eq!(MaskScores::of_image(&truth, &found).iou(), 0.5);
//! ```
//!
//! Models learn from [`Example`]s, search as [`ParseSettings`] say, and answer with [`Findings`].
//!
//! # The frame
//!
//! Every coordinate is in one frame: the origin is the top-left corner of the upright image, x runs right, y runs
//! down, and pixel `(x, y)` covers the unit square whose centre is `(x + 0.5, y + 0.5)`. Arrays are
//! (channel, row, column).
//!
//! A [`Pose`] with the origin `o`, the scale `s` and the angle `θ` takes a model's point `(u, v)` into the image:
//!
//! ```text
//! x = oₓ + s (m u cos θ − v sin θ)
//! y = oᵧ + s (m u sin θ + v cos θ)        where m is −1 if mirrored, and otherwise 1
//! ```
//!
//! Since y runs down, a positive angle is clockwise on screen. A [`Pyramid`] samples an image at any pose.
//!
//! # Features and cuts
//!
//! [`hog`] gives the features of the object models, and [`figure`] their masks. A [`GaborBank`] gives the energy `√(even² + odd²)` of each orientation at each pixel, and [`terminals`] turn an image
//! into bits. [`graph_cut`] finds the figure `F` that minimises
//!
//! ```text
//! − Σ preference(p) over p in F  +  Σ bond(p, q) over neighbours with p in F and q outside it
//! ```
//!
//! A [`FeatureMap`], such as a pretrained network, gives [`CellFeatures`], on which a [`Probe`] learns planes.
//!
//! # Metrics
//!
//! | Of | Type | Measures |
//! |---|---|---|
//! | Masks | [`MaskScores`](metrics::MaskScores) | `IoU = area(A ∩ B) / area(A ∪ B)`, as a mean over images |
//! | Boxes | [`BoxScores`](metrics::BoxScores) | Precision `P`, recall `R`, `F1 = 2PR / (P + R)` and average precision; a hit needs `IoU ≥ 0.5` |
//! | Keypoints | [`KeypointScores`](metrics::KeypointScores) | The mean miss; PCK, the share of points within 0.1 of the object's size; PCP, that of limbs whose ends are within half their length |
//! | Scenes | [`LabelScores`](metrics::LabelScores) | The share of pixels that are right, and the mean over classes of that share and of IoU |
//!
//! Each has a `merge`, so images can be scored one at a time.

mod by_place;
mod cell_features;
mod colour;
pub mod conventions;
mod cut;
mod detection;
mod error;
mod example;
mod feature_map;
pub mod figure;
pub mod filters;
mod gabor;
mod geometry;
pub mod hog;
mod image;
mod keypoints;
mod mask;
pub mod metrics;
mod outline;
pub mod plane;
mod probe;
mod progress;
mod pyramid;
mod region;
mod scene;
mod search;
mod simd;
pub mod terminals;

pub use aog_bits as bits;
pub use by_place::ByPlace;
pub use cell_features::{CellFeatures, Grid};
pub use colour::{lab, luma};
pub use cut::graph_cut;
pub use detection::{Detection, Findings, Part, PartSketch};
pub use error::Error;
pub use example::{Annotation, Example};
pub use feature_map::{FeatureMap, FeatureSlot};
pub use gabor::{GaborBank, GaborResponses};
pub use geometry::{Point, Pose, Rect};
pub use image::Image;
pub use keypoints::{Keypoint, Keypoints, Skeleton};
pub use mask::Mask;
/// The version of `ndarray` that this crate's functions take and give.
pub use ndarray;
pub use outline::{outline, pieces};
pub use probe::{Plane, Probe, ProbeSums};
pub use progress::Progress;
pub use pyramid::Pyramid;
pub use region::Region;
pub use scene::{LabelMap, Scene, SceneClass};
pub use search::{ParseSettings, Rotation};
