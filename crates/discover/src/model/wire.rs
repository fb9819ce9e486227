//! The stored form of a model. These types never change: a new format gets new ones, and a migration from these.

use std::collections::BTreeSet;

use aog_object::ObjectModel;
use aog_vision::{Point, Pose, Rect};
use ndarray::{Array, Dimension, IntoDimension};
use serde::{Deserialize, Serialize};

use super::{Aspect, Aspects, DiscoveredModel, Parser, Scoring, Shape};
use crate::Error;
use crate::edgelets::{CHANNELS, FILTER, SIDE, Template, Whitening};
use crate::grammar::{Constellation, MOST_ASPECTS, MOST_TRIPLETS, Triplet, Word};
use crate::hierarchy::{Child, Dictionary, MOST_LEVELS};
use crate::mask::{PIXELS, Silhouette};
use crate::points::{Frame, LENGTH, Projection, RAW};

/// The version of the form in which a [`DiscoveredModel`] is serialised.
///
/// That form does not hold its version: store it beside the bytes, as the model files of `aog` do.
pub const FORMAT_VERSION: u32 = 2;

// A taught model is stored in the object crate's form, so a new version of that is a new version of this.
const _: () = assert!(aog_object::FORMAT_VERSION == 2);

/// No stored number is larger, so that sums of them stay finite.
const GREATEST_VALUE: f32 = 1e5;
/// The sizes of frames within others, and the sides of boxes, which decide how much of an image is sampled.
const SIZES: std::ops::RangeInclusive<f32> = 0.01..=1000.0;

#[derive(Serialize, Deserialize)]
pub(super) enum ModelV1<const OBJECT_VERSION: u32> {
    Aspects {
        aspects: Vec<AspectV1>,
        whitening: [Vec<f32>; 2],
        projection: Option<[Vec<f32>; 2]>,
        thresholds: [f32; 2],
    },
    Taught(Taught<OBJECT_VERSION>),
}

/// An object model in this version of its own format.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct Taught<const VERSION: u32>(ObjectModel);

impl<'de, const VERSION: u32> Deserialize<'de> for Taught<VERSION> {
    fn deserialize<D: serde::Deserializer<'de>>(body: D) -> Result<Self, D::Error> {
        ObjectModel::decode(VERSION, body).map(Self)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct AspectV1 {
    label: String,
    bounds: [f32; 4],
    triplets: Vec<([WordV1; 3], FrameV1)>,
    shape: Option<ShapeV1>,
    silhouette: Option<Vec<f32>>,
    template: Option<Vec<f32>>,
    weights: [f32; 3],
    bias: f32,
}

/// The place, and then the axis.
type FrameV1 = [f32; 4];
/// Each child's entry and offset.
type ConceptV1 = [(u8, [i8; 2]); 3];

#[derive(Serialize, Deserialize)]
struct WordV1 {
    descriptor: Vec<f32>,
    bar: f32,
    seen: f32,
    place: FrameV1,
}

#[derive(Serialize, Deserialize)]
struct ShapeV1 {
    levels: Vec<Vec<ConceptV1>>,
    /// x, y, scale and angle.
    place: [f32; 4],
    mirrored: bool,
}

fn flat<D: Dimension>(array: &Array<f32, D>) -> Vec<f32> {
    array.iter().copied().collect()
}

fn store_frame(Frame { at, axis }: Frame) -> FrameV1 {
    [at.x, at.y, axis.x, axis.y]
}

impl From<&DiscoveredModel> for ModelV1<2> {
    fn from(model: &DiscoveredModel) -> Self {
        match &model.0 {
            Parser::Taught(model) => Self::Taught(Taught(model.clone())),
            Parser::Aspects(model) => Self::Aspects {
                aspects: model.aspects.iter().map(AspectV1::from).collect(),
                whitening: [flat(&model.whitening.centre), flat(&model.whitening.filters)],
                projection: model
                    .projection
                    .as_ref()
                    .map(|projection| [flat(&projection.centre), flat(&projection.axes)]),
                thresholds: model.thresholds,
            },
        }
    }
}

impl From<&Aspect> for AspectV1 {
    fn from(aspect: &Aspect) -> Self {
        let word = |Word { descriptor, bar, seen, place }: &Word| WordV1 {
            descriptor: flat(descriptor),
            bar: *bar,
            seen: *seen,
            place: store_frame(*place),
        };
        let triplet = |(words, place): &(Triplet, Frame)| (words.each_ref().map(word), store_frame(*place));
        let concept =
            |concept: &[Child; 3]| concept.map(|child| (child.entry as u8, child.offset.map(|offset| offset as i8)));
        let shape = |Shape { dictionary, place, .. }: &Shape| ShapeV1 {
            levels: dictionary.levels.iter().map(|level| level.iter().map(concept).collect()).collect(),
            place: [place.origin.x, place.origin.y, place.scale, place.angle],
            mirrored: place.mirrored,
        };
        let Rect { x, y, width, height } = aspect.bounds;
        Self {
            label: aspect.label.clone(),
            bounds: [x, y, width, height],
            triplets: aspect.points.iter().flat_map(|points| &points.triplets).map(triplet).collect(),
            shape: aspect.shape.as_ref().map(shape),
            silhouette: aspect.silhouette.as_ref().map(|silhouette| flat(silhouette.shares())),
            template: aspect.template.as_ref().map(|template| flat(&template.weights)),
            weights: aspect.scoring.weights,
            bias: aspect.scoring.bias,
        }
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::InvalidModel(otherwise))
}

fn numbers(values: &[f32]) -> Result<(), Error> {
    require(values.iter().all(|value| value.abs() <= GREATEST_VALUE), "a number is too large, or is no number")
}

fn array<Size: IntoDimension>(size: Size, values: Vec<f32>) -> Result<Array<f32, Size::Dim>, Error> {
    numbers(&values)?;
    Array::from_shape_vec(size.into_dimension(), values)
        .map_err(|_| Error::InvalidModel("an array has the wrong length"))
}

fn load_frame(stored: FrameV1) -> Result<Frame, Error> {
    let frame = Frame { at: Point::new(stored[0], stored[1]), axis: Point::new(stored[2], stored[3]) };
    numbers(&stored)?;
    require(SIZES.contains(&frame.size()), "a part's size is out of range")?;
    Ok(frame)
}

impl<const OBJECT_VERSION: u32> TryFrom<ModelV1<OBJECT_VERSION>> for DiscoveredModel {
    type Error = Error;

