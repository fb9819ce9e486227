//! Trains the pixel classifier by stacking (Wolpert): every voter is trained in folds, so that the kin expert, the
//! blend and the tree all learn from votes on photos that the voter has not seen.

mod experts;
mod mlp;
mod ridge;
mod sample;
mod vocabulary;

use aog_numeric::{KFold, par_map};
use ndarray::{Array1, Array2, Axis};
use rand::RngExt;

use self::mlp::{Cues, Hyperparameters, TrainingRows};
use self::sample::{TrainingSample, training_sample, truths};
use super::random::Stream;
use super::training_set::{LabelledPhoto, TrainingSet};
use crate::error::Error;
use crate::evidence::Evidence;
use crate::features::context::{CUES, cues};
use crate::features::dense_sift::KINDS;
use crate::features::frame;
use crate::features::matrix::{select, side_by_side, stacked};
use crate::features::parameters::{EXPERTS, Parameters};
use crate::features::vocabulary::Vocabulary;
use crate::model::classifier::Classifier;
use crate::model::mlp::Mlp;
use crate::search::classify::Predictions;

/// The stages that `begin` is called with.
pub(super) const STAGES: usize = 3 + EXPERTS;

/// The blend is linear, and too small to need regularising.
const BLEND: Hyperparameters = Hyperparameters { units: 0, passes: 2.0, rate: 0.004, decay: 0.0, dropout: [0.0; 2] };

/// Also gives each photo's held-out evidence.
pub(super) fn learn(
    training_set: &TrainingSet,
    seed: u64,
    begin: &dyn Fn(&'static str),
) -> Result<(Classifier, Vec<Evidence>), Error> {
    let &TrainingSet { photos: ref examples, ref balance, pixels, .. } = training_set;
    begin("learning visual words");
    let parameters = Parameters::default();
    let vocabularies = vocabularies(examples, pixels, &parameters, seed);
    begin("measuring features");
    let mut samples =
        par_map(examples, |example| training_sample(example, pixels, &vocabularies, parameters, balance.len()));
    let folds = stratified_folds(&samples);

    begin("learning colour and texture");
    let networks = networks(&mut samples, balance, &folds, seed);
    let mut experts = Vec::new();
    for (index, regions) in parameters.experts.into_iter().enumerate() {
        begin("learning regions");
        let of_folds = experts::learn(&samples, &vocabularies, index, &folds, seed)?;
        par_map(samples.iter_mut().enumerate(), |(index, TrainingSample { photo, predictions, .. })| {
            predictions.votes.push(predictions.vote(photo, &vocabularies, &of_folds[folds.fold(index)], regions));
        });
        experts.push(of_folds.into_iter().reduce(|sum, next| sum + next).unwrap_or_default() / folds.count() as f32);
    }
    // It has too few weights to need folds.
    let votes = stacked(samples.iter().map(|sample| side_by_side(&sample.predictions.votes)).collect());
    let (truths, weights) = truths(&samples, balance);
    let no_cues = Cues::default();
    let data = TrainingRows::new(&no_cues, votes, truths);
    let blend = data.fit(&weights, BLEND, &mut Stream::Mlp.of(seed, [1, 0]));
    let evidence = samples.into_iter().map(|sample| sample.predictions.into_evidence(sample.photo, &blend)).collect();
    Ok((Classifier { parameters, vocabularies, networks, experts, blend }, evidence))
}

/// The photos, and the descriptors in all, that a vocabulary is learned from.
const VOCABULARY_PHOTOS: usize = 60;
const VOCABULARY_DESCRIPTORS: usize = 30_000;

fn vocabularies(examples: &[LabelledPhoto], pixels: usize, parameters: &Parameters, seed: u64) -> Vec<Vocabulary> {
    let photos: Vec<_> = examples.iter().step_by(examples.len().div_ceil(VOCABULARY_PHOTOS)).collect();
    let of_kind = |kind: usize| {
        let some = |(index, example): (usize, &&LabelledPhoto)| {
            let all = KINDS[kind].describe(frame::planes(example.image, pixels).view(), parameters.faint);
            let mut random = Stream::Descriptors.of(seed, [kind, index]);
            let count = (VOCABULARY_DESCRIPTORS / photos.len()).min(all.nrows());
            select(all.view(), &(0..count).map(|_| random.random_range(0..all.nrows())).collect::<Vec<_>>())
        };
        vocabulary::learn(stacked(par_map(photos.iter().enumerate(), some)).view(), seed)
    };
    par_map(0..KINDS.len(), of_kind)
}

/// Heavy dropout and weight decay, since a few photos are easy to learn by heart.
const NETWORKS: Hyperparameters =
    Hyperparameters { units: 256, passes: 10.0, rate: 0.002, decay: 1.0, dropout: [0.35, 0.3] };

/// A network for each fold. Each sample gets the predictions of the one that has not seen it.
fn networks(samples: &mut [TrainingSample], balance: &Array1<f32>, folds: &KFold, seed: u64) -> Vec<Mlp> {
    let segments: Vec<usize> = samples.iter().map(|sample| sample.photo.segments()).collect();
    let cues = Cues::new(&segments, CUES, |photo| cues(&samples[photo].photo));
    let (truths, weights) = truths(samples, balance);
    let data = TrainingRows::new(&cues, Array2::zeros((weights.len(), 0)), truths);
    let photos = || segments.iter().enumerate().flat_map(|(photo, &count)| std::iter::repeat_n(photo, count));
    let fit = |fold: usize| {
        let weight = |(photo, &weight): (usize, &f32)| if folds.trains_on(photo, fold) { weight } else { 0.0 };
        let weights: Vec<f32> = photos().zip(&weights).map(weight).collect();
        data.fit(&weights, NETWORKS, &mut Stream::Mlp.of(seed, [0, fold]))
    };
    let networks = par_map(0..folds.count(), fit);
    par_map(samples.iter_mut().enumerate(), |(index, sample)| {
        let fold = folds.fold(index);
        sample.predictions = Predictions::new(&sample.photo, cues.of_photo(index).view(), &networks[fold..=fold]);
    });
    networks
}

const FOLDS: usize = 5;

/// Each photo goes with its rarest class, and each such group is spread evenly.
fn stratified_folds(samples: &[TrainingSample]) -> KFold {
    let presence = |sample: &TrainingSample| sample.truths.sum_axis(Axis(0)).mapv_into(|area| f32::from(area > 0.0));
    let photos = samples.iter().map(presence).reduce(|sum, next| sum + next).unwrap_or_default();
    let rarest_class = |index: usize| {
        let present = presence(&samples[index]).into_iter().enumerate().filter(|&(_, present)| present > 0.0);
        present.map(|(class, _)| (photos[class] as usize, class)).min()
    };
    KFold::stratified((0..samples.len()).collect(), rarest_class, FOLDS)
}
