//! Small random models, and a listing of their parses that shares no code with the engine.

use std::hash::{DefaultHasher, Hash, Hasher};

use aog_graph::{Graph, GraphBuilder, Kind, NodeId};
use aog_rcm::{Composable, Listed, Model, Parse, Proposal};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) const DIMENSION: usize = 7;

/// Keeps enumeration quick.
const MAX_PARSES: usize = 5000;

#[derive(Hash)]
pub(crate) enum Term<'a> {
    Data(NodeId, usize),
    Link(NodeId, usize, usize, usize),
    Clique(NodeId, usize, &'a [Option<&'a usize>]),
    Missing(NodeId, usize),
}

/// Has shared and repeated children, cliques, optional children, negative and forbidden terms, and one or two roots.
#[derive(Clone)]
pub(crate) struct Random {
    seed: u64,
    graph: Graph,
    pub(crate) weights: Vec<f64>,
}

/// Those of the first `count` seeds' models that are small enough to enumerate.
pub(crate) fn models(count: u64) -> impl Iterator<Item = Random> {
    (0..count).map(Random::new).filter(|model| model.graph.roots().iter().all(|&root| model.count(root) <= MAX_PARSES))
}

impl Random {
    fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut builder = GraphBuilder::new();
        let mut nodes: Vec<_> = (0..rng.random_range(1..=3)).map(|_| builder.leaf("leaf")).collect();
        for _ in 0..rng.random_range(1..=4) {
            let children: Vec<_> =
                (0..rng.random_range(1..=3)).map(|_| nodes[rng.random_range(0..nodes.len())]).collect();
            nodes.push(if rng.random() { builder.and("and", children) } else { builder.or("or", children) });
        }
        let graph = builder.build(nodes.into_iter().rev().take(rng.random_range(1..=2))).unwrap();
        Self { seed, graph, weights: (0..DIMENSION).map(|_| rng.random_range(-1.0..1.0)).collect() }
    }

    fn draw(&self, key: impl Hash) -> usize {
        let mut hasher = DefaultHasher::new();
        (self.seed, key).hash(&mut hasher);
        hasher.finish() as usize
    }

    /// A term's one feature: its index and its value.
    pub(crate) fn feature(&self, term: &Term) -> (usize, f64) {
        (self.draw(("index", term)) % DIMENSION, (self.draw(("value", term)) % 4001) as f64 / 1000.0 - 2.0)
    }

    fn energy(&self, term: &Term) -> f64 {
        let (index, value) = self.feature(term);
        if self.draw(("forbidden", term)).is_multiple_of(10) { f64::INFINITY } else { self.weights[index] * value }
    }

    fn count(&self, node: NodeId) -> usize {
        let children = self.graph.children(node).iter().map(|&child| self.count(child));
        let below = match self.graph.kind(node) {
            Kind::Or => children.fold(0, usize::saturating_add),
            _ => children.map(|count| count.saturating_add(1)).fold(1, usize::saturating_mul),
        };
        below.saturating_mul(self.states(node).len())
    }

    /// Every allowed parse of every root.
    pub(crate) fn parses(&self) -> Vec<Parse<usize>> {
        self.graph.roots().iter().flat_map(|&root| self.parses_of(root)).collect()
    }

    pub(crate) fn parses_of(&self, node: NodeId) -> Vec<Parse<usize>> {
        let mut parses = Vec::new();
        for children in self.fillings(node) {
            for state in self.states(node) {
                let energy = self.top_energy(node, state, &children);
                parses.push(Parse { node, state, energy, children: children.clone() });
            }
        }
        parses.retain(|parse| parse.energy.is_finite());
        parses
    }

    fn fillings(&self, node: NodeId) -> Vec<Vec<Option<Parse<usize>>>> {
        let slots = self.graph.children(node);
        let is_or = self.graph.kind(node) == Kind::Or;
        let mut fillings = if is_or { Vec::new() } else { vec![vec![None; slots.len()]] };
        for (slot, &child) in slots.iter().enumerate() {
            let bases = if is_or { vec![vec![None; slots.len()]] } else { fillings.clone() };
            for parse in self.parses_of(child) {
                for mut filling in bases.clone() {
                    filling[slot] = Some(parse.clone());
                    fillings.push(filling);
                }
            }
        }
        fillings
    }

    fn top_energy(&self, node: NodeId, state: usize, children: &[Option<Parse<usize>>]) -> f64 {
        let is_and = self.graph.kind(node) == Kind::And;
        let slots = children.iter().enumerate().map(|(slot, child)| match child {
            Some(child) => child.energy + self.link(node, slot, &state, &child.state),
            None if is_and => self.missing(node, slot).unwrap_or(f64::INFINITY),
            None => 0.0,
        });
        let states: Vec<_> = children.iter().map(|child| child.as_ref().map(|child| &child.state)).collect();
        let clique = if is_and && self.has_clique(node) { self.clique(node, &state, &states) } else { 0.0 };
        slots.sum::<f64>() + clique + self.data(node, &state)
    }
}

impl Model for Random {
    type State = usize;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn data(&self, node: NodeId, state: &usize) -> f64 {
        self.energy(&Term::Data(node, *state))
    }

    fn link(&self, node: NodeId, slot: usize, parent: &usize, child: &usize) -> f64 {
        self.energy(&Term::Link(node, slot, *parent, *child))
    }

    // This and `missing` answer for OR nodes too, where the engine must not use them.
    fn has_clique(&self, node: NodeId) -> bool {
        self.draw(("clique", node)).is_multiple_of(2)
    }

    fn clique(&self, node: NodeId, parent: &usize, children: &[Option<&usize>]) -> f64 {
        self.energy(&Term::Clique(node, *parent, children))
    }

    fn missing(&self, node: NodeId, slot: usize) -> Option<f64> {
        self.draw(("optional", node, slot)).is_multiple_of(3).then(|| self.energy(&Term::Missing(node, slot)))
    }
}

impl Listed for Random {
    fn states(&self, node: NodeId) -> Vec<usize> {
        (0..[1, 2, 2, 3, 3, 4][self.draw(("states", node)) % 6]).collect()
    }
}

impl Composable for Random {
    fn propose(&self, node: NodeId, _: &[&[Proposal<usize>]]) -> Vec<usize> {
        self.states(node).repeat(2)
    }

    fn lift(&self, node: NodeId, _: usize, _: &usize) -> Vec<usize> {
        self.states(node)
    }

    fn too_close(&self, _: NodeId, better: &usize, worse: &usize) -> bool {
        better.abs_diff(*worse) <= 1
    }

    fn nearby(&self, node: NodeId, _: &usize) -> Vec<usize> {
        self.states(node)
    }

    fn expected(&self, node: NodeId, slot: usize, _: &usize) -> Vec<usize> {
        self.states(self.graph.children(node)[slot])
    }
}
