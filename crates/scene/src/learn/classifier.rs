//! Trains the pixel classifier in folds, so that each photo gets evidence from models that have not seen it.

mod adam;
mod experts;
mod ridge;
mod words;

use ndarray::{Array1, Array2, Axis};
use rand::RngExt;
use rayon::prelude::*;

use adam::{Lessons, Recipe, select};

use super::random::Stream;
use super::{Labelled, Material};
use crate::algebra::side_by_side;
use crate::classifier::cues::cues;
use crate::classifier::descriptors::KINDS;
use crate::classifier::network::Network;
use crate::classifier::parameters::{EXPERTS, Parameters};
use crate::classifier::photo::Photo;
use crate::classifier::vocabulary::Vocabulary;
use crate::classifier::{Classifier, Opinion};
use crate::{Error, Evidence, frame};

const FOLDS: usize = 5;
/// The photos, and the descriptors in all, that a vocabulary is learned from.
const VOCABULARY_PHOTOS: usize = 120;
const VOCABULARY_DESCRIPTORS: usize = 30_000;
const NETWORKS: Recipe = Recipe { units: 256, passes: 10.0, rate: 0.002, decay: 1.0, dropout: [0.35, 0.3] };
const BLEND: Recipe = Recipe { units: 0, passes: 2.0, rate: 0.004, decay: 0.0, dropout: [0.0; 2] };

/// The stages that `begin` is called with.
pub(super) const STAGES: usize = 3 + EXPERTS;

struct Pupil {
    photo: Photo,
    /// (segment, class): the labelled area, in mean segments.
    truths: Array2<f32>,
    opinion: Opinion,
}

/// Photos dealt into folds. The models of a fold learn from all others, or from a lone photo itself.
struct Folds {
    count: usize,
    of: Vec<usize>,
}

impl Folds {
    /// Each photo goes with its rarest class, and each such group is spread evenly.
    fn deal(pupils: &[Pupil]) -> Self {
        let presence = |pupil: &Pupil| pupil.truths.sum_axis(Axis(0)).mapv_into(|area| f32::from(area > 0.0));
        let photos = pupils.iter().map(presence).reduce(|sum, next| sum + next).unwrap_or_default();
        let mut order: Vec<usize> = (0..pupils.len()).collect();
        order.sort_by_cached_key(|&index| {
            let present = presence(&pupils[index]).into_iter().enumerate().filter(|&(_, present)| present > 0.0);
            present.map(|(class, _)| (photos[class] as usize, class)).min()
        });
        let count = FOLDS.min(pupils.len());
        let mut of = vec![0; pupils.len()];
        order.into_iter().enumerate().for_each(|(turn, index)| of[index] = turn % count);
        Self { count, of }
    }

    fn teaches(&self, photo: usize, fold: usize) -> bool {
        self.of[photo] != fold || self.count == 1
    }
}

