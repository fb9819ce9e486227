//! The files that the product writes beside models. `docs/formats.md` is their reference.
//!
//! A [`Batch`](crate::Batch) writes findings as JSON lines and CSV, and in the formats of other tools. An
//! [`Export`](crate::Export) writes them with their corrections, and as labelled data.

mod clusters;
pub(crate) mod counts;
pub(crate) mod deeplabcut;
mod graphs;
pub(crate) mod json;
pub(crate) mod label_sets;
mod labels;
mod measures;
pub(crate) mod names;
mod numbers;
mod pictures;
pub(crate) mod restore;
pub(crate) mod table;
pub(crate) mod tps;

pub use self::clusters::ClusterFiles;
pub use self::graphs::{Format, MOST_WITH_PARTS, classes_as, model_as};
pub use self::label_sets::LabelFormat;
pub use self::numbers::rounded;
pub use self::pictures::{Drawn, LabelPictures};
