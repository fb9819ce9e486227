//! A model to and from its newest stored form. A new format gets new types, and a migration from the last.

mod v1;
mod v2;

use std::collections::BTreeSet;

use aog_detect::Calibration;
use aog_vision::{Point, Pose, Rect};
use ndarray::{Array, Dimension, IntoDimension};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::v1::{AspectV1, ConceptV1, FrameV1, ModelV1, ShapeV1, WordV1};
use self::v2::{AspectsV2, FinderV2, ModelV2, ParametersV2};
use crate::error::Error;
use crate::features::blobs::BlobDetector;
use crate::features::edgelet_map::SIDE;
use crate::features::edgelets::CHANNELS;
use crate::features::frame::Frame;
use crate::features::projection::{LENGTH, Projection};
use crate::features::sift::RAW;
use crate::features::whitening::{FILTER, Whitening};
use crate::model::aspect::{Aspect, Scoring, Shape};
use crate::model::constellation::{Constellation, MOST_ASPECTS, MOST_TRIPLETS, Terms, Triplet, Word};
use crate::model::dictionary::{Child, Dictionary, MOST_LEVELS};
use crate::model::silhouette::{PIXELS, Silhouette};
use crate::model::template::Template;
use crate::model::{Aspects, DiscoveredModel, Parser};

/// The version of the form in which a [`DiscoveredModel`] is serialised.
///
/// That form does not hold its version: store it beside the bytes, as the model files of `aog` do.
pub const FORMAT_VERSION: u32 = 2;

// A self-trained model is stored in the object crate's form, so a new version of that is a new version of this.

const _: () = assert!(aog_object::FORMAT_VERSION == 2);

impl DiscoveredModel {
    /// Reads a model that was serialised at any [`FORMAT_VERSION`] so far, and validates it.
    pub fn decode<'de, D: Deserializer<'de>>(version: u32, body: D) -> Result<Self, D::Error> {
        let (newest, trims) = match version {
            1 => (ModelV1::deserialize(body)?.into(), true),
            2 => <(ModelV2, bool)>::deserialize(body)?,
            _ => return Err(D::Error::custom(format!("format version {version} is unknown"))),
        };
        let parser = match newest {
            ModelV2::Taught(model) => Parser::SelfTrained(model),
            ModelV2::Aspects(stored) => Parser::Aspects(Box::new(stored.open().map_err(D::Error::custom)?)),
        };
        Ok(Self { parser, trims })
    }
}

impl Serialize for DiscoveredModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let newest = match &self.parser {
            Parser::SelfTrained(model) => ModelV2::Taught(model.clone()),
            Parser::Aspects(model) => ModelV2::Aspects(Box::new(AspectsV2::from(&**model))),
        };
        (newest, self.trims).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for DiscoveredModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::decode(FORMAT_VERSION, deserializer)
    }
}

fn flat<D: Dimension>(array: &Array<f32, D>) -> Vec<f32> {
    array.iter().copied().collect()
}

fn store_frame(Frame { at, axis }: Frame) -> FrameV1 {
    [at.x, at.y, axis.x, axis.y]
}

impl From<&Aspects> for AspectsV2 {
    fn from(Aspects { aspects, whitening, projection, calibration, .. }: &Aspects) -> Self {
        let projection = projection.as_ref().map(|Projection { blob_detector: it, centre, axes }| {
            let numbers =
                [it.working_side, it.faintest, it.edge_penalty, it.second, it.direction_reach, it.descriptor_reach];
            ([flat(centre), flat(axes)], (it.count as u16, numbers))
        });
        Self {
            aspects: aspects.iter().map(AspectV1::from).collect(),
            parameters: aspects.iter().map(ParametersV2::from).collect(),
            whitening: [flat(&whitening.centre), flat(&whitening.filters)],
            feature_parameters: whitening.features.into(),
            energy_floor: whitening.energy_floor,
            projection,
            threshold: calibration.threshold,
            usual_evidence: calibration.usual,
        }
    }
}

impl From<&Aspect> for ParametersV2 {
    fn from(aspect: &Aspect) -> Self {
        let terms = |Terms { point_slack: point, triplet_slack: triplet, match_evidence, evidence_slope }| {
            [point.0, point.1, triplet.0, triplet.1, match_evidence, evidence_slope]
        };
        Self {
            points: aspect.points.as_ref().map(|points| terms(points.terms)),
            silhouette: aspect.silhouette.as_ref().map(|silhouette| [silhouette.grain, silhouette.margin]),
            stiffness: aspect.template.as_ref().map(|template| template.stiffness),
        }
    }
}

