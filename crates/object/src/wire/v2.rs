//! Format 2. These types never change, and refer to nothing that may.

use serde::{Deserialize, Serialize};

use super::v1::{FormV1, PartV1};

#[derive(Serialize, Deserialize)]
pub(super) struct ModelV2 {
    pub(super) classes: Vec<ClassV2>,
    /// In their own format 1.
    pub(super) cells: Vec<aog_cells::CellModel>,
    /// The class, descriptor and radius of each.
    pub(super) counter_examples: Vec<(String, Vec<u8>, f32)>,
    /// The name and channels of the feature map that terminals read.
    pub(super) features: Option<(String, u32)>,
}

const _: () = assert!(aog_cells::FORMAT_VERSION == 1, "a new format of cells needs a new one here");

#[derive(Serialize, Deserialize)]
pub(super) struct ClassV2 {
    pub(super) label: String,
    pub(super) parts: Vec<PartV1>,
    pub(super) form: FormV1,
    pub(super) surprises: Vec<f32>,
    pub(super) feature_parameters: [f32; 9],
    pub(super) feature_means: Vec<f32>,
    pub(super) weights: Vec<f64>,
    /// Empty unless the form is an outline.
    pub(super) verifier: VerifierV2,
    pub(super) oddest_hue: Option<f32>,
    pub(super) mask_zoom: f32,
    pub(super) threshold: f32,
    pub(super) usual_evidence: f32,
    pub(super) length: f32,
    pub(super) pixels: Option<(f32, f32)>,
    pub(super) shares: Option<(f32, f32)>,
    pub(super) turn: f32,
    pub(super) compass: Option<CompassV2>,
    /// Whether its keypoints are placed each in a frame of its own.
    pub(super) bends: bool,
    /// Only with keypoints.
    pub(super) doubt: Option<DoubtV2>,
    /// Only with an outline.
    pub(super) outline: Option<ShapeV2>,
    pub(super) terminals: Option<TerminalsV2>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TerminalsV2 {
    /// The fineness of each plane, and the weights.
    pub(super) probe: (Vec<u8>, Vec<f32>),
    pub(super) of_part: Vec<Option<u32>>,
    pub(super) figure: Option<u32>,
    pub(super) prototype: Vec<f32>,
    /// Fit, likeness and strictness.
    pub(super) usual: [f32; 3],
    /// The gains of templates and planes, the floor, the range and power of the fit, and the gains of figure and shape.
    pub(super) parameters: [f32; 8],
    /// The two steps of the segmenter's rule.
    pub(super) rule: ([f32; 3], Option<[f32; 5]>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct ShapeV2 {
    pub(super) mean: Vec<[f32; 2]>,
    pub(super) precision: Vec<f32>,
    pub(super) usual_distance: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct DoubtV2 {
    pub(super) shape: ShapeV2,
    pub(super) cue_weights: [f32; 6],
    pub(super) levels: Vec<f32>,
    pub(super) patches: Vec<PatchV2>,
    pub(super) blank: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PatchV2 {
    pub(super) pattern: Vec<f32>,
    /// Its mean and deviation.
    pub(super) misfit: [f32; 2],
    pub(super) contrast: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct CompassV2 {
    pub(super) coarseness: f32,
    pub(super) feature_means: Vec<f32>,
    pub(super) templates: Vec<f32>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct VerifierV2 {
    pub(super) cue_weights: Vec<f32>,
    pub(super) gradient_weights: Vec<f32>,
    /// For each trait, its mean and deviation in the class, the same anywhere, and its weight.
    pub(super) surface: Vec<([f32; 2], [f32; 2], f32)>,
    pub(super) grey_allowance: f32,
}
