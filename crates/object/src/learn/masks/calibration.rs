//! The threshold: above what clutter reaches, but below nearly all objects that the model has not seen.

use aog_vision::{Image, Pyramid, luma};
use rayon::prelude::*;

use super::specimen::Specimen;
use crate::learn::clutter::dead_leaves;
use crate::learn::random::{Stream, generator};
use crate::model::{Calibration, Hierarchy, Sizes};
use crate::search::{Range, Searcher};
use crate::{Error, ParseSettings};

const CLUTTER_IMAGES: usize = 16;
const GREY_IMAGES: usize = 8;
const MOST_BACKGROUNDS: usize = 200;
/// Without real backgrounds, the threshold lies this many standard deviations below the mean held-out object...
const MISS_MARGIN: f32 = 2.9;
/// ...but at most this many below the mean clutter. Generated clutter is only a guess at what the user's other images
/// hold, which is no ground for missing their objects.
const LENIENCE: f32 = 1.5;
/// Further objects must be this many standard deviations above the mean rival.
const FURTHER_MARGIN: f32 = 2.5;
/// A few values understate their spread, so this one is blended in with the weight of so many values.
const USUAL_DEVIATION: f32 = 2.5;
const USUAL_WEIGHT: f32 = 3.0;

/// The best evidence in each of some images without the object.
pub(super) struct Rivals {
    backgrounds: Vec<f32>,
    clutter: Vec<f32>,
    /// The first of the clutter again, without its colours.
    grey_clutter: Vec<f32>,
}

pub(super) fn rival_evidence(
    hierarchy: &Hierarchy,
    weights: &[f64],
    sizes: &Sizes,
    specimens: &[Specimen],
    backgrounds: &[&Image],
    seed: u64,
) -> Result<Rivals, Error> {
    let best = |image: &Image, settings: &ParseSettings| {
        let (pyramid, range) = (Pyramid::new(image), Range::new(sizes, image, settings)?);
        let searcher = Searcher::new(hierarchy, weights, sizes, &pyramid, range);
        Ok(searcher.search(f32::INFINITY, 8)?.first().map_or(f32::NEG_INFINITY, |candidate| candidate.evidence))
    };
    let given = backgrounds.par_iter().take(MOST_BACKGROUNDS).map(|image| best(image, &ParseSettings::default()));
    let generated = |count: usize, finish: fn(Image) -> Image| -> Result<Vec<f32>, Error> {
        let mut settings = ParseSettings::default();
        settings.size = Some((sizes.length, 3.0 * sizes.length));
        let evidence = |index: usize| {
            let (colours, mut random) =
                (specimens[index % specimens.len()].image, generator(seed, Stream::Rivals, index));
            best(&finish(dead_leaves(480, 360, colours, &mut random)), &settings)
        };
        (0..count).into_par_iter().map(evidence).collect()
    };
    Ok(Rivals {
        backgrounds: given.collect::<Result<_, _>>()?,
        clutter: generated(CLUTTER_IMAGES, std::convert::identity)?,
        grey_clutter: generated(GREY_IMAGES, without_colour)?,
    })
}

fn without_colour(image: Image) -> Image {
    Image::from_fn(image.width(), image.height(), |x, y| [luma(image.pixel(x, y)); 3])
}

/// Sets the thresholds from the evidence of held-out objects and of their rivals.
pub(super) fn calibrate(objects: &[f32], rivals: &Rivals) -> Calibration {
    let losses: Vec<f32> =
        rivals.clutter.iter().zip(&rivals.grey_clutter).map(|(colour, grey)| colour - grey).collect();
    let grey_allowance = Spread::of(&losses).map_or(0.0, |loss| loss.mean.max(0.0));
    let [objects, backgrounds, clutter] = [objects, &rivals.backgrounds, &rivals.clutter].map(Spread::of);
    // A model that has no parse of any clutter has nothing to reject.
    let Some(rival) = backgrounds.or(clutter) else { return Calibration { first: 0.0, further: 0.0, grey_allowance } };
    let first = match (objects, backgrounds) {
        // As many standard deviations from the one as from the other, but never so low that most backgrounds pass.
        (Some(objects), Some(rival)) => {
            let between =
                rival.mean + (objects.mean - rival.mean) * rival.deviation / (rival.deviation + objects.deviation);
            between.clamp(rival.at(1.0), rival.at(4.0))
        }
        (None, Some(rival)) => rival.at(1.5),
        (Some(objects), None) => objects.at(-MISS_MARGIN).clamp(rival.at(-LENIENCE), rival.at(3.0)),
        (None, None) => rival.at(-LENIENCE),
    };
    Calibration { first, further: first.max(rival.at(FURTHER_MARGIN)), grey_allowance }
}

/// The share of the rivals that the first threshold lets through.
pub(super) fn false_alarm_rate(calibration: &Calibration, rivals: &Rivals) -> f32 {
    let rivals = [&rivals.backgrounds[..], &rivals.clutter].concat();
    rivals.iter().filter(|&&evidence| evidence >= calibration.first).count() as f32 / rivals.len().max(1) as f32
}

#[derive(Debug, Clone, Copy)]
struct Spread {
    mean: f32,
    deviation: f32,
}

impl Spread {
    fn of(evidence: &[f32]) -> Option<Self> {
        let values: Vec<f32> = evidence.iter().copied().filter(|value| value.is_finite()).collect();
        let count = values.len() as f32;
        let mean = values.iter().sum::<f32>() / count;
        let squares: f32 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let variance = (squares + USUAL_WEIGHT * USUAL_DEVIATION.powi(2)) / (count - 1.0 + USUAL_WEIGHT);
        (!values.is_empty()).then(|| Self { mean, deviation: variance.sqrt() })
    }

    fn at(self, deviations: f32) -> f32 {
        self.mean + deviations * self.deviation
    }
}
