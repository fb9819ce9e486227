//! The kinds of model that learn from labels.

use aog_vision::{Example, Image, Progress};

use crate::Model;
use crate::error::Result;

/// A kind of model, and the settings of its training.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Method {
    /// Deformable objects, from masks, keypoints or boxes.
    Object(aog_object::TrainSettings),
    /// Symbols and rigid objects, from boxes or crops.
    Parts(aog_parts::TrainSettings),
    /// A class for every pixel, from label images.
    Scene(aog_scene::TrainSettings),
}

/// What a [`Method`] learned.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum TrainReport {
    /// Of an object model.
    Object(aog_object::TrainReport),
    /// Of a parts model.
    Parts(aog_parts::TrainReport),
    /// Of a scene model.
    Scene(aog_scene::TrainReport),
}

impl TrainReport {
    /// The places among the examples of the photos whose labels were learned from.
    pub fn photos(&self) -> &[usize] {
        match self {
            Self::Object(report) => &report.photos,
            Self::Parts(report) => &report.photos,
            Self::Scene(report) => &report.photos,
        }
    }

    /// The false finds that the model keeps, so as to reject what is like them.
    pub fn counter_examples(&self) -> usize {
        match self {
            Self::Object(report) => report.counter_examples,
            Self::Parts(report) => report.counter_examples,
            Self::Scene(_) => 0,
        }
    }

    /// What the user should know, such as objects that were left out.
    pub fn warnings(&self) -> &[String] {
        match self {
            Self::Object(report) => &report.warnings,
            Self::Parts(report) => &report.warnings,
            Self::Scene(report) => &report.warnings,
        }
    }
}

impl Method {
    /// Those of the model that the new classes join.
    pub(super) fn known_classes(&self) -> Vec<&str> {
        match self {
            Self::Object(settings) => settings.add_to.iter().flat_map(|model| model.labels()).collect(),
            Self::Parts(settings) => settings.add_to.iter().flat_map(|model| model.labels()).collect(),
            Self::Scene(_) => Vec::new(),
        }
    }

    pub(super) fn train(
        &self,
        examples: &[Example],
        backgrounds: &[Image],
        observer: &(dyn Fn(Progress) + Sync),
    ) -> Result<(Model, TrainReport)> {
        Ok(match self {
            Self::Object(settings) => aog_object::train(examples, backgrounds, settings, observer)
                .map(|(model, report)| (model.into(), TrainReport::Object(report)))?,
            Self::Parts(settings) => aog_parts::train(examples, backgrounds, settings, observer)
                .map(|(model, report)| (model.into(), TrainReport::Parts(report)))?,
            Self::Scene(settings) => aog_scene::train(examples, backgrounds, settings, observer)
                .map(|(model, report)| (model.into(), TrainReport::Scene(report)))?,
        })
    }

    /// Shrinks a photo as training would. Parts keep their size, since they are searched for at that size.
    pub(super) fn compact(&self, example: Example) -> Example {
        match self {
            Self::Object(_) => aog_object::compact(example),
            Self::Parts(_) => example,
            Self::Scene(_) => aog_scene::compact(example),
        }
    }

    /// The same for a background.
    pub(super) fn compact_image(&self) -> fn(Image) -> Image {
        match self {
            Self::Object(_) => aog_object::compact_image,
            Self::Parts(_) => std::convert::identity,
            Self::Scene(_) => aog_scene::compact_image,
        }
    }
}
