//! The pixel classifier of a model that reads a pretrained network: a linear probe, with a plane for each class.

use aog_vision::{FeatureSlot, Probe};

#[derive(Clone)]
pub(crate) struct Pretrained {
    pub(crate) features: FeatureSlot,
    /// Every photo is read in about this many cells.
    pub(crate) cells: usize,
    pub(crate) probe: Probe,
    /// The log odds of a class for each unit of its plane.
    pub(crate) sharpness: f32,
}
