//! The trained model.

mod graph;
mod node;
mod proportions;
mod sketch;
mod symmetry;
mod wire;

use std::sync::{Arc, OnceLock};

use aog_detect::{Calibration, Medium, Observer, unobserved};
use aog_graph::{BooleanGraph, Graph};
use aog_vision::terminals::{Filters, TerminalKind, Terminals};
use aog_vision::{Findings, Image, ParseSettings, PartSketch};

pub(crate) use node::{
    Branch, Cell, Child, Element, Node, cell, cells_in, descendants, drawn, holds, minus, moved, plus, point,
};
use proportions::Proportions;
pub(crate) use symmetry::Symmetry;
pub use wire::FORMAT_VERSION;

use crate::Error;
use crate::matching::{Shading, Weights};
use crate::search::{self, Spotter};

/// AND/OR graphs of one or more classes over shared parts. Made by [`train`](crate::train), or deserialised.
#[derive(Debug, Clone)]
pub struct PartsModel {
    pub(crate) terminals: TerminalKind,
    pub(crate) filters: Filters,
    pub(crate) weights: Weights,
    /// At least one, in the order of their labels.
    pub(crate) classes: Vec<Class>,
}

#[derive(Debug, Clone)]
pub(crate) struct Class {
    /// Named as the class. Its branches are the class's *aspects*.
    pub(crate) root: Arc<Node>,
    /// One for each aspect.
    pub(crate) shadings: Vec<Shading>,
    /// The side of a cell, in pixels, at the class's usual size. Classes of about one size have the same.
    pub(crate) cell: f32,
    /// The least and greatest size in training, as factors of the usual one.
    pub(crate) sizes: (f32, f32),
    /// The right angles clockwise at which it stood in training.
    pub(crate) quarters: [bool; 4],
    /// Whether it is searched at the other right angles too.
    pub(crate) may_turn: bool,
    /// From the quality of a fit to its score.
    pub(crate) calibration: Calibration,
    /// The quality that clutter reached in training.
    pub(crate) clutter: f32,
    pub(crate) derived: Derived,
}

/// What follows from a class's graph, and is worked out when it is first needed.
#[derive(Debug, Clone, Default)]
pub(crate) struct Derived {
    symmetries: OnceLock<Vec<Vec<Symmetry>>>,
    proportions: OnceLock<Vec<Proportions>>,
    graph: OnceLock<Option<BooleanGraph>>,
}

impl Class {
    pub(crate) fn label(&self) -> &str {
        &self.root.name
    }

    /// For each aspect, the turns that lay it on itself.
    pub(crate) fn symmetries(&self, kind: TerminalKind) -> &[Vec<Symmetry>] {
        self.derived
            .symmetries
            .get_or_init(|| self.root.branches.iter().map(|aspect| symmetry::of(aspect, kind)).collect())
    }

    pub(crate) fn proportions(&self, aspect: usize) -> &Proportions {
        &self.derived.proportions.get_or_init(|| vec![Proportions::default(); self.root.branches.len()])[aspect]
    }

    /// The longer side of its usual box, in pixels.
    pub(crate) fn length(&self) -> f32 {
        let bounds = self.root.branches[0].bounds;
        bounds.width.max(bounds.height) * self.cell
    }
}

impl PartsModel {
    /// Reads a model that was serialised at any [`FORMAT_VERSION`] so far, and validates it.
    pub fn decode<'de, D: serde::Deserializer<'de>>(version: u32, body: D) -> Result<Self, D::Error> {
        use serde::Deserialize as _;
        use serde::de::Error as _;
        match version {
            1 => wire::ModelV2::from(wire::ModelV1::deserialize(body)?).try_into().map_err(D::Error::custom),
            2 => wire::ModelV2::deserialize(body)?.try_into().map_err(D::Error::custom),
            _ => Err(D::Error::custom(format!("format version {version} is unknown"))),
        }
    }

    /// Finds the objects in an image, a tile at a time on the current rayon pool. They have boxes and no masks.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the least size asked for would enlarge the image beyond the limit.
    pub fn parse(&self, image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
        self.parse_observed(image, settings, &unobserved)
    }

    /// The same, with an observer that is told of each tile and may cancel the search.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse), or if the observer cancels.
    pub fn parse_observed(
        &self,
        image: &Image,
        settings: &ParseSettings,
        observer: Observer,
    ) -> Result<Findings, Error> {
        aog_detect::detect(&Spotter::new(self, self.read(image), image, settings), settings, observer)
    }

    /// The names of the classes, in order.
    pub fn labels(&self) -> Vec<&str> {
        self.classes.iter().map(Class::label).collect()
    }

    /// What it reads from images.
    pub fn terminals(&self) -> TerminalKind {
        self.terminals
    }

    /// A class's AND/OR graph, with every part at rest. Its leaves are terminals.
    pub fn graph(&self, label: &str) -> Option<&Graph> {
        self.boolean_graph(label).map(BooleanGraph::graph)
    }

    /// The same graph with the quorum of each AND. Its input is a square of cells with the class's anchor in the
    /// middle, in (channel, row, column) order.
    pub fn boolean_graph(&self, label: &str) -> Option<&BooleanGraph> {
        let class = self.class(label)?;
        class.derived.graph.get_or_init(|| graph::unfold(&class.root, self.terminals).ok()).as_ref()
    }

    /// A class's tree of parts, with a picture of each branch.
    pub fn sketch(&self, label: &str) -> Option<PartSketch> {
        self.class(label).map(|class| sketch::sketch(&class.root, self.terminals))
    }

    /// The sizes, facings and turns that [`parse`](Self::parse) searches with these settings, in words.
    pub fn describe_search(&self, settings: &ParseSettings) -> String {
        aog_detect::describe(&search::classes(self, settings), Medium::Sheet, settings)
    }

    pub(crate) fn read<'a>(&self, image: &'a Image) -> Terminals<'a> {
        Terminals::with_filters(image, self.terminals, self.filters)
    }

    fn class(&self, label: &str) -> Option<&Class> {
        self.classes.iter().find(|class| class.label() == label)
    }
}

impl serde::Serialize for PartsModel {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        wire::ModelV2::from(self).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for PartsModel {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::decode(FORMAT_VERSION, deserializer)
    }
}