/// Also gives each photo's held-out evidence.
pub(super) fn learn(
    material: &Material,
    seed: u64,
    begin: &dyn Fn(&'static str),
) -> Result<(Classifier, Vec<Evidence>), Error> {
    let &Material { photos: ref examples, ref balance, pixels, .. } = material;
    begin("learning visual words");
    let parameters = Parameters::default();
    let vocabularies = vocabularies(examples, pixels, &parameters, seed)?;
    begin("measuring features");
    let pupil = |example: &Labelled| pupil(example, pixels, &vocabularies, parameters, balance.len());
    let mut pupils: Vec<Pupil> = examples.par_iter().map(pupil).collect();
    let folds = Folds::deal(&pupils);

    begin("learning colour and texture");
    let networks = networks(&mut pupils, balance, &folds, seed);
    let mut experts = Vec::new();
    for (index, regions) in parameters.experts.into_iter().enumerate() {
        begin("learning regions");
        let of_folds = experts::learn(&pupils, &vocabularies, index, &folds, seed)?;
        pupils.par_iter_mut().zip(&folds.of).for_each(|(Pupil { photo, opinion, .. }, &fold)| {
            opinion.votes.push(opinion.vote(photo, &vocabularies, &of_folds[fold], regions));
        });
        experts.push(of_folds.into_iter().reduce(|sum, next| sum + next).unwrap_or_default() / folds.count as f32);
    }
    // It has too few weights to need folds.
    let votes = stacked(pupils.iter().map(|pupil| side_by_side(&pupil.opinion.votes)).collect());
    let (truths, weights) = truths(&pupils, balance);
    let lessons = Lessons::new(Array2::zeros((votes.nrows(), 0)), votes, truths);
    let blend = lessons.fit(&weights, BLEND, &mut Stream::Network.of(seed, [1, 0]));
    let evidence = pupils.into_iter().map(|pupil| pupil.opinion.into_evidence(pupil.photo, &blend)).collect();
    Ok((Classifier { parameters, vocabularies, networks, experts, blend }, evidence))
}

fn vocabularies(
    examples: &[Labelled],
    pixels: usize,
    parameters: &Parameters,
    seed: u64,
) -> Result<Vec<Vocabulary>, Error> {
    let photos: Vec<_> = examples.iter().step_by(examples.len().div_ceil(VOCABULARY_PHOTOS)).collect();
    let vocabulary = |kind: usize| {
        let some = |(index, example): (usize, &&Labelled)| {
            let all = KINDS[kind].describe(frame::planes(example.image, pixels).view(), parameters.faint);
            let mut random = Stream::Descriptors.of(seed, [kind, index]);
            let count = (VOCABULARY_DESCRIPTORS / photos.len()).min(all.nrows());
            select(all.view(), &(0..count).map(|_| random.random_range(0..all.nrows())).collect::<Vec<_>>())
        };
        words::vocabulary(stacked(photos.par_iter().enumerate().map(some).collect()).view(), seed)
    };
    (0..KINDS.len()).into_par_iter().map(vocabulary).collect()
}

fn pupil(
    example: &Labelled,
    pixels: usize,
    vocabularies: &[Vocabulary],
    parameters: Parameters,
    classes: usize,
) -> Pupil {
    let photo = Photo::new(frame::planes(example.image, pixels).view(), vocabularies, parameters);
    let labels = example.labels.resized(photo.owners.ncols(), photo.owners.nrows());
    let mut truths = Array2::zeros((photo.segments(), classes));
    for ((y, x), &owner) in photo.owners.indexed_iter() {
        if let Some(class) = labels.get(x, y) {
            truths[[owner as usize, class]] += photo.segments() as f32 / photo.owners.len() as f32;
        }
    }
    Pupil { photo, truths, opinion: Opinion::default() }
}

/// For all segments: the share of each class, and their weights.
fn truths(pupils: &[Pupil], balance: &Array1<f32>) -> (Array2<f32>, Vec<f32>) {
    let areas = stacked(pupils.iter().map(|pupil| &pupil.truths * balance).collect());
    let weights = areas.sum_axis(Axis(1));
    (areas / weights.mapv(|weight| weight.max(f32::MIN_POSITIVE)).insert_axis(Axis(1)), weights.to_vec())
}

/// A network for each fold. Each pupil gets the opinion of the one that has not seen it.
fn networks(pupils: &mut [Pupil], balance: &Array1<f32>, folds: &Folds, seed: u64) -> Vec<Network> {
    let cues: Vec<_> = pupils.par_iter().map(|pupil| cues(&pupil.photo)).collect();
    let (truths, weights) = truths(pupils, balance);
    let lessons = Lessons::new(stacked(cues.clone()), Array2::zeros((weights.len(), 0)), truths);
    let photos = || cues.iter().enumerate().flat_map(|(photo, own)| std::iter::repeat_n(photo, own.nrows()));
    let fit = |fold: usize| {
        let weight = |(photo, &weight): (usize, &f32)| if folds.teaches(photo, fold) { weight } else { 0.0 };
        let weights: Vec<f32> = photos().zip(&weights).map(weight).collect();
        lessons.fit(&weights, NETWORKS, &mut Stream::Network.of(seed, [0, fold]))
    };
    let networks: Vec<Network> = (0..folds.count).into_par_iter().map(fit).collect();
    pupils.par_iter_mut().zip(&cues).zip(&folds.of).for_each(|((pupil, cues), &fold)| {
        pupil.opinion = Opinion::new(&pupil.photo, cues.view(), &networks[fold..=fold]);
    });
    networks
}

/// The rows of all blocks, which have equally many columns.
fn stacked(blocks: Vec<Array2<f32>>) -> Array2<f32> {
    let shape = (blocks.iter().map(Array2::nrows).sum(), blocks.first().map_or(0, Array2::ncols));
    let mut all = Array2::zeros(shape);
    let mut start = 0;
    for block in blocks {
        all.slice_axis_mut(Axis(0), (start..start + block.nrows()).into()).assign(&block);
        start += block.nrows();
    }
    all
}
