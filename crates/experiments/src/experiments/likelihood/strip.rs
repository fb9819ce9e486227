//! A model so small that its true weights can be planted: a head, and a short or a long tail, on a strip of cells.

use anyhow::Result;
use aog::graph::{Graph, GraphBuilder, Kind, NodeId};
use aog::rcm::learning::{Features, LikelihoodTraining, Linear, Prediction, Training, add_expected_features};
use aog::rcm::{Exact, Gibbs, Listed, Model, Parse};
use rand_chacha::ChaCha8Rng;

use crate::gaussian::normal;

const CELLS: usize = 8;
/// The head, the short tail and the long tail, which are the first nodes.
const LEAVES: usize = 3;
/// By leaf, the cells from the body at which it rests.
const RESTS: [f64; LEAVES] = [-1.0, 1.0, 3.0];
/// For each leaf the weight of its response, then for each its stiffness, and last the price of a long tail.
pub(super) const PLANTED: [f64; 2 * LEAVES + 1] = [-2.0, -1.0, -1.5, 1.0, 0.6, 0.3, 0.5];

type Responses = [[f64; CELLS]; LEAVES];

/// Random responses, each with a parse that is drawn from its posterior under the planted weights.
pub(super) struct Strips {
    graph: Graph,
    examples: Vec<(Responses, Parse<usize>)>,
}

impl Strips {
    pub(super) fn new(count: usize, random: &mut ChaCha8Rng) -> Result<Self> {
        let mut builder = GraphBuilder::new();
        let [head, short, long] = ["head", "short", "long"].map(|name| builder.leaf(name));
        let tail = builder.or("tail", [short, long]);
        let body = builder.and("body", [head, tail]);
        let graph = builder.build([body])?;
        let mut examples = Vec::new();
        for _ in 0..count {
            let responses = [(); LEAVES].map(|()| [(); CELLS].map(|()| normal(random)));
            let truth =
                Gibbs::new(&Strip { graph: &graph, responses: &responses, weights: &PLANTED })?.sample(random)?;
            examples.push((responses, truth));
        }
        Ok(Self { graph, examples })
    }
}

pub(super) struct Strip<'a> {
    graph: &'a Graph,
    responses: &'a Responses,
    weights: &'a [f64],
}

/// A weight's index, and the value that it multiplies.
type Term = (usize, f64);

impl Strip<'_> {
    fn response(&self, node: NodeId, cell: usize) -> Option<Term> {
        Some((node.index(), self.responses.get(node.index())?[cell]))
    }

    /// `None` on the link to the OR, which has the body's place.
    fn spring(&self, node: NodeId, slot: usize, parent: usize, child: usize) -> Option<[Term; 2]> {
        let leaf = self.graph.children(node)[slot].index();
        let stretch = child as f64 - parent as f64 - RESTS.get(leaf)?;
        let is_long = self.graph.kind(node) == Kind::Or && slot == 1;
        Some([(LEAVES + leaf, stretch * stretch), (2 * LEAVES, is_long.into())])
    }

    fn energy(&self, terms: impl IntoIterator<Item = Term>) -> f64 {
        terms.into_iter().map(|(index, value)| self.weights[index] * value).sum()
    }
}

impl Model for Strip<'_> {
    type State = usize;

    fn graph(&self) -> &Graph {
        self.graph
    }

    fn data(&self, node: NodeId, &cell: &usize) -> f64 {
        self.energy(self.response(node, cell))
    }

    fn link(&self, node: NodeId, slot: usize, &parent: &usize, &child: &usize) -> f64 {
        match self.spring(node, slot, parent, child) {
            Some(terms) => self.energy(terms),
            None if parent == child => 0.0,
            None => f64::INFINITY,
        }
    }
}

impl Listed for Strip<'_> {
    fn states(&self, _: NodeId) -> Vec<usize> {
        (0..CELLS).collect()
    }
}

impl Linear for Strip<'_> {
    fn data_features(&self, node: NodeId, &cell: &usize, features: &mut Features) {
        self.response(node, cell).into_iter().for_each(|(index, value)| features.add(index, value));
    }

    fn link_features(&self, node: NodeId, slot: usize, &parent: &usize, &child: &usize, features: &mut Features) {
        self.spring(node, slot, parent, child)
            .into_iter()
            .flatten()
            .for_each(|(index, value)| features.add(index, value));
    }
}

impl Training for Strips {
    type State = usize;
    type Model<'a> = Strip<'a>;
    type Error = aog::rcm::Error;

    fn dimension(&self) -> usize {
        PLANTED.len()
    }

    fn examples(&self) -> usize {
        self.examples.len()
    }

    fn model<'a>(&'a self, weights: &'a [f64], example: usize) -> Result<Strip<'a>, Self::Error> {
        Ok(Strip { graph: &self.graph, responses: &self.examples[example].0, weights })
    }

    fn truth(&self, _: &Strip, example: usize) -> Result<Parse<usize>, Self::Error> {
        Ok(self.examples[example].1.clone())
    }

    fn predict(&self, model: &Strip, _: usize) -> Result<Prediction<usize>, Self::Error> {
        Ok(Exact::new(model)?.best()?.into())
    }
}

impl LikelihoodTraining for Strips {
    fn expect(&self, model: &Strip, _: usize, features: &mut Features) -> Result<f64, Self::Error> {
        add_expected_features(model, features)
    }
}
