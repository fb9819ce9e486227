//! Format 1. These types never change. Arrays are flat, by rows.

use aog_object::ObjectModel;
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Deserialize)]
pub(super) enum ModelV1 {
    Aspects {
        aspects: Vec<AspectV1>,
        /// The centre and the filters.
        whitening: [Vec<f32>; 2],
        /// The centre and the axes.
        projection: Option<[Vec<f32>; 2]>,
        /// The evidence that an image's best object needed, and that further ones needed.
        thresholds: [f32; 2],
    },
    Taught(#[serde(deserialize_with = "taught::<_, 1>")] ObjectModel),
}

/// A taught model is in one version of the object crate's format.
pub(super) fn taught<'de, D: Deserializer<'de>, const VERSION: u32>(body: D) -> Result<ObjectModel, D::Error> {
    ObjectModel::decode(VERSION, body)
}

#[derive(Serialize, Deserialize)]
pub(super) struct AspectV1 {
    pub(super) label: String,
    pub(super) bounds: [f32; 4],
    pub(super) triplets: Vec<([WordV1; 3], FrameV1)>,
    pub(super) shape: Option<ShapeV1>,
    pub(super) silhouette: Option<Vec<f32>>,
    pub(super) template: Option<Vec<f32>>,
    pub(super) weights: [f32; 3],
    pub(super) bias: f32,
}

/// The place, and then the axis.
pub(super) type FrameV1 = [f32; 4];
/// Each child's entry and offset.
pub(super) type ConceptV1 = [(u8, [i8; 2]); 3];

#[derive(Serialize, Deserialize)]
pub(super) struct WordV1 {
    pub(super) descriptor: Vec<f32>,
    pub(super) bar: f32,
    pub(super) seen: f32,
    pub(super) place: FrameV1,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ShapeV1 {
    pub(super) levels: Vec<Vec<ConceptV1>>,
    /// x, y, scale and angle.
    pub(super) place: [f32; 4],
    pub(super) mirrored: bool,
}
