//! The Fisher vectors of regions: for each word, how its residuals depart from mean 0 and variance 1.
//!
//! This is the improved Fisher vector (Perronnin, Sánchez and Mensink), with its signed square root and unit length. We
//! assign each descriptor to one k-means word, where they share it among the components of a Gaussian mixture.

use std::f32::consts::FRAC_1_SQRT_2;

use aog_numeric::product;
use ndarray::{Array2, ArrayView2};

use super::dense_sift::KINDS;
use super::photo::SegmentedPhoto;
use super::vocabulary::{AXES, STEPS, Vocabulary, WORDS};

/// The length of the vector of one kind of descriptor, and of all.
pub(crate) const BLOCK: usize = 2 * AXES * WORDS;
pub(crate) const LENGTH: usize = KINDS.len() * BLOCK;

/// A row for each region, given as the membership of each segment. Its length is 1, unless it holds no token.
pub(crate) fn vectors(
    photo: &SegmentedPhoto,
    kind: usize,
    vocabulary: &Vocabulary,
    regions: ArrayView2<f32>,
) -> Array2<f32> {
    let factors = vocabulary.shares.mapv(|share| share.sqrt().recip());
    let mut sums = vec![[[0.0; AXES]; 2]; photo.segments() * WORDS];
    for (segment, token) in photo.placed(kind) {
        let [first, second] = &mut sums[segment * WORDS + token.word as usize];
        let factor = factors[token.word as usize];
        for axis in 0..AXES {
            let residual = f32::from(token.residual[axis]) / STEPS;
            first[axis] += factor * residual;
            second[axis] += factor * FRAC_1_SQRT_2 * (residual * residual - 1.0);
        }
    }
    let mut vectors = product(regions, ndarray::aview2(sums.as_flattened().as_flattened().as_chunks::<BLOCK>().0));
    for mut vector in vectors.outer_iter_mut() {
        // The square root keeps a lawn from drowning the one bird on it.
        vector.mapv_inplace(|sum| sum.abs().sqrt().copysign(sum));
        vector *= (vector.dot(&vector) + 1e-12).sqrt().recip();
    }
    vectors
}
