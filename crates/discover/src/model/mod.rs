//! The discovered model.

mod aspect;
mod sketch;
mod wire;

use aog_graph::Graph;
use aog_object::ObjectModel;
use aog_vision::{Findings, Image, ParseSettings, PartSketch};

pub(crate) use aspect::{Aspect, Cues, EDGELETS, MASK, POINTS, Scoring, Shape, tile_name};
pub(crate) use sketch::{concept_picture, portrait};
pub use wire::FORMAT_VERSION;

use crate::Error;
use crate::edgelets::Whitening;
use crate::margins::Trimmed;
use crate::points::Projection;
use crate::search::{self, Range};

/// What repeats in some images. Made by [`discover`](crate::discover), or deserialised.
#[derive(Debug, Clone)]
pub struct DiscoveredModel(pub(crate) Parser);

#[derive(Debug, Clone)]
pub(crate) enum Parser {
    Aspects(Box<Aspects>),
    /// The object model that a hierarchy's masks have taught.
    Taught(ObjectModel),
}

/// An OR of aspects.
#[derive(Debug, Clone)]
pub(crate) struct Aspects {
    pub(crate) aspects: Vec<Aspect>,
    graphs: Vec<Graph>,
    pub(crate) whitening: Whitening,
    /// There is one if any aspect has points.
    pub(crate) projection: Option<Projection>,
    /// The evidence that an image's best object needs, and that further ones need.
    pub(crate) thresholds: [f32; 2],
}

impl Aspects {
    pub(crate) fn new(
        aspects: Vec<Aspect>,
        whitening: Whitening,
        projection: Option<Projection>,
    ) -> Result<Self, Error> {
        let graphs = aspects.iter().map(Aspect::graph).collect::<Result<_, _>>()?;
        Ok(Self { aspects, graphs, whitening, projection, thresholds: [0.0; 2] })
    }

    fn position(&self, label: &str) -> Option<usize> {
        self.aspects.iter().position(|aspect| aspect.label == label)
    }
}

impl DiscoveredModel {
    /// Reads a model that was serialised at any [`FORMAT_VERSION`] so far, and validates it.
    pub fn decode<'de, D: serde::Deserializer<'de>>(version: u32, body: D) -> Result<Self, D::Error> {
        use serde::Deserialize as _;
        use serde::de::Error as _;
        match version {
            1 => wire::ModelV1::<1>::deserialize(body)?.try_into().map_err(D::Error::custom),
            2 => wire::ModelV1::<2>::deserialize(body)?.try_into().map_err(D::Error::custom),
            _ => Err(D::Error::custom(format!("format version {version} is unknown"))),
        }
    }

    /// Finds and parses the objects in an image, on the current rayon pool. Each one's label names its aspect.
    ///
    /// The sizes that it searches by default are the same for every model: what the training images' frames were is
    /// not kept.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, if the least size asked for would enlarge the image beyond the limit, or if an
    /// exact search is asked of interest points.
    pub fn parse(&self, image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
        settings.check()?;
        let photo = Trimmed::new(image);
        let findings = match &self.0 {
            Parser::Aspects(aspects) => search::detect(aspects, &photo.image, settings)?,
            Parser::Taught(model) => {
                let mut settings = settings.clone();
                settings.size = Some(Range::new(&photo.image, &settings).lengths);
                model.parse(&photo.image, &settings)?
            }
        };
        Ok(photo.restore(findings))
    }

    /// The names of its aspects: `object` if there is one, and else `aspect 1`, `aspect 2` and so on.
    pub fn labels(&self) -> Vec<&str> {
        match &self.0 {
            Parser::Aspects(model) => model.aspects.iter().map(|aspect| aspect.label.as_str()).collect(),
            Parser::Taught(model) => model.labels(),
        }
    }

    /// An aspect's AND/OR graph.
    pub fn graph(&self, label: &str) -> Option<&Graph> {
        match &self.0 {
            Parser::Aspects(model) => model.graphs.get(model.position(label)?),
            Parser::Taught(model) => model.graph(label),
        }
    }

    /// An aspect's tree of parts, with a picture of each.
    pub fn sketch(&self, label: &str) -> Option<PartSketch> {
        match &self.0 {
            Parser::Aspects(model) => Some(sketch::sketch(&model.aspects[model.position(label)?])),
            Parser::Taught(model) => model.sketch(label),
        }
    }

    /// Whether its objects have masks.
    pub fn segments(&self) -> bool {
        match &self.0 {
            Parser::Aspects(model) => model.aspects.iter().any(|aspect| aspect.silhouette.is_some()),
            Parser::Taught(model) => model.segments(),
        }
    }

    /// The sizes, facings and turns that [`parse`](Self::parse) searches with these settings, in words.
    pub fn describe_search(&self, settings: &ParseSettings) -> String {
        let has_points = matches!(&self.0, Parser::Aspects(model) if model.projection.is_some());
        search::describe(&self.labels(), has_points, settings)
    }
}

impl serde::Serialize for DiscoveredModel {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        wire::ModelV1::from(self).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for DiscoveredModel {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::decode(FORMAT_VERSION, deserializer)
    }
}
