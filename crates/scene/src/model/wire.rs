//! The stored form of a model. These types never change: a new format gets new ones, and a migration from these.
//!
//! Arrays are flat, by rows. Their shapes follow from the classes, the templates and the classifier's constants.

use aog_vision::SceneClass;
use ndarray::{Array, Dimension, IntoDimension};
use serde::{Deserialize, Serialize};

use super::SceneModel;
use crate::classifier::descriptors::{self, KINDS};
use crate::classifier::network::Network;
use crate::classifier::vocabulary::{AXES, Vocabulary, WORDS};
use crate::classifier::{Classifier, EXPERTS, cues, fisher};
use crate::frame::{LEAST_PIXELS, MOST_PIXELS};
use crate::tree::Tree;
use crate::tree::shape::Shape;
use crate::tree::template::{REGIONS, SIDE};
use crate::tree::terms::{Feature, Priors};
use crate::{Error, Template};

/// The version of the form in which a [`SceneModel`] is serialised.
///
/// That form does not hold its version: store it beside the bytes, as the model files of `aog` do.
pub const FORMAT_VERSION: u32 = 1;

/// No trained value nears this, and no sum of products of such values overflows.
const LARGEST: f32 = 1e6;

#[derive(Serialize, Deserialize)]
pub(super) struct ModelV1 {
    classes: Vec<(String, [u8; 3])>,
    pixels: u32,
    depth: u8,
    /// The region of each cell.
    templates: Vec<Vec<u8>>,
    /// Of templates, of classes in them, and of pairs of classes.
    priors: [Vec<f32>; 3],
    weights: Vec<f64>,
    classifier: Option<ClassifierV1>,
}

#[derive(Serialize, Deserialize)]
struct ClassifierV1 {
    /// Axes, centres, spreads and shares.
    vocabularies: Vec<[Vec<f32>; 4]>,
    /// Hidden weights, thresholds, output weights, biases and trust.
    networks: Vec<[Vec<f32>; 5]>,
    experts: Vec<Vec<f32>>,
    blend: [Vec<f32>; 5],
}

fn flat<D: Dimension>(array: &Array<f32, D>) -> Vec<f32> {
    array.iter().copied().collect()
}

impl From<SceneModel> for ModelV1 {
    fn from(SceneModel { classes, pixels, classifier, tree: Tree { shape, priors, weights } }: SceneModel) -> Self {
        let words = |it: &Vocabulary| [flat(&it.axes), flat(&it.centres), flat(&it.spreads), flat(&it.shares)];
        let network = |it: &Network| {
            [flat(&it.hidden), flat(&it.thresholds), flat(&it.output), flat(&it.biases), flat(&it.trust)]
        };
        let regions = |template: &Template| (0..SIDE * SIDE).map(|cell| template.region_of(cell) as u8).collect();
        Self {
            classes: classes.iter().map(|class| (class.name.clone(), class.colour)).collect(),
            pixels: pixels as u32,
            depth: shape.depth as u8,
            templates: shape.templates.iter().map(regions).collect(),
            priors: [flat(&priors.templates), flat(&priors.classes), flat(&priors.pairs)],
            weights,
            classifier: classifier.as_deref().map(|Classifier { vocabularies, networks, experts, blend }| {
                ClassifierV1 {
                    vocabularies: vocabularies.iter().map(words).collect(),
                    networks: networks.iter().map(network).collect(),
                    experts: experts.iter().map(flat).collect(),
                    blend: network(blend),
                }
            }),
        }
    }
}

fn require(holds: bool, fault: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::InvalidModel(fault)) }
}

fn array<S: IntoDimension>(shape: S, values: Vec<f32>) -> Result<Array<f32, S::Dim>, Error> {
    require(values.iter().all(|value| value.abs() <= LARGEST), "a value is out of range")?;
    Array::from_shape_vec(shape.into_dimension(), values)
        .map_err(|_| Error::InvalidModel("an array has the wrong size"))
}

impl TryFrom<ModelV1> for SceneModel {
    type Error = Error;

    fn try_from(
        ModelV1 { classes, pixels, depth, templates, priors, weights, classifier }: ModelV1,
    ) -> Result<Self, Error> {
        let template = |regions: &Vec<u8>| {
            let cell = |x: f32, y: f32| (y * SIDE as f32) as usize * SIDE + (x * SIDE as f32) as usize;
            (regions.len() == SIDE * SIDE).then(|| Template::from_fn(|x, y| regions[cell(x, y)].into()).ok())?
        };
        let templates: Option<Vec<_>> = templates.iter().map(template).collect();
        let shape = templates.and_then(|templates| Shape::new(depth.into(), &templates, classes.len()).ok());
        let shape = shape.ok_or(Error::InvalidModel("its depth, templates or classes are out of range"))?;
        let ([of_templates, placed, pairs], count, pixels) = (priors, classes.len(), pixels as usize);
        let priors = Priors {
            templates: array((shape.depth, shape.templates.len()), of_templates)?,
            classes: array((shape.templates.len(), REGIONS, count), placed)?,
            pairs: array((count, count), pairs)?,
        };
        require(weights.len() == shape.depth * Feature::ALL.len() + count, "it has the wrong number of weights")?;
        require(weights.iter().all(|weight| weight.abs() <= LARGEST.into()), "a weight is out of range")?;
        require((LEAST_PIXELS..=MOST_PIXELS).contains(&pixels), "its working size is out of range")?;
        Ok(Self {
            classes: classes.into_iter().map(|(name, colour)| SceneClass::new(name, colour)).collect(),
            pixels,
            classifier: classifier.map(|stored| stored.open(count).map(Box::new)).transpose()?,
            tree: Tree { shape, priors, weights },
        })
    }
}

impl ClassifierV1 {
    fn open(self, classes: usize) -> Result<Classifier, Error> {
        let is_whole = self.vocabularies.len() == KINDS.len() && self.experts.len() == EXPERTS.len();
        require(is_whole && !self.networks.is_empty(), "its classifier is not whole")?;
        let vocabulary = |[axes, centres, spreads, shares]: [Vec<f32>; 4]| {
            require(spreads.iter().chain(&shares).all(|&value| value >= LARGEST.recip()), "a word has no extent")?;
            Ok(Vocabulary {
                axes: array((descriptors::LENGTH, AXES), axes)?,
                centres: array((WORDS, AXES), centres)?,
                spreads: array((WORDS, AXES), spreads)?,
                shares: array(WORDS, shares)?,
            })
        };
        let network = |[hidden, thresholds, output, biases, trust]: [Vec<f32>; 5], cues: usize, votes: usize| {
            let units = thresholds.len();
            Ok::<_, Error>(Network {
                hidden: array((cues, units), hidden)?,
                thresholds: array(units, thresholds)?,
                output: array((units, classes), output)?,
                biases: array(classes, biases)?,
                trust: array(votes, trust)?,
            })
        };
        let experts = self.experts.into_iter().map(|expert| array((fisher::LENGTH, classes), expert));
        Ok(Classifier {
            vocabularies: self.vocabularies.into_iter().map(vocabulary).collect::<Result<_, Error>>()?,
            networks: self.networks.into_iter().map(|it| network(it, cues::CUES, 0)).collect::<Result<_, _>>()?,
            experts: experts.collect::<Result<_, _>>()?,
            blend: network(self.blend, 0, 1 + EXPERTS.len())?,
        })
    }
}
