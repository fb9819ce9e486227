//! The photos that are learned from, and what is known of their classes before any learning.

use std::sync::Arc;

use aog_vision::{Example, Image, LabelMap, SceneClass};
use ndarray::{Array1, Array2, Axis};
use rand::seq::SliceRandom;

use super::random::Stream;
use crate::error::{Error, require};
use crate::features::frame::{LEAST_PIXELS, MOST_PIXELS};
use crate::settings::TrainSettings;

/// No class is weighed as if it were rarer than this, or a few stray pixels would count as much as the sky.
const LEAST_SHARE: f32 = 0.002;

#[derive(Clone, Copy)]
pub(super) struct LabelledPhoto<'a> {
    /// Its place among the examples or the backgrounds.
    pub(super) index: usize,
    pub(super) image: &'a Image,
    pub(super) labels: &'a LabelMap,
}

pub(super) struct TrainingSet<'a> {
    pub(super) classes: Arc<[SceneClass]>,
    /// At least one, and each with a labelled pixel.
    pub(super) photos: Vec<LabelledPhoto<'a>>,
    /// So many of them are examples. The backgrounds follow.
    pub(super) examples: usize,
    /// (photo, class): the share of the photo.
    pub(super) areas: Array2<f32>,
    /// The weight of a pixel of each class. Its mean over all labelled pixels is 1.
    pub(super) balance: Array1<f32>,
    /// The size to work at.
    pub(super) pixels: usize,
}

impl<'a> TrainingSet<'a> {
    /// `background_labels` labels all of each background.
    pub(super) fn gather(
        examples: &'a [Example],
        (backgrounds, background_labels): (&'a [Image], &'a LabelMap),
        settings: &TrainSettings,
    ) -> Result<Self, Error> {
        require(settings.examples != Some(0), "examples", "at least 1")?;
        require((0.0..=1.0).contains(&settings.balance), "balance", "from 0 to 1")?;
        let classes =
            examples.iter().find_map(|example| example.scene.as_ref()).ok_or(Error::NoLabels)?.classes.clone();
        let mut photos = labelled_photos(examples, &classes)?;
        if let Some(wanted) = settings.examples {
            keep(&mut photos, wanted, classes.len(), settings.seed);
        }
        let mut sizes: Vec<usize> =
            photos.iter().map(|(photo, _)| photo.image.width() * photo.image.height()).collect();
        sizes.sort_unstable();
        let pixels = *sizes.get(sizes.len() / 2).ok_or(Error::NoLabels)?.clamp(&LEAST_PIXELS, &MOST_PIXELS);
        let examples = photos.len();
        require(
            backgrounds.is_empty() || background_labels.get(0, 0).is_some(),
            "backgrounds",
            "left out unless a class is called `background`",
        )?;
        photos.extend(backgrounds.iter().enumerate().map(|(index, image)| {
            (LabelledPhoto { index, image, labels: background_labels }, background_labels.areas())
        }));
        let areas = Array2::from_shape_fn((photos.len(), classes.len()), |(index, class)| {
            let (LabelledPhoto { labels, .. }, areas) = &photos[index];
            areas.get(class).map_or(0.0, |&area| area as f32 / (labels.width() * labels.height()) as f32)
        });
        let shares = areas.sum_axis(Axis(0)) / areas.sum();
        let weights = shares.mapv(|share| share.max(LEAST_SHARE).powf(-settings.balance));
        let photos = photos.into_iter().map(|(photo, _)| photo).collect();
        Ok(Self { classes, photos, examples, areas, balance: &weights / weights.dot(&shares), pixels })
    }
}

/// Labels that are all of the class `background`, or void if there is none.
pub(super) fn background_labels(examples: &[Example]) -> LabelMap {
    let mut classes = examples.iter().flat_map(|example| &example.scene).take(1).flat_map(|scene| &*scene.classes);
    let class = classes.position(|class| class.name.eq_ignore_ascii_case("background"));
    LabelMap::from_fn(1, 1, |_, _| class)
}

/// Goes through the photos in a random order, and keeps each that has a class which is still wanted.
fn keep(photos: &mut Vec<(LabelledPhoto, Vec<usize>)>, wanted: usize, classes: usize, seed: u64) {
    let mut seen = vec![0; classes];
    photos.shuffle(&mut Stream::Order.of(seed, [0, 0]));
    photos.retain(|(_, areas)| {
        let present = || (0..areas.len()).filter(|&class| areas[class] > 0);
        let is_needed = present().any(|class| seen[class] < wanted);
        present().for_each(|class| seen[class] += usize::from(is_needed));
        is_needed
    });
    photos.sort_by_key(|(photo, _)| photo.index);
}

/// The examples that have a labelled pixel, each with the area of each class.
fn labelled_photos<'a>(
    examples: &'a [Example],
    classes: &[SceneClass],
) -> Result<Vec<(LabelledPhoto<'a>, Vec<usize>)>, Error> {
    let mut photos = Vec::new();
    for (index, Example { name, image, scene, .. }) in examples.iter().enumerate() {
        let Some(scene) = scene else { continue };
        let areas = scene.labels.areas();
        let fail = |fault| Err(Error::Example { name: name.clone(), fault });
        if *scene.classes != *classes {
            return fail("its classes are not those of the photos before it");
        } else if areas.len() > classes.len() {
            return fail("a label is beyond its classes");
        }
        photos.extend((!areas.is_empty()).then_some((LabelledPhoto { index, image, labels: &scene.labels }, areas)));
    }
    Ok(photos)
}
