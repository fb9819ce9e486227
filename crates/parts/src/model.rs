//! The data of a trained model.
//!
//! An object is about 32 cells across. A class is an OR of *aspects*; an aspect is an AND of parts, each of which may
//! move a few cells; a *piece* is an AND of terminals. A labelled part is an OR like a class, to any depth.

pub(crate) mod class;
mod graph;
pub(crate) mod node;
mod proportions;
pub(crate) mod shading;
mod sketch;
pub(crate) mod symmetry;
pub(crate) mod weights;

use aog_graph::{BooleanGraph, Graph};
use aog_vision::PartSketch;
use aog_vision::terminals::{Filters, TerminalKind};

use self::class::Class;
use self::weights::Weights;

/// AND/OR graphs of one or more classes over shared parts. Made by [`train`](crate::train), or deserialised.
#[derive(Debug, Clone)]
pub struct PartsModel {
    pub(crate) terminals: TerminalKind,
    pub(crate) filters: Filters,
    pub(crate) weights: Weights,
    /// At least one, in the order of their labels.
    pub(crate) classes: Vec<Class>,
}

impl PartsModel {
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

    fn class(&self, label: &str) -> Option<&Class> {
        self.classes.iter().find(|class| class.label() == label)
    }
}
