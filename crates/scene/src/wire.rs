//! A model to and from its newest stored form. A new format gets new types, and a migration from the last.
//!
//! The shapes of arrays follow from the classes, the templates and the classifier's structure, which is part of the
//! format.

mod v1;
mod v2;

use std::ops::RangeInclusive;

use aog_vision::{FeatureSlot, Probe, SceneClass};
use ndarray::{Array, Dimension, IntoDimension};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::v1::{ClassifierV1, ModelV1};
use self::v2::{ModelV2, ParametersV2, PretrainedV2, WindowV2};
use crate::error::Error;
use crate::features::dense_sift::KINDS;
use crate::features::frame::{LEAST_PIXELS, MOST_PIXELS};
use crate::features::parameters::{EXPERTS, Neighbourhood, Parameters};
use crate::features::vocabulary::{AXES, Vocabulary, WORDS};
use crate::features::{context, dense_sift, fisher};
use crate::model::SceneModel;
use crate::model::classifier::Classifier;
use crate::model::mlp::Mlp;
use crate::model::pretrained::Pretrained;
use crate::model::quadtree::Quadtree;
use crate::model::snapping::Snapping;
use crate::model::template::{REGIONS, SIDE, Template};
use crate::model::terms::{Feature, Priors};
use crate::model::tree::{Tree, Units};

/// The version of the form in which a [`SceneModel`] is serialised.
///
/// That form does not hold its version: store it beside the bytes, as the model files of `aog` do.
pub const FORMAT_VERSION: u32 = 2;

/// No trained value nears this, and no sum of products of such values overflows.
const LARGEST: f32 = 1e6;
/// The same for parameters, many of which divide.
const POSITIVE: RangeInclusive<f32> = 1e-4..=1e3;

impl SceneModel {
    /// Reads a model that was serialised at any [`FORMAT_VERSION`] so far, and validates it.
    pub fn decode<'de, D: Deserializer<'de>>(version: u32, body: D) -> Result<Self, D::Error> {
        let newest = match version {
            1 => ModelV1::deserialize(body)?.into(),
            2 => ModelV2::deserialize(body)?,
            _ => return Err(D::Error::custom(format!("format version {version} is unknown"))),
        };
        newest.open().map_err(D::Error::custom)
    }
}

impl Serialize for SceneModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ModelV2::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SceneModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::decode(FORMAT_VERSION, deserializer)
    }
}

fn flat<D: Dimension>(array: &Array<f32, D>) -> Vec<f32> {
    array.iter().copied().collect()
}

impl From<&SceneModel> for ModelV2 {
    fn from(SceneModel { classes, pixels, classifier, pretrained, tree, snapping }: &SceneModel) -> Self {
        let Tree { quadtree, priors, weights, units } = tree;
        let words = |it: &Vocabulary| [flat(&it.axes), flat(&it.centres), flat(&it.spreads), flat(&it.shares)];
        let network = |it: &Mlp| {
            [flat(&it.hidden), flat(&it.hidden_biases), flat(&it.output), flat(&it.biases), flat(&it.vote_weights)]
        };
        let regions = |template: &Template| (0..SIDE * SIDE).map(|cell| template.region_of(cell) as u8).collect();
        let learned = ModelV1 {
            classes: classes.iter().map(|class| (class.name.clone(), class.colour)).collect(),
            pixels: *pixels as u32,
            depth: quadtree.depth as u8,
            templates: quadtree.templates.iter().map(regions).collect(),
            priors: [flat(&priors.templates), flat(&priors.classes), flat(&priors.pairs)],
            weights: weights.clone(),
            classifier: classifier.as_deref().map(|Classifier { vocabularies, networks, experts, blend, .. }| {
                ClassifierV1 {
                    vocabularies: vocabularies.iter().map(words).collect(),
                    networks: networks.iter().map(network).collect(),
                    experts: experts.iter().map(flat).collect(),
                    blend: network(blend),
                }
            }),
        };
        let Snapping { doubt, reach, step, weights: [of_tree, of_evidence, of_share], least_probability, unlike } =
            *snapping;
        Self {
            learned,
            parameters: classifier.as_ref().map(|it| it.parameters).unwrap_or_default().into(),
            units: [units.least_probability, units.colour],
            snapping: [doubt, reach, step, of_tree, of_evidence, of_share, least_probability, unlike],
            pretrained: pretrained.as_ref().map(|it| PretrainedV2 {
                name: it.features.name().to_owned(),
                channels: it.features.channels() as u32,
                cells: it.cells as u32,
                probe: it.probe.stored(),
                sharpness: it.sharpness,
            }),
        }
    }
}

