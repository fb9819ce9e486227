//! Many small touching objects, such as cells, learned from a few labelled images. `examples/spots.rs` shows the calls.
//!
//! # The model
//!
//! An object is an AND of twelve boundary points on a ring around its centre: a star-convex polygon, as in StarDist
//! (Schmidt, Weigert, Broaddus and Myers). A small U-Net gives the leaf potentials. At each pixel they say how likely it
//! is to be a centre, to lie inside an object and to lie on a boundary, and how far the boundary is along each ray.
//!
//! [`parse`] proposes a ring at each peak of the centre's potential, whose height is the object's evidence. The accepted
//! rings then share out the pixels that lie inside, so that touching objects are split and no two share a pixel.
//!
//! | StarDist | Here | Why |
//! |---|---|---|
//! | Over a million weights | 22,000, trained with Muon | It learns in seconds on a CPU, and from two images |
//! | The polygon is the mask | The polygons divide the inside | Twelve rays are too few for an outline |
//! | Every object is labelled | Unlabelled ones are found, and left out of the loss | People mark some of many |
//! | Masks | Also boxes, as the ellipses within them | Boxes are quicker to draw |

mod error;
mod features;
mod learn;
mod model;
mod network;
mod search;
mod wire;

pub use aog_detect as detect;
pub use aog_vision as vision;
pub use error::Error;
pub use learn::{TrainReport, TrainSettings, suited_classes, train};
pub use model::CellModel;
pub use search::{describe_search, parse};
pub use wire::FORMAT_VERSION;
