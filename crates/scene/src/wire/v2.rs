//! Format 2: format 1, and the parameters that it was trained with. These types never change.

use serde::{Deserialize, Serialize};

use super::v1::ModelV1;

#[derive(Serialize, Deserialize)]
pub(super) struct ModelV2 {
    pub(super) learned: ModelV1,
    pub(super) parameters: ParametersV2,
    /// The least probability, and the unit of colour.
    pub(super) units: [f32; 2],
    /// Doubt, reach, step, three weights, the least probability, and the difference of unlike colours.
    pub(super) snapping: [f32; 8],
    pub(super) pretrained: Option<PretrainedV2>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PretrainedV2 {
    pub(super) name: String,
    pub(super) channels: u32,
    pub(super) cells: u32,
    /// The fineness of each plane, and the weights.
    pub(super) probe: (Vec<u8>, Vec<f32>),
    pub(super) sharpness: f32,
}

/// The classifier's.
#[derive(Serialize, Deserialize)]
pub(super) struct ParametersV2 {
    pub(super) segments: f32,
    pub(super) least_step: f32,
    pub(super) compactness: f32,
    pub(super) faint: f32,
    pub(super) counted: [WindowV2; 2],
    pub(super) layout: [WindowV2; 8],
    pub(super) experts: [(WindowV2, u32); 3],
    pub(super) vote_scale: f32,
    pub(super) least_belief: f32,
}

/// A radius, or none for the whole photo; and tone and kinship, or in the layout x and y.
pub(super) type WindowV2 = (Option<f32>, [f32; 2]);

/// The numbers are those that format 1 was trained with and did not store.
impl From<ModelV1> for ModelV2 {
    fn from(learned: ModelV1) -> Self {
        let parameters = ParametersV2 {
            segments: 280.0,
            least_step: 8.0,
            compactness: 14.0,
            faint: 1.0,
            counted: [(Some(0.05), [0.7, 0.0]), (Some(0.15), [0.3, 0.0])],
            layout: [
                (Some(0.08), [0.0, 0.0]),
                (Some(0.06), [0.0, -0.12]),
                (Some(0.06), [0.0, 0.12]),
                (Some(0.06), [0.12, 0.0]),
                (Some(0.14), [0.0, -0.3]),
                (Some(0.14), [0.0, 0.3]),
                (Some(0.14), [0.3, 0.0]),
                (None, [0.0, 0.0]),
            ],
            experts: [((Some(0.08), [0.3, 0.0]), 96), ((Some(0.3), [0.0, 4.0]), 48), ((None, [0.0, 0.0]), 1)],
            vote_scale: 5.0,
            least_belief: 0.002,
        };
        Self {
            learned,
            parameters,
            units: [0.002, 15.0],
            snapping: [0.02, 0.15, 15.0, 0.5, 1.0, 8.0, 0.002, 20.0],
            pretrained: None,
        }
    }
}
