//! Learns an expert: the classes in a region, from its Fisher vector.

use aog_numeric::{KFold, par_map, product};
use ndarray::{Array2, Axis};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;

use super::ridge;
use super::sample::TrainingSample;
use crate::error::Error;
use crate::features::fisher;
use crate::features::matrix::{select, stacked};
use crate::features::parameters::{EXPERTS, Neighbourhood};
use crate::features::vocabulary::Vocabulary;
use crate::learn::random::Stream;

/// The regions that each expert learns from. Time grows with the square of it. The second one's regions overlap the most.
const REGIONS: [usize; EXPERTS] = [2500, 2000, 2500];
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
    let photos: Vec<usize> = (0..samples.len()).step_by(samples.len().div_ceil(REGIONS[expert])).collect();
    let each = (REGIONS[expert] / photos.len()).min(count);
    let drawn =
        par_map(&photos, |&photo| draw(&samples[photo], reach, each, Stream::Regions.of(seed, [expert, photo])));
    let (regions, targets): (Vec<_>, Vec<_>) = drawn.into_iter().unzip();
    let mut targets = stacked(targets);
    let of_kind = |kind: usize| {
        let mut rows = Array2::zeros((photos.len() * each, fisher::BLOCK));
        par_map(
            rows.axis_chunks_iter_mut(Axis(0), each).zip(photos.iter().zip(&regions)),
            |(mut rows, (&photo, regions))| {
                rows.assign(&fisher::vectors(&samples[photo].photo, kind, &vocabularies[kind], regions.view()));
            },
        );
        rows
    };
    // No feature is constant, so the usual share of each class is left to the blend's biases.
    targets -= &(targets.sum_axis(Axis(0)) / targets.nrows() as f32);
    let owners: Vec<usize> = photos.iter().flat_map(|&photo| std::iter::repeat_n(photo, each)).collect();
    ridge::fit((vocabularies.len(), &of_kind), targets.view(), (&owners, folds), RIDGE)
}

/// The memberships and the classes of some regions. Each class of the photo is about as often in their middle.
fn draw(
    TrainingSample { photo, truths, predictions, .. }: &TrainingSample,
    reach: Neighbourhood,
    count: usize,
    random: impl rand::Rng,
) -> (Array2<f32>, Array2<f32>) {
    let rarities = truths.sum_axis(Axis(0)).mapv_into(|area| (area + 0.01).powf(-0.75));
    let Ok(middles) = WeightedIndex::new(truths.dot(&rarities).iter()) else {
        return (Array2::zeros((count, photo.segments())), Array2::zeros((count, truths.ncols())));
    };
    let middles: Vec<usize> = middles.sample_iter(random).take(count).collect();
    let regions = select(predictions.memberships(photo, reach).view(), &middles);
    let areas = product(regions.view(), truths.view());
    let shares = &areas / &areas.sum_axis(Axis(1)).insert_axis(Axis(1));
    // Of the whole photo, it matters more whether a class is there than how much of it.
    let power = if reach.radius.is_finite() { 1.0 } else { 0.3 };
    (regions, shares.mapv_into(|share| share.powf(power)))
}