impl From<Parameters> for ParametersV2 {
    fn from(it: Parameters) -> Self {
        let window = |radius: f32, rest| (radius.is_finite().then_some(radius), rest);
        let reach = |reach: Neighbourhood| window(reach.radius, [reach.tone, reach.kinship]);
        Self {
            segments: it.segments,
            least_step: it.least_step,
            compactness: it.compactness,
            faint: it.faint,
            counted: it.counted.map(reach),
            layout: it.layout.map(|(x, y, radius)| window(radius, [x, y])),
            experts: it.experts.map(|(region, count)| (reach(region), count as u32)),
            vote_scale: it.vote_scale,
            least_belief: it.least_belief,
        }
    }
}

fn require(holds: bool, fault: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::InvalidModel(fault)) }
}

fn within(values: impl IntoIterator<Item = f32>, range: RangeInclusive<f32>) -> Result<(), Error> {
    require(values.into_iter().all(|value| range.contains(&value)), "a parameter is out of range")
}

fn array<S: IntoDimension>(size: S, values: Vec<f32>) -> Result<Array<f32, S::Dim>, Error> {
    require(values.iter().all(|value| value.abs() <= LARGEST), "a value is out of range")?;
    Array::from_shape_vec(size.into_dimension(), values).map_err(|_| Error::InvalidModel("an array has the wrong size"))
}

impl PretrainedV2 {
    fn open(self, classes: usize) -> Result<Pretrained, Error> {
        let Self { name, channels, cells, probe, sharpness } = self;
        within([sharpness], POSITIVE)?;
        within([cells as f32], 1.0..=1e4)?;
        let probe = Probe::from_stored(probe, channels as usize).filter(|probe| probe.planes() == classes);
        let probe = probe.ok_or(Error::InvalidModel("its probe does not fit its features or classes"))?;
        Ok(Pretrained {
            features: FeatureSlot::empty(name, channels as usize),
            cells: cells as usize,
            probe,
            sharpness,
        })
    }
}

impl ModelV2 {
    fn open(self) -> Result<SceneModel, Error> {
        let Self { learned, parameters, units, snapping, pretrained } = self;
        let ModelV1 { classes, pixels, depth, templates, priors, weights, classifier } = learned;
        let [doubt, reach, step, of_tree, of_evidence, of_share, least_probability, unlike] = snapping;
        within(units.into_iter().chain(snapping), POSITIVE)?;
        within([doubt], 0.0..=1.0)?;
        let parameters = parameters.open()?;
        let template = |regions: &Vec<u8>| {
            let cell = |x: f32, y: f32| (y * SIDE as f32) as usize * SIDE + (x * SIDE as f32) as usize;
            (regions.len() == SIDE * SIDE).then(|| Template::from_fn(|x, y| regions[cell(x, y)].into()).ok())?
        };
        let templates: Option<Vec<_>> = templates.iter().map(template).collect();
        let quadtree = templates.and_then(|templates| Quadtree::new(depth.into(), &templates, classes.len()).ok());
        let quadtree = quadtree.ok_or(Error::InvalidModel("its depth, templates or classes are out of range"))?;
        let [of_templates, placed, pairs] = priors;
        let count = classes.len();
        let pixels = pixels as usize;
        let priors = Priors {
            templates: array((quadtree.depth, quadtree.templates.len()), of_templates)?,
            classes: array((quadtree.templates.len(), REGIONS, count), placed)?,
            pairs: array((count, count), pairs)?,
        };
        require(weights.len() == quadtree.depth * Feature::ALL.len() + count, "it has the wrong number of weights")?;
        require(weights.iter().all(|weight| weight.abs() <= LARGEST.into()), "a weight is out of range")?;
        require((LEAST_PIXELS..=MOST_PIXELS).contains(&pixels), "its working size is out of range")?;
        Ok(SceneModel {
            classes: classes.into_iter().map(|(name, colour)| SceneClass::new(name, colour)).collect(),
            pixels,
            classifier: classifier.map(|stored| stored.open(count, parameters).map(Box::new)).transpose()?,
            pretrained: pretrained.map(|stored| stored.open(count).map(Box::new)).transpose()?,
            tree: Tree { quadtree, priors, weights, units: Units { least_probability: units[0], colour: units[1] } },
            snapping: Snapping {
                doubt,
                reach,
                step,
                weights: [of_tree, of_evidence, of_share],
                least_probability,
                unlike,
            },
        })
    }
}

