//! One kind or view of object, and the models that describe it in one frame.

use aog_graph::{Graph, GraphBuilder};
use aog_vision::{Pose, Rect};

use super::constellation::{Constellation, add_triplets};
use super::dictionary::{ConceptDetector, Dictionary};
use super::silhouette::Silhouette;
use super::template::Template;
use crate::error::Error;

/// The names of an aspect's children in graphs and parses.
pub(crate) const POINTS: &str = "points";
pub(crate) const MASK: &str = "mask";
pub(crate) const EDGELETS: &str = "edgelets";

/// It has points or edgelets, or both.
#[derive(Debug, Clone)]
pub(crate) struct Aspect {
    pub(crate) label: String,
    /// The object's box in the aspect's frame.
    pub(crate) bounds: Rect,
    pub(crate) points: Option<Constellation>,
    pub(crate) shape: Option<Shape>,
    pub(crate) silhouette: Option<Silhouette>,
    pub(crate) template: Option<Template>,
    pub(crate) scoring: Scoring,
}

/// The concept of a hierarchy that an aspect grew from.
#[derive(Debug, Clone)]
pub(crate) struct Shape {
    /// Its top level holds only that concept.
    pub(crate) dictionary: Dictionary,
    pub(crate) detector: ConceptDetector,
    /// Its frame in the aspect's.
    pub(crate) place: Pose,
}

impl Shape {
    pub(crate) fn new(dictionary: Dictionary, place: Pose) -> Result<Self, Error> {
        Ok(Self { detector: ConceptDetector::new(&dictionary)?, dictionary, place })
    }
}

/// What the points, the mask and the edgelets each say of a candidate, in that order.
pub(crate) type Cues = [f32; 3];

/// Turns cues into evidence: standard deviations above the best candidate of a usual chance image.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scoring {
    pub(crate) weights: Cues,
    pub(crate) bias: f32,
}

impl Scoring {
    pub(crate) fn evidence(&self, cues: Cues) -> f32 {
        self.weights.iter().zip(cues).map(|(weight, cue)| weight * cue).sum::<f32>() + self.bias
    }
}

pub(crate) fn tile_name(tile: usize) -> String {
    format!("tile {}", tile + 1)
}

impl Aspect {
    /// An aspect without any model yet.
    pub(crate) fn new(label: String, bounds: Rect) -> Self {
        let scoring = Scoring { weights: [0.0; 3], bias: 0.0 };
        Self { label, bounds, points: None, shape: None, silhouette: None, template: None, scoring }
    }

    /// An AND of its models.
    pub(crate) fn graph(&self) -> Result<Graph, Error> {
        let mut builder = GraphBuilder::new();
        let mut children = Vec::new();
        if let Some(points) = &self.points {
            let triplets = add_triplets(&mut builder, points.triplets.len());
            children.push(builder.and(POINTS, triplets));
        }
        children.extend(self.shape.iter().flat_map(|shape| shape.dictionary.add_to(&mut builder)));
        children.extend(self.silhouette.as_ref().map(|_| builder.leaf(MASK)));
        if let Some(template) = &self.template {
            let tiles: Vec<_> = template.tiles().enumerate().map(|(tile, _)| builder.leaf(tile_name(tile))).collect();
            children.push(builder.and(EDGELETS, tiles));
        }
        let root = builder.and(&self.label, children);
        Ok(builder.build([root])?)
    }
}

/// What an aspect is called.
pub(crate) fn label(index: usize, count: usize) -> String {
    if count == 1 { "object".to_owned() } else { format!("aspect {}", index + 1) }
}
