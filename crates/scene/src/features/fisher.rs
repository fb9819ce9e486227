//! The Fisher vectors of regions: for each word, how its residuals depart from mean 0 and variance 1.
//!
//! This is the improved Fisher vector (Perronnin, Sánchez and Mensink), with its signed square root and unit length. We
//! assign each descriptor to one k-means word, where they share it among the components of a Gaussian mixture.

use std::f32::consts::FRAC_1_SQRT_2;

use fearless_simd::{Level, dispatch};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, s};

use super::dense_sift::KINDS;
use super::matrix::select;
use super::photo::SegmentedPhoto;
use super::vocabulary::{AXES, Token, Vocabulary, WORDS};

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
    let by_segment = counting_sort(photo.placed(kind).collect(), photo.segments(), |it| it.0);
    let by_word = counting_sort(by_segment, WORDS, |it| it.1.word.into());
    let memberships = regions.t().as_standard_layout().into_owned();
    let mut vectors = Array2::zeros((regions.nrows(), BLOCK));
    // A segment holds only a few of the words, so each word has a small product of its own.
    for tokens in by_word.chunk_by(|a, b| a.1.word == b.1.word) {
        let word = usize::from(tokens[0].1.word);
        let (mut segments, mut sums) = (Vec::new(), Vec::new());
        dispatch!(Level::new(), _simd => for tokens in tokens.chunk_by(|a, b| a.0 == b.0) {
            segments.push(tokens[0].0);
            sums.push(moments(tokens, vocabulary.shares[word].sqrt().recip()));
        });
        let sums = ndarray::aview2(sums.as_flattened().as_flattened().as_chunks::<{ 2 * AXES }>().0);
        let mut own = vectors.slice_mut(s![.., 2 * AXES * word..2 * AXES * (word + 1)]);
        general_mat_mul(1.0, &select(memberships.view(), &segments).t(), &sums, 0.0, &mut own);
    }
    for vector in vectors.as_slice_mut().unwrap_or_default().as_chunks_mut::<BLOCK>().0 {
        dispatch!(Level::new(), _simd => normalise(vector));
    }
    vectors
}

/// Stable, for keys below `count`.
fn counting_sort<T: Copy>(items: Vec<T>, count: usize, key: impl Fn(&T) -> usize) -> Vec<T> {
    let mut starts = vec![0; count + 1];
    items.iter().for_each(|item| starts[key(item) + 1] += 1);
    (0..count).for_each(|key| starts[key + 1] += starts[key]);
    let mut sorted = items.clone();
    for item in items {
        sorted[starts[key(&item)]] = item;
        starts[key(&item)] += 1;
    }
    sorted
}

#[inline(always)]
fn moments(tokens: &[(usize, &Token)], factor: f32) -> [[f32; AXES]; 2] {
    let [mut first, mut second] = [[0.0; AXES]; 2];
    for (_, token) in tokens {
        let residual = token.residual();
        for axis in 0..AXES {
            first[axis] += factor * residual[axis];
            second[axis] += factor * FRAC_1_SQRT_2 * (residual[axis] * residual[axis] - 1.0);
        }
    }
    [first, second]
}

/// The square root keeps a lawn from drowning the one bird on it.
#[inline(always)]
fn normalise(vector: &mut [f32; BLOCK]) {
    let mut totals = [0.0; AXES];
    for block in vector.as_chunks::<AXES>().0 {
        totals.iter_mut().zip(block).for_each(|(total, sum)| *total += sum.abs());
    }
    let gain = (totals.iter().sum::<f32>() + 1e-12).recip();
    for sum in vector {
        *sum = (sum.abs() * gain).sqrt().copysign(*sum);
    }
}
