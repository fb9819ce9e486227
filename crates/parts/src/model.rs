//! The data of a trained model.
//!
//! An object is about 32 cells across. A class is an OR of *aspects*; an aspect is an AND of parts, each of which may
//! move a few cells; a *piece* is an AND of terminals. A labelled part is an OR like a class, to any depth.

pub(crate) mod class;
mod graph;
pub(crate) mod graphs;
pub(crate) mod node;
mod proportions;
pub(crate) mod rigid;
pub(crate) mod shading;
mod sketch;
pub(crate) mod symmetry;
pub(crate) mod tracing;
pub(crate) mod weights;

use aog_graph::{BooleanGraph, Graph};
use aog_handwriting::HandwritingModel;
use aog_vision::PartSketch;
use aog_vision::terminals::TerminalKind;

use self::class::Class;
use self::graphs::Graphs;
use self::rigid::Templates;

/// AND/OR graphs of one or more classes over shared parts. Made by [`train`](crate::train), or deserialised.
#[derive(Debug, Clone)]
pub struct PartsModel {
    pub(crate) graphs: Graphs,
    pub(crate) templates: Templates,
    /// If present, it finds the objects of every class, and the graphs only lend their parts.
    pub(crate) handwriting: Option<Box<HandwritingModel>>,
}

impl PartsModel {
    /// The names of the classes, in order.
    pub fn labels(&self) -> Vec<&str> {
        self.graphs.classes.iter().map(Class::label).collect()
    }

    /// Whether its classes are rigid parts, which are searched for by their edges. The graphs then only name their parts.
    pub fn is_rigid(&self) -> bool {
        matches!(self.templates, Templates::Rigid { .. })
    }

    /// Whether its classes are handwritten, and so are searched for with trained terminals.
    pub fn is_handwriting(&self) -> bool {
        self.handwriting.is_some()
    }

    /// What its Bernoulli graphs read from images.
    pub fn terminals(&self) -> TerminalKind {
        self.graphs.terminals
    }

    /// A class's AND/OR graph, with every part at rest. Its leaves are terminals.
    pub fn graph(&self, label: &str) -> Option<&Graph> {
        match &self.handwriting {
            Some(model) => self.class(label).and(model.graph()),
            None => self.boolean_graph(label).map(BooleanGraph::graph),
        }
    }

    /// Its Bernoulli graph, with the quorum of each AND. Its input is a square of cells with the class's anchor in the
    /// middle, in (channel, row, column) order.
    pub fn boolean_graph(&self, label: &str) -> Option<&BooleanGraph> {
        let class = self.class(label)?;
        class.derived.graph.get_or_init(|| graph::unfold(&class.root, self.graphs.terminals).ok()).as_ref()
    }

    /// A class's tree of parts, with a picture of each branch.
    pub fn sketch(&self, label: &str) -> Option<PartSketch> {
        match &self.handwriting {
            Some(model) => model.sketch(label),
            None => self.class(label).map(|class| sketch::sketch(&class.root, self.graphs.terminals)),
        }
    }

    fn class(&self, label: &str) -> Option<&Class> {
        self.graphs.classes.iter().find(|class| class.label() == label)
    }
}
