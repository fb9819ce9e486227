//! The verifier and the segmenter of a class to and from their stored form.

use super::checks::{GREATEST_VALUE, bounded, in_range, matrix, require};
use super::v2::VerifierV2;
use crate::Error;
use crate::model::{Attribute, Network, PIXEL_CUES, ROUNDS, Segmenter, Verifier};

impl From<&Verifier> for VerifierV2 {
    fn from(verifier: &Verifier) -> Self {
        Self {
            cue_weights: verifier.cue_weights.clone(),
            gradient_weights: verifier.gradient_weights.clone(),
            surface: verifier.surface.iter().map(|it| (it.own, it.any, it.weight)).collect(),
            grey_allowance: verifier.grey_allowance,
        }
    }
}

impl VerifierV2 {
    pub(super) fn open(self) -> Result<Verifier, Error> {
        bounded(self.cue_weights.iter().chain(&self.gradient_weights).chain([&self.grey_allowance]))?;
        let open = |(own, any, weight): ([f32; 2], [f32; 2], f32)| {
            bounded(&[own[0], any[0], weight])?;
            in_range(&[own[1], any[1]], 1e-6, GREATEST_VALUE).map(|()| Attribute { own, any, weight })
        };
        let surface = self.surface.into_iter().map(open).collect::<Result<_, _>>()?;
        Ok(Verifier {
            cue_weights: self.cue_weights,
            gradient_weights: self.gradient_weights,
            surface,
            grey_allowance: self.grey_allowance,
        })
    }
}

pub(super) fn open_segmenter(
    networks: Vec<[Vec<f32>; 3]>,
    oddest_hue: Option<f32>,
    zoom: f32,
) -> Result<Segmenter, Error> {
    bounded(networks.iter().flatten().flatten().chain(&oddest_hue))?;
    require(networks.len() <= ROUNDS, "it has too many pixel networks")?;
    // The last layer has one output, so the layers' lengths give their shapes.
    let layer = |values: Vec<f32>, outputs: usize| matrix(values.len() / outputs.max(1), outputs, values);
    let network = |[first, second, last]: [Vec<f32>; 3]| {
        let last = layer(last, 1)?;
        let second = layer(second, last.nrows().saturating_sub(1))?;
        let network = Network { layers: [layer(first, second.nrows().saturating_sub(1))?, second, last] };
        require(network.can_run_on(PIXEL_CUES), "a pixel network has the wrong shape").map(|()| network)
    };
    Ok(Segmenter { networks: networks.into_iter().map(network).collect::<Result<_, Error>>()?, oddest_hue, zoom })
}
