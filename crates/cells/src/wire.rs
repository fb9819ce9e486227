//! The stored form. Its type never changes, and refers to nothing that may. A version also stands for the network's
//! layers, and for what its channels mean.

use aog_detect::Calibration;
use serde::de::Error as _;
use serde::{Deserialize, Serialize};

use crate::CellModel;
use crate::features::Extractor;
use crate::network::Network;

/// The version of the form in which a [`CellModel`] is serialised. That form does not hold it: store it beside the bytes.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct ModelV1 {
    label: String,
    feature_parameters: [f32; 7],
    ground: f32,
    /// Layer by layer, and row by row.
    weights: Vec<f32>,
    threshold: f32,
    usual_evidence: f32,
    scale: f32,
    size: f32,
    lengths: [f32; 3],
    segments: bool,
}

impl Serialize for CellModel {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Extractor { polarity, least_contrast, ground_share, noise_floor, peak_share, knee, colour_gain } =
            self.extractor;
        let stored = ModelV1 {
            label: self.label.clone(),
            feature_parameters: [polarity, least_contrast, ground_share, noise_floor, peak_share, knee, colour_gain],
            ground: self.ground,
            weights: self.network.layers.iter().flat_map(|layer| &layer.weights).copied().collect(),
            threshold: self.calibration.threshold,
            usual_evidence: self.calibration.usual,
            scale: self.scale,
            size: self.size,
            lengths: self.lengths,
            segments: self.segments,
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for CellModel {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = ModelV1::deserialize(deserializer)?;
        validated(stored).map_err(|fault| D::Error::custom(format!("the cell model is invalid: {fault}")))
    }
}

fn validated(stored: ModelV1) -> Result<CellModel, &'static str> {
    let ModelV1 {
        label,
        feature_parameters,
        ground,
        weights,
        threshold,
        usual_evidence,
        scale,
        size,
        lengths,
        segments,
    } = stored;
    let [polarity, least_contrast, ground_share, noise_floor, peak_share, knee, colour_gain] = feature_parameters;
    let mut network = Network::zeros();
    let is_share = |value: &f32| (1e-3..=1.0).contains(value);
    let rules = [
        (
            polarity.abs() == 1.0 && [noise_floor, colour_gain].iter().all(|it| (0.0..=1e3).contains(it)),
            "a feature parameter is out of range",
        ),
        ([least_contrast, ground_share, peak_share, knee].iter().all(is_share), "a share is out of range"),
        (
            weights.len() == network.layers.iter().flat_map(|layer| &layer.weights).count(),
            "it has the wrong number of weights",
        ),
        ((0.0..=1.0).contains(&ground), "its ground is out of range"),
        // Eleven layers of larger ones could overflow.
        (weights.iter().all(|weight| weight.abs() < 20.0), "a weight is out of range"),
        ([threshold, usual_evidence - threshold].iter().all(is_share), "its threshold is out of range"),
        ((0.25..1e6).contains(&scale) && (1e-6..1e3).contains(&size), "its size is out of range"),
        (lengths.iter().all(|length| *length > 0.0 && length.is_finite()), "a length is out of range"),
    ];
    if let Some((_, fault)) = rules.into_iter().find(|rule| !rule.0) {
        return Err(fault);
    }
    network.layers.iter_mut().flat_map(|layer| &mut layer.weights).zip(weights).for_each(|(own, weight)| *own = weight);
    let extractor = Extractor { polarity, least_contrast, ground_share, noise_floor, peak_share, knee, colour_gain };
    let calibration = Calibration { threshold, usual: usual_evidence };
    Ok(CellModel { label, extractor, ground, network, calibration, scale, size, lengths, segments })
}
