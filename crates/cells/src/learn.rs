//! Training: stochastic gradient descent on random crops, from random weights.
//!
//! | Module | Its part |
//! |---|---|
//! | [`appearance`] | Whether a class is a case for this model |
//! | [`augmentation`], [`pasting`], [`targets`] | A crop, and what the network should make of it |
//! | [`unlabelled`] | Objects without a label are left out of the loss; the threshold |

mod appearance;
mod augmentation;
mod pasting;
mod photo;
mod shape;
mod targets;
mod unlabelled;

use std::collections::BTreeSet;

use aog_detect::Calibration;
use aog_numeric::network::{Optimiser, pace};
use aog_numeric::{generator, mean, median, par_map, quantile};
use aog_vision::{Example, Image, Progress};
use rand::seq::SliceRandom;

use self::appearance::{Appearance, are_isotropic, polarity};
use self::augmentation::Sampler;
use self::photo::{Photo, objects};
use self::targets::Targets;
use self::unlabelled::{OBJECT_SHARE, Survey};
use crate::features::Extractor;
use crate::model::potentials::{BOUNDARY, CENTRE, INSIDE};
use crate::network::{HEAD, Network};
use crate::{CellModel, Error};

/// What a stream of random numbers is for.
enum Stream {
    Weights,
    Crops,
    Selection,
}

/// How to train. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TrainSettings {
    /// Decides every random choice.
    pub seed: u64,
    /// Keeps only this many objects, drawn by the seed. The others are neither object nor ground.
    pub examples: Option<usize>,
}

/// What training did.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrainReport {
    /// The objects that it learned from.
    pub objects: usize,
    /// The places among the examples of their photos.
    pub photos: Vec<usize>,
    /// The share of them that the model finds again. They are not held out.
    pub recall: f32,
    /// The objects that it found without a label, and did not take for ground.
    pub unlabelled: usize,
}

/// The classes that are a case for this model, in order: those without keypoints whose objects are small, or else many,
/// compact and without a common direction.
pub fn suited_classes<'a>(examples: &[&'a Example]) -> Vec<&'a str> {
    let all = examples.iter().flat_map(|example| &example.objects).filter(|it| it.mask.is_some() || !it.is_part());
    let mut labels: BTreeSet<&str> = all.clone().map(|it| it.label.as_str()).collect();
    all.filter(|it| it.keypoints.is_some()).for_each(|it| _ = labels.remove(it.label.as_str()));
    let classes = par_map(&labels, |label| Appearance::new(&photos(examples, label)));
    let is_slide = are_isotropic(&classes);
    labels.into_iter().zip(classes).filter(|(_, class)| class.is_of_cells(is_slide)).map(|it| it.0).collect()
}

/// Learns one class from its masks or boxes. Not every object needs a label. `backgrounds`, and examples without any
/// label, are taken to hold none.
///
/// The work runs on the current rayon pool, and the same seed gives the same model at any number of threads.
///
/// # Errors
///
/// If no object of the class lies in its image.
pub fn train(
    examples: &[&Example],
    backgrounds: &[&Image],
    label: &str,
    settings: &TrainSettings,
    observer: &dyn Fn(Progress),
) -> Result<(CellModel, TrainReport), Error> {
    /// Steps between two reports of progress.
    const REPORTED: usize = 100;

    let mut photos = photos(examples, label);
    keep_some(&mut photos, settings);
    photos.extend(backgrounds.iter().map(|image| Photo::background(image)));
    let count = objects(&photos).count();
    if count == 0 {
        return Err(Error::NoObjects(label.to_owned()));
    }
    let mut model = untrained(label, &photos, settings.seed);
    let sampler = Sampler::new(&photos, model.extractor, model.scale);
    let mut optimiser = Optimiser::new(&model.network.layers);
    let steps = steps(count);
    for step in 0..steps {
        if step % REPORTED == 0 {
            observer(Progress::new(Some(label), "learning potentials", step / REPORTED, steps.div_ceil(REPORTED)));
        }
        // First before the network can tell the marked objects from the others by heart.
        if [8, 4, 2].iter().any(|part| step == steps / part) {
            Survey::new(&model, &photos)?.excuse(&model, &mut photos)?;
        }
        let gradient = gradient(&model.network, &sampler, &photos, settings.seed, step);
        optimiser.step(&mut model.network.layers, &gradient.layers, pace(step as f32 / steps as f32));
    }
    let survey = Survey::new(&model, &photos)?;
    // A model that learned nothing must not accept its own noise.
    let usual = survey.usual.max(0.3);
    model.calibration = Calibration { threshold: OBJECT_SHARE * usual, usual };
    let unlabelled = photos.iter().map(|photo| photo.unlabelled.len()).sum();
    let photos = (0..photos.len()).filter(|&at| !photos[at].objects.is_empty()).collect();
    Ok((model, TrainReport { objects: count, photos, recall: survey.recall(), unlabelled }))
}

