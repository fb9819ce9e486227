//! Learns an expert: the classes in a region, from its Fisher vector.

use aog_numeric::{KFold, par_map, product};
use ndarray::{Array2, ArrayViewMut2, Axis, s};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;

use super::ridge;
use super::sample::TrainingSample;
use crate::error::Error;
use crate::features::fisher;
use crate::features::matrix::select;
use crate::features::parameters::Neighbourhood;
use crate::features::vocabulary::Vocabulary;
use crate::learn::random::Stream;

/// The regions that an expert learns from. Time grows with the square of it, and memory by 100 kB for each.
const REGIONS: usize = 6000;
/// Against vectors of length 1 for each kind of descriptor.
const RIDGE: f32 = 0.7;

/// One of the experts for each fold, which has not seen that fold's photos.
pub(super) fn learn(
    samples: &[TrainingSample],
    vocabularies: &[Vocabulary],
    expert: usize,
    folds: &KFold,
    seed: u64,
) -> Result<Vec<Array2<f32>>, Error> {
    let (reach, count) = samples[0].photo.parameters.experts[expert];
    let photos: Vec<usize> = (0..samples.len()).step_by(samples.len().div_ceil(REGIONS)).collect();
    let each = (REGIONS / photos.len()).min(count);
    let mut rows = Array2::zeros((photos.len() * each, fisher::LENGTH));
    let mut targets = Array2::zeros((rows.nrows(), samples[0].truths.ncols()));
    let outs = rows.axis_chunks_iter_mut(Axis(0), each).zip(targets.axis_chunks_iter_mut(Axis(0), each));
    par_map(outs.zip(&photos), |(outs, &photo)| {
        draw(&samples[photo], vocabularies, reach, outs, Stream::Regions.of(seed, [expert, photo]));
    });
    // No feature is constant, so the usual share of each class is left to the blend's biases.
    targets -= &(targets.sum_axis(Axis(0)) / targets.nrows() as f32);
    let owners: Vec<usize> = photos.iter().flat_map(|&photo| std::iter::repeat_n(photo, each)).collect();
    ridge::fit(rows.view(), targets.view(), (&owners, folds), RIDGE)
}

/// Fills in the vectors and the classes of some regions. Each class of the photo is about as often in their middle.
fn draw(
    TrainingSample { photo, truths, predictions, .. }: &TrainingSample,
    vocabularies: &[Vocabulary],
    reach: Neighbourhood,
    (mut rows, mut targets): (ArrayViewMut2<f32>, ArrayViewMut2<f32>),
    random: impl rand::Rng,
) {
    let rarities = truths.sum_axis(Axis(0)).mapv_into(|area| (area + 0.01).powf(-0.75));
    let Ok(middles) = WeightedIndex::new(truths.dot(&rarities).iter()) else { return };
    let middles: Vec<usize> = middles.sample_iter(random).take(rows.nrows()).collect();
    let regions = select(predictions.memberships(photo, reach).view(), &middles);
    for (kind, vocabulary) in vocabularies.iter().enumerate() {
        let vectors = fisher::vectors(photo, kind, vocabulary, regions.view());
        rows.slice_mut(s![.., kind * fisher::BLOCK..(kind + 1) * fisher::BLOCK]).assign(&vectors);
    }
    let areas = product(regions.view(), truths.view());
    let shares = &areas / &areas.sum_axis(Axis(1)).insert_axis(Axis(1));
    // Of the whole photo, it matters more whether a class is there than how much of it.
    let power = if reach.radius.is_finite() { 1.0 } else { 0.3 };
    targets.assign(&shares.mapv_into(|share| share.powf(power)));
}
