//! The trained model.

mod class;
mod curve;
mod hierarchy;
mod landmarks;
mod level;
mod sketch;
mod triangle;
mod verifier;
mod weights;
mod wire;
mod wiring;

use std::sync::Arc;

use aog_detect::{Medium, Observer};
use aog_graph::{Count, Graph};
use aog_vision::{Findings, Image, ParseSettings, PartSketch, Pyramid, Skeleton};

pub(crate) use class::{Class, Finish, Sizes, span};
pub(crate) use curve::{Curve, scaled_weights};
pub(crate) use hierarchy::{Form, Hierarchy, Link, Looks, PartModel, PartType};
pub(crate) use landmarks::{Landmarks, Stage, completed, fit_pose};
pub(crate) use level::{Level, OBJECT_SIZE};
pub(crate) use triangle::{Triangle, shape_distance, triangles};
pub(crate) use verifier::{CUES, Observation, TRAITS, Trait, Verifier};
pub(crate) use weights::{Term, starting_weights};
pub use wire::FORMAT_VERSION;
pub(crate) use wire::MOST_PARTS;
pub(crate) use wiring::{Role, Under, Wiring};

use crate::Error;
use crate::detector::{ObjectDetector, search_class};

/// Deformable AND/OR models of one or more classes. Made by [`train`](crate::train), or deserialised.
#[derive(Debug, Clone)]
pub struct ObjectModel {
    /// At least one, in the order of their labels.
    pub(crate) classes: Vec<Class>,
}

impl ObjectModel {
    /// Reads a model that was serialised at any [`FORMAT_VERSION`] so far, and validates it.
    pub fn decode<'de, D: serde::Deserializer<'de>>(version: u32, body: D) -> Result<Self, D::Error> {
        use serde::Deserialize as _;
        use serde::de::Error as _;
        let newest = match version {
            1 => wire::ModelV1::deserialize(body)?.into(),
            2 => wire::ModelV2::deserialize(body)?,
            _ => return Err(D::Error::custom(format!("format version {version} is unknown"))),
        };
        newest.try_into().map_err(D::Error::custom)
    }

    /// Finds and parses the objects in an image, on the current rayon pool. Each gets a mask or keypoints if its class
    /// was learned from those.
    ///
    /// Unless the settings give a size, it searches from a third to three times the sizes seen in training, in pixels
    /// and as shares of the frame.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the least size asked for would enlarge the image beyond the limit.
    pub fn parse(&self, image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
        self.parse_observed(image, settings, &aog_detect::unobserved)
    }

    /// The same, with an observer that is told of the progress and may cancel.
    pub fn parse_observed(
        &self,
        image: &Image,
        settings: &ParseSettings,
        observer: Observer,
    ) -> Result<Findings, Error> {
        let pyramid = Pyramid::new(image);
        aog_detect::detect(&ObjectDetector::new(&self.classes, &pyramid, settings.exact), settings, observer)
    }

    /// The names of the classes, in order.
    pub fn labels(&self) -> Vec<&str> {
        self.classes.iter().map(|class| class.label.as_str()).collect()
    }

    /// A class's AND/OR graph.
    pub fn graph(&self, label: &str) -> Option<&Graph> {
        self.class(label).map(|class| &class.hierarchy.full.graph)
    }

    /// For a class with a graph of the user's, the number of ways to choose among its branches.
    pub fn topologies(&self, label: &str) -> Option<Count> {
        wiring::topologies(&self.class(label)?.hierarchy.parts)
    }

    /// The names and bones of a class's keypoints, if it was learned from them.
    pub fn skeleton(&self, label: &str) -> Option<&Arc<Skeleton>> {
        match &self.class(label)?.finish {
            Finish::Keypoints(landmarks) => Some(&landmarks.skeleton),
            _ => None,
        }
    }

    /// Whether any class was learned from masks, and so gives them.
    pub fn segments(&self) -> bool {
        self.classes.iter().any(|class| matches!(class.finish, Finish::Mask(..)))
    }

    /// A class's tree of parts, with a picture of each type: its mean silhouette, and a dot for each child.
    pub fn sketch(&self, label: &str) -> Option<PartSketch> {
        self.class(label).map(|class| class.sketch(class.hierarchy.root()))
    }

    /// The sizes, facings and turns that [`parse`](Self::parse) searches with these settings, in words.
    pub fn describe_search(&self, settings: &ParseSettings) -> String {
        let classes: Vec<_> = self.classes.iter().map(|class| search_class(class, settings.exact)).collect();
        aog_detect::describe(&classes, Medium::Photo, settings)
    }

    fn class(&self, label: &str) -> Option<&Class> {
        self.classes.iter().find(|class| class.label == label)
    }
}

impl serde::Serialize for ObjectModel {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        wire::ModelV2::from(self).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for ObjectModel {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::decode(FORMAT_VERSION, deserializer)
    }
}
