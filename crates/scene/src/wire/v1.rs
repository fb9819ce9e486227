//! Format 1. These types never change. Arrays are flat, by rows.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct ModelV1 {
    pub(super) classes: Vec<(String, [u8; 3])>,
    pub(super) pixels: u32,
    pub(super) depth: u8,
    /// The region of each cell.
    pub(super) templates: Vec<Vec<u8>>,
    /// Of templates, of classes in them, and of pairs of classes.
    pub(super) priors: [Vec<f32>; 3],
    pub(super) weights: Vec<f64>,
    pub(super) classifier: Option<ClassifierV1>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ClassifierV1 {
    /// Axes, centres, spreads and shares.
    pub(super) vocabularies: Vec<[Vec<f32>; 4]>,
    /// Hidden weights, thresholds, output weights, biases and trust.
    pub(super) networks: Vec<[Vec<f32>; 5]>,
    pub(super) experts: Vec<Vec<f32>>,
    pub(super) blend: [Vec<f32>; 5],
}
