//! The data of a discovered model: an OR of aspects, or an object model that was trained on discovered masks.
//!
//! It holds the parameters of its edgelets, springs, blobs, point terms and mask crops, but none of the frames that it
//! saw.

pub(crate) mod aspect;
pub(crate) mod constellation;
pub(crate) mod dictionary;
pub(crate) mod silhouette;
pub(crate) mod sketch;
pub(crate) mod template;

use std::sync::Arc;

use aog_detect::Calibration;
use aog_graph::Graph;
use aog_object::ObjectModel;
use aog_vision::{FeatureMap, PartSketch};

use self::aspect::Aspect;
use crate::error::Error;
use crate::features::projection::Projection;
use crate::features::whitening::Whitening;

/// What repeats in some images. Made by [`discover`](crate::discover), or deserialised.
#[derive(Debug, Clone)]
pub struct DiscoveredModel {
    pub(crate) parser: Parser,
    /// Whether blank margins are cut off an image, as they were in learning.
    pub(crate) trims: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Parser {
    Aspects(Box<Aspects>),
    /// The object model that was trained on a hierarchy's masks.
    SelfTrained(ObjectModel),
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
    /// The names of its aspects: `object` if there is one, and else `aspect 1`, `aspect 2` and so on.
    pub fn labels(&self) -> Vec<&str> {
        match &self.parser {
            Parser::Aspects(model) => model.aspects.iter().map(|aspect| aspect.label.as_str()).collect(),
            Parser::SelfTrained(model) => model.labels(),
        }
    }

    /// An aspect's AND/OR graph.
    pub fn graph(&self, label: &str) -> Option<&Graph> {
        match &self.parser {
            Parser::Aspects(model) => model.graphs.get(model.position(label)?),
            Parser::SelfTrained(model) => model.graph(label),
        }
    }

    /// An aspect's tree of parts, with a picture of each.
    pub fn sketch(&self, label: &str) -> Option<PartSketch> {
        match &self.parser {
            Parser::Aspects(model) => Some(sketch::sketch(&model.aspects[model.position(label)?])),
            Parser::SelfTrained(model) => model.sketch(label),
        }
    }

    /// The name of the feature map that it was [discovered with](crate::DiscoverSettings::features), if any.
    pub fn features(&self) -> Option<&str> {
        if let Parser::SelfTrained(model) = &self.parser { model.features() } else { None }
    }

    /// Gives a loaded model that feature map, without which it cannot parse. Fails if it is another.
    pub fn attach(&mut self, features: Arc<dyn FeatureMap>) -> Result<(), Error> {
        if let Parser::SelfTrained(model) = &mut self.parser { Ok(model.attach(features)?) } else { Ok(()) }
    }

    /// Whether its objects have masks.
    pub fn segments(&self) -> bool {
        match &self.parser {
            Parser::Aspects(model) => model.aspects.iter().any(|aspect| aspect.silhouette.is_some()),
            Parser::SelfTrained(model) => model.segments(),
        }
    }
}
