//! From format 1 to format 2. The constants are those that format 1 was trained with and did not store.

use super::v1::{ClassV1, FormV1, ModelV1};
use super::v2::{ClassV2, ModelV2, VerifierV2};

const FEATURE_PARAMETERS: [f32; 9] = [0.025, 0.5, 256.0, 50.0, 30.0, 2.0, 12.0, 0.7, 1.3];
const CUE_WEIGHTS: [f32; 8] = [1.0, 3.0, -4.7, 0.6, 9.0, 2.0, 4.2, 4.5];

impl From<ModelV1> for ModelV2 {
    fn from(model: ModelV1) -> Self {
        Self {
            classes: model.classes.into_iter().map(ClassV2::from).collect(),
            cells: Vec::new(),
            counter_examples: Vec::new(),
            features: None,
        }
    }
}

impl From<ClassV1> for ClassV2 {
    fn from(class: ClassV1) -> Self {
        /// Format 1 had a lenient threshold for an image's best candidate, and a strict one for the others. This share
        /// of the way between them keeps what the first accepted, and lets in few of the others.
        const STRICTNESS: f32 = 0.2;
        /// Evidence for each point of score.
        const SCORE_UNIT: f32 = 4.0;

        // Boxed objects mostly come several to an image, where the strict threshold was the one that counted.
        let strictness = if matches!(class.form, FormV1::Boxed(_)) { 1.0 } else { STRICTNESS };
        let threshold = class.first_threshold + strictness * (class.further_threshold - class.first_threshold);
        let cue_weights = if matches!(class.form, FormV1::Outline(_)) { CUE_WEIGHTS.into() } else { Vec::new() };
        Self {
            label: class.label,
            parts: class.parts,
            form: class.form,
            surprises: class.surprises,
            feature_parameters: FEATURE_PARAMETERS,
            feature_means: class.feature_means,
            weights: class.weights,
            verifier: VerifierV2 { cue_weights, grey_allowance: class.grey_allowance, ..VerifierV2::default() },
            oddest_hue: None,
            mask_zoom: 1.5,
            threshold,
            usual_evidence: threshold + 2.0 * SCORE_UNIT,
            length: class.length,
            pixels: class.least_crop.map(|least| (least, least)),
            shares: class.least_crop.is_none().then_some(class.shares),
            turn: class.turn,
            compass: None,
            bends: false,
            doubt: None,
            outline: None,
            terminals: None,
        }
    }
}