impl From<&Aspect> for AspectV1 {
    fn from(aspect: &Aspect) -> Self {
        let word = |Word { descriptor, threshold, seen, place }: &Word| WordV1 {
            descriptor: flat(descriptor),
            bar: *threshold,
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

/// No stored number is larger, so that sums of them stay finite.
const GREATEST_VALUE: f32 = 1e5;

fn numbers(values: &[f32]) -> Result<(), Error> {
    require(values.iter().all(|value| value.abs() <= GREATEST_VALUE), "a number is too large, or is no number")
}

fn array<Size: IntoDimension>(size: Size, values: Vec<f32>) -> Result<Array<f32, Size::Dim>, Error> {
    numbers(&values)?;
    Array::from_shape_vec(size.into_dimension(), values)
        .map_err(|_| Error::InvalidModel("an array has the wrong length"))
}

/// The sizes of frames within others, and the sides of boxes, which decide how much of an image is sampled.
const SIZES: std::ops::RangeInclusive<f32> = 0.01..=1000.0;

fn load_frame(stored: FrameV1) -> Result<Frame, Error> {
    let frame = Frame { at: Point::new(stored[0], stored[1]), axis: Point::new(stored[2], stored[3]) };
    numbers(&stored)?;
    require(SIZES.contains(&frame.size()), "a part's size is out of range")?;
    Ok(frame)
}

/// Parameters divide, and some decide how much of an image is sampled.
const PARAMETERS: std::ops::RangeInclusive<f32> = 1e-4..=1000.0;

/// Parameters that must be there, and in range.
fn checked<const COUNT: usize>(values: Option<[f32; COUNT]>) -> Result<[f32; COUNT], Error> {
    let sound = values.filter(|values| values.iter().all(|value| PARAMETERS.contains(value)));
    sound.ok_or(Error::InvalidModel("a parameter is missing or out of range"))
}

impl AspectsV2 {
    fn open(self) -> Result<Aspects, Error> {
        let Self { aspects, parameters, whitening: [centre, filters], projection, threshold, usual_evidence, .. } =
            self;
        require((1..=MOST_ASPECTS).contains(&aspects.len()), "it has no aspect, or too many")?;
        require(parameters.len() == aspects.len(), "its aspects and their parameters do not go together")?;
        let labels: BTreeSet<&str> = aspects.iter().map(|aspect| aspect.label.as_str()).collect();
        require(labels.len() == aspects.len(), "two aspects have one name")?;
        let has_points = aspects.iter().any(|aspect| !aspect.triplets.is_empty());
        require(has_points == projection.is_some(), "its points and their projection do not go together")?;
        numbers(&[threshold, usual_evidence])?;
        require(threshold < usual_evidence, "its threshold is above its usual object")?;
        let features = checked(Some(self.feature_parameters))?;
        let [energy_floor] = checked(Some([self.energy_floor]))?;
        let centre = array(CHANNELS, centre)?;
        let filters = array((CHANNELS, CHANNELS, FILTER, FILTER), filters)?;
        let whitening = Whitening::new(centre, filters, features.into(), energy_floor)?;
        let aspects =
            aspects.into_iter().zip(parameters).map(|(aspect, parameters)| parameters.apply(aspect.try_into()?));
        let mut model =
            Aspects::new(aspects.collect::<Result<_, _>>()?, whitening, projection.map(load_projection).transpose()?)?;
        model.calibration = Calibration { threshold, usual: usual_evidence };
        Ok(model)
    }
}

fn load_projection(([centre, axes], (count, numbers)): ([Vec<f32>; 2], FinderV2)) -> Result<Projection, Error> {
    let [working_side, faintest, edge_penalty, second, direction_reach, descriptor_reach] = checked(Some(numbers))?;
    let count = count.into();
    let blob_detector =
        BlobDetector { working_side, count, faintest, edge_penalty, second, direction_reach, descriptor_reach };
    Ok(Projection { blob_detector, centre: array(RAW, centre)?, axes: array((LENGTH, RAW), axes)? })
}

impl ParametersV2 {
    fn apply(self, mut aspect: Aspect) -> Result<Aspect, Error> {
        if let Some(points) = &mut aspect.points {
            let [shift, twist, triplet_shift, triplet_twist, match_evidence, evidence_slope] = checked(self.points)?;
            let point_slack = (shift, twist);
            let triplet_slack = (triplet_shift, triplet_twist);
            points.terms = Terms { point_slack, triplet_slack, match_evidence, evidence_slope };
        }
        if let Some(silhouette) = &mut aspect.silhouette {
            [silhouette.grain, silhouette.margin] = checked(self.silhouette)?;
        }
        if let Some(template) = &mut aspect.template {
            [template.stiffness] = checked(self.stiffness.map(|stiffness| [stiffness]))?;
        }
        Ok(aspect)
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

    fn try_from(WordV1 { descriptor, bar: threshold, seen, place }: WordV1) -> Result<Self, Error> {
        numbers(&[threshold])?;
        require(0.0 < seen && seen < 1.0, "a point's probability is out of range")?;
        Ok(Self { descriptor: array(LENGTH, descriptor)?, threshold, seen, place: load_frame(place)? })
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