fn photos<'a>(examples: &[&'a Example], label: &str) -> Vec<Photo<'a>> {
    examples.iter().map(|example| Photo::new(example, label)).collect()
}

fn keep_some(photos: &mut [Photo], settings: &TrainSettings) {
    let Some(kept) = settings.examples else { return };
    let mut is_dropped: Vec<bool> = (0..objects(photos).count()).map(|index| index >= kept).collect();
    is_dropped.shuffle(&mut generator(settings.seed, Stream::Selection as u8, 0));
    for Photo { objects, ignored, .. } in photos {
        ignored.extend(objects.extract_if(.., |_| is_dropped.pop() == Some(true)).map(|it| it.bounds));
    }
}

fn untrained(label: &str, photos: &[Photo], seed: u64) -> CellModel {
    /// The sizes of a usual object, in model pixels, between which an image is not resampled. The network sees enough
    /// around the largest, and enough of the smallest.
    const SIZES: (f32, f32) = (9.0, 16.0);
    /// Enlarging an image more than twice shows nothing new.
    const LEAST_SCALE: f32 = 0.5;
    /// An image is stretched no further than one of half the least contrast in training, or of a tenth of white.
    const LEAST_CONTRAST: (f32, f32) = (0.5, 0.1);

    let size = median(objects(photos).map(|(photo, object)| object.size * photo.shrunk_by));
    let scale = 1f32.clamp(size / SIZES.1, size / SIZES.0).max(LEAST_SCALE);
    let mut extractor = Extractor::new(polarity(photos));
    let labelled = photos.iter().filter(|photo| !photo.objects.is_empty());
    let exposures: Vec<_> = labelled.map(|photo| extractor.exposure(&photo.pyramid, scale / photo.shrunk_by)).collect();
    let least = exposures.iter().map(|exposure| exposure.contrast.abs()).fold(1.0, f32::min);
    extractor.least_contrast = (LEAST_CONTRAST.0 * least).clamp(extractor.least_contrast, LEAST_CONTRAST.1);
    let lengths = objects(photos).map(|(photo, it)| it.bounds.width.max(it.bounds.height) * photo.shrunk_by);
    CellModel {
        label: label.to_owned(),
        extractor,
        ground: median(exposures.iter().map(|exposure| exposure.ground[0])).clamp(0.0, 1.0),
        network: random_network(seed),
        calibration: Calibration::RAW,
        scale,
        size: size / scale,
        lengths: [0.0, 0.5, 1.0].map(|share| quantile(lengths.clone(), share)),
        segments: mean(objects(photos).map(|(_, object)| f32::from(object.is_mask()))) >= 0.5,
    }
}

/// The head starts small, and expects ground.
fn random_network(seed: u64) -> Network {
    let mut network = Network::zeros();
    let mut random = generator(seed, Stream::Weights as u8, 0);
    for (index, layer) in network.layers.iter_mut().enumerate() {
        layer.randomise(if index == HEAD { 0.2 } else { 1.0 }, &mut random);
    }
    for channel in [CENTRE, INSIDE, BOUNDARY] {
        *network.layers[HEAD].bias_mut(channel) = -2.0;
    }
    network
}

/// Few objects are soon learned, and 4,000 steps did no better on 300 nuclei than 2,400.
fn steps(objects: usize) -> usize {
    (600 + (120.0 * (objects as f32).sqrt()) as usize).min(2400)
}

/// The sum over one step's crops, in their order.
fn gradient(network: &Network, sampler: &Sampler, photos: &[Photo], seed: u64, step: usize) -> Network {
    /// Many small steps learn more than a few large ones.
    const BATCH: usize = 2;

    let gradients = par_map(step * BATCH..(step + 1) * BATCH, |index| {
        let crop = sampler.draw(photos, &mut generator(seed, Stream::Crops as u8, index as u64));
        let (output, seen) = network.forward(&crop.inputs);
        network.backward(&crop.inputs, &seen, &Targets::new(&crop).gradient(&output))
    });
    let mut sum = Network::zeros();
    for gradient in &gradients {
        sum.layers.iter_mut().zip(&gradient.layers).for_each(|(sum, own)| sum.weights += &own.weights);
    }
    sum
}
