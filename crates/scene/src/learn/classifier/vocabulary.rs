//! Learns a vocabulary: principal axes, and k-means along them.

use aog_numeric::{Pca, kmeans, product};
use ndarray::{Array1, Array2, ArrayView2, Axis};

use crate::features::dense_sift::LENGTH;
use crate::features::vocabulary::{AXES, Vocabulary, WORDS};

/// No word is taken to be narrower than this share of all descriptors' variance, or flat areas would magnify noise.
const LEAST_VARIANCE: f32 = 0.02;

/// From at least one descriptor. Where they are too alike for so many words, the spare ones repeat the first.
pub(super) fn learn(descriptors: ArrayView2<f32>, seed: u64) -> Vocabulary {
    let centred = &descriptors - &descriptors.sum_axis(Axis(0)) / descriptors.nrows() as f32;
    let principal = Pca::new(centred.view()).axes;
    let axes = Array2::from_shape_fn((LENGTH, AXES), |(row, axis)| principal[[axis, row]]);

    let points = product(descriptors, axes.view());
    let words = kmeans(points.view(), WORDS, 1, seed);
    let floor = points.var_axis(Axis(0), 0.0) * LEAST_VARIANCE + 1e-6;
    let mut centres = Array2::zeros((WORDS, AXES));
    let mut spreads = Array2::zeros((WORDS, AXES));
    let mut shares = Array1::zeros(WORDS);
    let members = |word: usize| (0..words.len()).filter(|&index| words[index] == word).collect::<Vec<_>>();
    for word in 0..WORDS {
        let own =
            points.select(Axis(0), &Some(members(word)).filter(|own| !own.is_empty()).unwrap_or_else(|| members(0)));
        centres.row_mut(word).assign(&(own.sum_axis(Axis(0)) / own.nrows() as f32));
        spreads.row_mut(word).assign(&(own.var_axis(Axis(0), 0.0) + &floor).mapv_into(f32::sqrt));
        shares[word] = own.nrows() as f32 / words.len() as f32;
    }
    Vocabulary { axes, centres, spreads, shares }
}
