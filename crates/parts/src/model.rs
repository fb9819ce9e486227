//! The trained model.

mod graph;
mod node;
mod sketch;
mod wire;

use std::sync::{Arc, OnceLock};

use aog_graph::{BooleanGraph, Graph};
use aog_vision::terminals::TerminalKind;
use aog_vision::{Findings, Image, ParseSettings, PartSketch};

pub(crate) use node::{
    Branch, Cell, Child, Element, Node, cell, cells_in, descendants, drawn, holds, minus, moved, plus, point,
};
pub use wire::FORMAT_VERSION;

use crate::Error;

/// AND/OR graphs of one or more classes over shared parts. Made by [`train`](crate::train), or deserialised.
#[derive(Debug, Clone)]
pub struct PartsModel {
    pub(crate) terminals: TerminalKind,
    /// At least one, in the order of their labels.
    pub(crate) classes: Vec<Class>,
}

#[derive(Debug, Clone)]
pub(crate) struct Class {
    /// Named as the class. Its branches are the class's *aspects*.
    pub(crate) root: Arc<Node>,
    /// The side of a cell, in pixels, at the class's usual size. Classes of about one size have the same.
    pub(crate) cell: f32,
    /// The least and greatest size to search, as factors of the usual one.
    pub(crate) sizes: (f32, f32),
    /// The right angles clockwise at which it stood in training.
    pub(crate) quarters: [bool; 4],
    /// The least quality of an accepted fit.
    pub(crate) threshold: f32,
    pub(crate) graph: OnceLock<Option<BooleanGraph>>,
}

impl Class {
    pub(crate) fn label(&self) -> &str {
        &self.root.name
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
            1 => wire::ModelV1::deserialize(body)?.try_into().map_err(D::Error::custom),
            _ => Err(D::Error::custom(format!("format version {version} is unknown"))),
        }
    }

    /// Finds the objects in an image, a tile at a time on the current rayon pool. They have boxes and no masks.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the least size asked for would enlarge the image beyond the limit.
    pub fn parse(&self, image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
        settings.check()?;
        crate::search::search(self, image, settings)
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
        class.graph.get_or_init(|| graph::unfold(&class.root, self.terminals).ok()).as_ref()
    }

    /// A class's tree of parts, with a picture of each branch.
    pub fn sketch(&self, label: &str) -> Option<PartSketch> {
        self.class(label).map(|class| sketch::sketch(&class.root, self.terminals))
    }

    /// The sizes, facings and turns that [`parse`](Self::parse) searches with these settings, in words.
    pub fn describe_search(&self, settings: &ParseSettings) -> String {
        crate::search::describe(self, settings)
    }

    fn class(&self, label: &str) -> Option<&Class> {
        self.classes.iter().find(|class| class.label() == label)
    }
}

impl serde::Serialize for PartsModel {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        wire::ModelV1::from(self).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for PartsModel {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::decode(FORMAT_VERSION, deserializer)
    }
}
