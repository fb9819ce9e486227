//! The discovered model.

mod aspect;
mod sketch;
mod wire;

use aog_detect::{Calibration, Medium, Observer};
use aog_graph::Graph;
use aog_object::ObjectModel;
use aog_vision::{Findings, Image, ParseSettings, PartSketch, Pyramid, Rotation};

pub(crate) use aspect::{Aspect, Cues, EDGELETS, MASK, POINTS, Scoring, Shape, tile_name};
pub(crate) use sketch::{concept_picture, portrait};
pub use wire::FORMAT_VERSION;

use crate::Error;
use crate::edgelets::Whitening;
use crate::margins::Trimmed;
use crate::points::Projection;
use crate::search::{self, Searcher};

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
    /// One for all aspects, whose evidence is in one unit.
    pub(crate) calibration: Calibration,
}

impl Aspects {
    pub(crate) fn new(
        aspects: Vec<Aspect>,
        whitening: Whitening,
        projection: Option<Projection>,
    ) -> Result<Self, Error> {
        let graphs = aspects.iter().map(Aspect::graph).collect::<Result<_, _>>()?;
        Ok(Self { aspects, graphs, whitening, projection, calibration: Calibration::RAW })
    }

    fn position(&self, label: &str) -> Option<usize> {
        self.aspects.iter().position(|aspect| aspect.label == label)
    }
}

impl DiscoveredModel {
    /// Finds and parses the objects in an image, on the current rayon pool. Each one's label names its aspect.
    ///
    /// The sizes that it searches by default do not depend on how the training images were framed.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, if the least size asked for would enlarge the image beyond the limit, or if an
    /// exact search is asked of interest points.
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
        settings.check()?;
        let photo = Trimmed::new(image);
        let findings = match &self.0 {
            Parser::Aspects(model) if settings.exact && model.projection.is_some() => return Err(Error::NotExact),
            Parser::Aspects(model) => {
                let pyramid = Pyramid::new(&photo.image);
                aog_detect::detect(&Searcher::new(model, &pyramid, settings.rotation), settings, observer)?
            }
            Parser::Taught(model) => {
                model.parse_observed(&photo.image, &search::with_usual_sizes(&photo.image, settings), observer)?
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
        let Parser::Aspects(model) = &self.0 else {
            return format!("{} {}", self.labels().join(", "), search::describe_usual(settings));
        };
        let turns_freely = model.projection.is_some() && settings.rotation == Rotation::AsTrained;
        aog_detect::describe(&search::classes(model), Medium::Photo, settings)
            + if turns_freely { ", or at any turn that its points show" } else { "" }
    }
}