impl ParametersV2 {
    fn open(self) -> Result<Parameters, Error> {
        let Self { segments, least_step, compactness, faint, counted, layout, experts, vote_scale, least_belief } =
            self;
        let reaches = || counted.into_iter().chain(experts.map(|expert| expert.0));
        within([least_step, compactness, faint, vote_scale, least_belief], POSITIVE)?;
        within(reaches().chain(layout).filter_map(|window| window.0), POSITIVE)?;
        within(reaches().flat_map(|reach| reach.1), 0.0..=*POSITIVE.end())?;
        within(layout.into_iter().flat_map(|window| window.1), -1.0..=1.0)?;
        // Memory grows with the square of the segments.
        within(experts.map(|expert| expert.1 as f32).into_iter().chain([segments]), 1.0..=2000.0)?;
        let radius = |radius: Option<f32>| radius.unwrap_or(f32::INFINITY);
        let reach = |(own, [tone, kinship]): WindowV2| Neighbourhood { radius: radius(own), tone, kinship };
        Ok(Parameters {
            segments,
            least_step,
            compactness,
            faint,
            counted: counted.map(reach),
            layout: layout.map(|(own, [x, y])| (x, y, radius(own))),
            experts: experts.map(|(region, count)| (reach(region), count as usize)),
            vote_scale,
            least_belief,
        })
    }
}

impl ClassifierV1 {
    fn open(self, classes: usize, parameters: Parameters) -> Result<Classifier, Error> {
        let is_whole = self.vocabularies.len() == KINDS.len() && self.experts.len() == EXPERTS;
        require(is_whole && !self.networks.is_empty(), "its classifier is not whole")?;
        let vocabulary = |[axes, centres, spreads, shares]: [Vec<f32>; 4]| {
            require(spreads.iter().chain(&shares).all(|&value| value >= LARGEST.recip()), "a word has no extent")?;
            Ok(Vocabulary {
                axes: array((dense_sift::LENGTH, AXES), axes)?,
                centres: array((WORDS, AXES), centres)?,
                spreads: array((WORDS, AXES), spreads)?,
                shares: array(WORDS, shares)?,
            })
        };
        let network =
            |[hidden, hidden_biases, output, biases, vote_weights]: [Vec<f32>; 5], cues: usize, votes: usize| {
                let units = hidden_biases.len();
                Ok::<_, Error>(Mlp {
                    hidden: array((cues, units), hidden)?,
                    hidden_biases: array(units, hidden_biases)?,
                    output: array((units, classes), output)?,
                    biases: array(classes, biases)?,
                    vote_weights: array(votes, vote_weights)?,
                })
            };
        let experts = self.experts.into_iter().map(|expert| array((fisher::LENGTH, classes), expert));
        Ok(Classifier {
            parameters,
            vocabularies: self.vocabularies.into_iter().map(vocabulary).collect::<Result<_, Error>>()?,
            networks: self.networks.into_iter().map(|it| network(it, context::CUES, 0)).collect::<Result<_, _>>()?,
            experts: experts.collect::<Result<_, _>>()?,
            blend: network(self.blend, 0, 1 + EXPERTS)?,
        })
    }
}