    fn try_from(stored: ModelV1<OBJECT_VERSION>) -> Result<Self, Error> {
        let (aspects, [centre, filters], projection, thresholds) = match stored {
            ModelV1::Taught(Taught(model)) => return Ok(Self(Parser::Taught(model))),
            ModelV1::Aspects { aspects, whitening, projection, thresholds } => {
                (aspects, whitening, projection, thresholds)
            }
        };
        require((1..=MOST_ASPECTS).contains(&aspects.len()), "it has no aspect, or too many")?;
        let labels: BTreeSet<&str> = aspects.iter().map(|aspect| aspect.label.as_str()).collect();
        require(labels.len() == aspects.len(), "two aspects have one name")?;
        let has_points = aspects.iter().any(|aspect| !aspect.triplets.is_empty());
        require(has_points == projection.is_some(), "its points and their projection do not go together")?;
        numbers(&thresholds)?;
        let whitening =
            Whitening::new(array(CHANNELS, centre)?, array((CHANNELS, CHANNELS, FILTER, FILTER), filters)?)?;
        let projection = projection
            .map(|[centre, axes]| {
                Ok::<_, Error>(Projection { centre: array(RAW, centre)?, axes: array((LENGTH, RAW), axes)? })
            })
            .transpose()?;
        let aspects = aspects.into_iter().map(Aspect::try_from).collect::<Result<_, _>>()?;
        Ok(Self(Parser::Aspects(Box::new(Aspects { thresholds, ..Aspects::new(aspects, whitening, projection)? }))))
    }
}

impl TryFrom<AspectV1> for Aspect {
    type Error = Error;

    fn try_from(stored: AspectV1) -> Result<Self, Error> {
        let AspectV1 { label, bounds: [x, y, width, height], triplets, shape, silhouette, template, weights, bias } =
            stored;
        numbers(&[[x, y, bias], weights].concat())?;
        require(SIZES.contains(&width) && SIZES.contains(&height), "an aspect's box is out of range")?;
        require(triplets.len() <= MOST_TRIPLETS, "an aspect has too many triplets")?;
        require(template.is_some() || !triplets.is_empty(), "an aspect has neither points nor edgelets")?;
        let triplet = |([a, b, c], place): ([WordV1; 3], FrameV1)| {
            Ok(([a.try_into()?, b.try_into()?, c.try_into()?], load_frame(place)?))
        };
        let triplets = triplets.into_iter().map(triplet).collect::<Result<Vec<_>, Error>>()?;
        let silhouette = silhouette.map(|shares| array((PIXELS, PIXELS), shares)).transpose()?;
        require(silhouette.iter().flatten().all(|share| (0.0..=1.0).contains(share)), "a silhouette holds no shares")?;
        Ok(Self {
            points: (!triplets.is_empty()).then(|| Constellation::new(triplets)).transpose()?,
            shape: shape.map(Shape::try_from).transpose()?,
            silhouette: silhouette.map(Silhouette::new),
            template: template.map(|weights| Template::of(array((CHANNELS, SIDE, SIDE), weights)?)).transpose()?,
            scoring: Scoring { weights, bias },
            ..Self::new(label, Rect::new(x, y, width, height))
        })
    }
}

impl TryFrom<WordV1> for Word {
    type Error = Error;

    fn try_from(WordV1 { descriptor, bar, seen, place }: WordV1) -> Result<Self, Error> {
        numbers(&[bar])?;
        require(0.0 < seen && seen < 1.0, "a point's probability is out of range")?;
        Ok(Self { descriptor: array(LENGTH, descriptor)?, bar, seen, place: load_frame(place)? })
    }
}

impl TryFrom<ShapeV1> for Shape {
    type Error = Error;

    fn try_from(ShapeV1 { levels, place, mirrored }: ShapeV1) -> Result<Self, Error> {
        numbers(&place)?;
        require(SIZES.contains(&place[2]), "a concept's size is out of range")?;
        require(
            levels.len() <= MOST_LEVELS && levels.last().is_some_and(|top| top.len() == 1),
            "a hierarchy has no one top",
        )?;
        let concept = |stored: ConceptV1| {
            stored.map(|(entry, offset)| Child { entry: entry.into(), offset: offset.map(i32::from) })
        };
        let dictionary =
            Dictionary { levels: levels.into_iter().map(|level| level.into_iter().map(concept).collect()).collect() };
        for (below, concepts) in dictionary.levels.iter().enumerate() {
            let is_known = |child: &Child| child.entry < dictionary.len(below);
            require(
                concepts.len() <= 27 && concepts.iter().flatten().all(is_known),
                "a concept has a child that is not there",
            )?;
        }
        Self::new(
            dictionary,
            Pose { origin: Point::new(place[0], place[1]), scale: place[2], angle: place[3], mirrored },
        )
    }
}
