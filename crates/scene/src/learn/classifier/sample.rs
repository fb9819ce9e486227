//! A training photo as superpixels, with their labels and the held-out votes on them.

use ndarray::{Array1, Array2, Axis};

use crate::features::frame;
use crate::features::matrix::stacked;
use crate::features::parameters::Parameters;
use crate::features::photo::SegmentedPhoto;
use crate::features::vocabulary::Vocabulary;
use crate::learn::training_set::LabelledPhoto;
use crate::search::classify::Predictions;

pub(super) struct TrainingSample {
    pub(super) photo: SegmentedPhoto,
    /// (segment, class): the labelled area, in mean segments.
    pub(super) truths: Array2<f32>,
    pub(super) predictions: Predictions,
}

pub(super) fn training_sample(
    example: &LabelledPhoto,
    pixels: usize,
    vocabularies: &[Vocabulary],
    parameters: Parameters,
    classes: usize,
) -> TrainingSample {
    let photo = SegmentedPhoto::new(frame::planes(example.image, pixels).view(), vocabularies, parameters);
    let labels = example.labels.resized(photo.owners.ncols(), photo.owners.nrows());
    let mut truths = Array2::zeros((photo.segments(), classes));
    for ((y, x), &owner) in photo.owners.indexed_iter() {
        if let Some(class) = labels.get(x, y) {
            truths[[owner as usize, class]] += photo.segments() as f32 / photo.owners.len() as f32;
        }
    }
    TrainingSample { photo, truths, predictions: Predictions::default() }
}

/// For all segments: the share of each class, and their weights.
pub(super) fn truths(samples: &[TrainingSample], balance: &Array1<f32>) -> (Array2<f32>, Vec<f32>) {
    let areas = stacked(samples.iter().map(|sample| &sample.truths * balance).collect());
    let weights = areas.sum_axis(Axis(1));
    (areas / weights.mapv(|weight| weight.max(f32::MIN_POSITIVE)).insert_axis(Axis(1)), weights.to_vec())
}
