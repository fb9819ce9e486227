//! The data of a trained model.
//!
//! An object is about 32 cells across. A class is an OR of *aspects*; an aspect is an AND of parts, each of which may
//! move a few cells; a *piece* is an AND of terminals. A labelled part is an OR like a class, to any depth.

pub(crate) mod class;
mod graph;
pub(crate) mod graphs;
pub(crate) mod group;
pub(crate) mod node;
mod proportions;
pub(crate) mod shading;
mod sketch;
pub(crate) mod symmetry;
pub(crate) mod tracing;
pub(crate) mod weights;

use aog_detect::CounterExamples;
use aog_graph::{BooleanGraph, Graph};
use aog_vision::terminals::TerminalKind;
use aog_vision::{PartSketch, Point};

use self::class::Class;
use self::graphs::Graphs;
use self::group::{Finder, Group};

/// AND/OR graphs of one or more classes over shared parts. Made by [`train`](crate::train), or deserialised.
#[derive(Debug, Clone)]
pub struct PartsModel {
    /// One, unless classes were added that need another search. No two have a class in common.
    pub(crate) groups: Vec<Group>,
    pub(crate) counter_examples: CounterExamples,
}

impl PartsModel {
    /// The names of the classes, in order.
    pub fn labels(&self) -> Vec<&str> {
        let mut labels: Vec<_> = self.groups.iter().flat_map(|group| &group.graphs.classes).map(Class::label).collect();
        labels.sort_unstable();
        labels
    }

    /// Whether it has rigid parts, which are searched for by their edges. The graphs then only name their parts.
    pub fn is_rigid(&self) -> bool {
        self.groups.iter().any(|group| matches!(group.finder, Finder::Rigid { .. }))
    }

    /// Whether it has handwritten classes, which are searched for with trained terminals.
    pub fn is_handwriting(&self) -> bool {
        self.groups.iter().any(|group| matches!(group.finder, Finder::Handwriting(_)))
    }

    /// What the Bernoulli graphs of its first classes read from images.
    pub fn terminals(&self) -> TerminalKind {
        self.lent().terminals
    }

    /// A class's AND/OR graph, with every part at rest. Its leaves are terminals.
    pub fn graph(&self, label: &str) -> Option<&Graph> {
        match &self.find(label)?.0.finder {
            Finder::Handwriting(model) => model.graph(),
            _ => self.boolean_graph(label).map(BooleanGraph::graph),
        }
    }

    /// Its Bernoulli graph, with the quorum of each AND. Its input is a square of cells with the class's anchor in the
    /// middle, in (channel, row, column) order.
    pub fn boolean_graph(&self, label: &str) -> Option<&BooleanGraph> {
        let (group, class) = self.find(label)?;
        class.derived.graph.get_or_init(|| graph::unfold(&class.root, group.graphs.terminals).ok()).as_ref()
    }

    /// A class's tree of parts, with a picture of each branch.
    pub fn sketch(&self, label: &str) -> Option<PartSketch> {
        let (group, class) = self.find(label)?;
        match &group.finder {
            Finder::Handwriting(model) => model.sketch(label),
            _ => Some(sketch::sketch(&class.root, group.graphs.terminals)),
        }
    }

    /// For each look of a printed symbol or a rigid part, points on the edges of an example. Those of a symbol come with
    /// the direction in which its ink lies.
    pub fn edges(&self, label: &str) -> Vec<Vec<(Point, Option<Point>)>> {
        self.find(label).map_or_else(Vec::new, |(group, class)| sketch::edges(group, class))
    }

    /// The graphs whose parts can be borrowed.
    pub(crate) fn lent(&self) -> &Graphs {
        &self.groups[0].graphs
    }

    fn find(&self, label: &str) -> Option<(&Group, &Class)> {
        self.groups.iter().find_map(|group| Some((group, group.class(label)?)))
    }
}
