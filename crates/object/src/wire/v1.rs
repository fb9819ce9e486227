//! Format 1. These types never change, and refer to nothing that may.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct ModelV1 {
    pub(super) classes: Vec<ClassV1>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ClassV1 {
    pub(super) label: String,
    pub(super) parts: Vec<PartV1>,
    pub(super) form: FormV1,
    pub(super) surprises: Vec<f32>,
    pub(super) feature_means: Vec<f32>,
    pub(super) weights: Vec<f64>,
    pub(super) first_threshold: f32,
    pub(super) further_threshold: f32,
    pub(super) grey_allowance: f32,
    pub(super) length: f32,
    pub(super) shares: (f32, f32),
    pub(super) least_crop: Option<f32>,
    pub(super) turn: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) enum FormV1 {
    /// The layers of each pixel network.
    Outline(Vec<[Vec<f32>; 3]>),
    Rigid(LandmarksV1),
    Jointed(LandmarksV1),
    Boxed(Vec<[f32; 2]>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct PartV1 {
    pub(super) name: String,
    pub(super) level: u8,
    pub(super) types: Vec<TypeV1>,
    pub(super) templates: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TypeV1 {
    pub(super) name: Option<String>,
    pub(super) silhouette: Vec<u8>,
    pub(super) links: Vec<LinkV1>,
    /// The corners and the spread of each.
    pub(super) triangles: Vec<([[f32; 2]; 3], f32)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LinkV1 {
    pub(super) child: u32,
    pub(super) offset: [f32; 2],
    pub(super) variance: [f32; 2],
    pub(super) surprises: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LandmarksV1 {
    pub(super) names: Vec<String>,
    pub(super) bones: Vec<[u32; 2]>,
    pub(super) of_part: Vec<Option<(u32, f32)>>,
    pub(super) mean: Vec<[f32; 2]>,
    pub(super) twins: Vec<u32>,
    pub(super) symmetric: bool,
    pub(super) margins: [f32; 3],
    pub(super) stages: Vec<StageV1>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StageV1 {
    pub(super) zoom: f32,
    pub(super) hints: Vec<f32>,
    pub(super) precisions: Vec<[f32; 3]>,
    pub(super) gain: Vec<f32>,
}
