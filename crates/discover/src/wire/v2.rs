//! Format 2: one threshold, and the parameters that the model was learned with. These types never change.

use aog_object::ObjectModel;
use serde::{Deserialize, Serialize};

use super::v1::{AspectV1, ModelV1, taught};

/// It is followed by whether margins are cut off.
#[derive(Serialize, Deserialize)]
pub(super) enum ModelV2 {
    Aspects(Box<AspectsV2>),
    Taught(#[serde(deserialize_with = "taught::<_, 2>")] ObjectModel),
}

#[derive(Serialize, Deserialize)]
pub(super) struct AspectsV2 {
    pub(super) aspects: Vec<AspectV1>,
    /// One for each aspect.
    pub(super) parameters: Vec<ParametersV2>,
    pub(super) whitening: [Vec<f32>; 2],
    pub(super) feature_parameters: [f32; 9],
    pub(super) energy_floor: f32,
    pub(super) projection: Option<([Vec<f32>; 2], FinderV2)>,
    pub(super) threshold: f32,
    pub(super) usual_evidence: f32,
}

/// Each is there if the aspect has that model.
#[derive(Serialize, Deserialize)]
pub(super) struct ParametersV2 {
    /// A point's two slacks, a triplet's two, the evidence of a match, and its slope.
    pub(super) points: Option<[f32; 6]>,
    /// The grain and the margin.
    pub(super) silhouette: Option<[f32; 2]>,
    pub(super) stiffness: Option<f32>,
}

/// The count of blobs; and the working side, the faintest peak, the edge penalty, the share of a second direction, and
/// the reaches of directions and of descriptors.
pub(super) type FinderV2 = (u16, [f32; 6]);

/// Evidence counts standard deviations above the best candidate of a chance image. Format 1 let an image's best
/// candidate pass below this, which as a bar for all would fill a photo with false finds.
const LEAST_THRESHOLD: f32 = 0.5;
/// Format 1 scored a point for every 3 of evidence, and a usual object scores 2.
const USUAL_LEAD: f32 = 6.0;

/// The numbers are those that format 1 was learned with and did not store.
impl From<ModelV1> for ModelV2 {
    fn from(model: ModelV1) -> Self {
        let parameters = |aspect: &AspectV1| ParametersV2 {
            points: (!aspect.triplets.is_empty()).then_some([1.0, 0.35, 2.0, 0.25, 3.0, 14.0]),
            silhouette: aspect.silhouette.is_some().then_some([3.0, 28.0]),
            stiffness: aspect.template.is_some().then_some(0.8),
        };
        match model {
            ModelV1::Taught(model) => Self::Taught(model),
            ModelV1::Aspects { aspects, whitening, projection, thresholds: [first, _] } => {
                let threshold = first.max(LEAST_THRESHOLD);
                Self::Aspects(Box::new(AspectsV2 {
                    parameters: aspects.iter().map(parameters).collect(),
                    aspects,
                    whitening,
                    feature_parameters: [0.025, 0.5, 256.0, 50.0, 30.0, 2.0, 12.0, 0.7, 1.3],
                    energy_floor: 0.3,
                    projection: projection.map(|arrays| (arrays, (200, [180.0, 0.004, 0.1, 0.7, 5.0, 9.0]))),
                    threshold,
                    usual_evidence: threshold + USUAL_LEAD,
                }))
            }
        }
    }
}
