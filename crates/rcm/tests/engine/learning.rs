//! The bridge to the learners.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::learning::{Bridge, Features, Linear, Prediction, Training, add_features};
use aog_rcm::{Composable, Compositional, Error, Model, Parse, Proposal};
use aog_structured::{Perceptron, Problem, Stop};
use approx::assert_abs_diff_eq;

use crate::random::{DIMENSION, Random, Term, models};
use crate::{leaf_states, parse};

impl Random {
    fn add(&self, term: &Term, features: &mut Features) {
        let (index, value) = self.feature(term);
        features.add(index, value);
    }
}

impl Linear for Random {
    fn data_features(&self, node: NodeId, state: &usize, features: &mut Features) {
        self.add(&Term::Data(node, *state), features);
    }

    fn link_features(&self, node: NodeId, slot: usize, parent: &usize, child: &usize, features: &mut Features) {
        self.add(&Term::Link(node, slot, *parent, *child), features);
    }

    fn clique_features(&self, node: NodeId, parent: &usize, children: &[Option<&usize>], features: &mut Features) {
        self.add(&Term::Clique(node, *parent, children), features);
    }

    fn missing_features(&self, node: NodeId, slot: usize, features: &mut Features) {
        self.add(&Term::Missing(node, slot), features);
    }
}

#[test]
fn energy_is_weights_times_features() {
    for model in models(200) {
        for parse in model.parses() {
            let mut features = Features::new(DIMENSION);
            add_features(&model, &parse, &mut features).unwrap();
            assert_abs_diff_eq!(features.dot(&model.weights), parse.energy, epsilon = 1e-9);
        }
    }
}

/// A parent that copies its leaf's state. State 0 is true and has no features. State 1 has the feature 1 at the leaf,
/// and the features (−2, 1) at the parent.
///
/// With a beam of one, a negative first weight drops the truth at the leaf. The whole parse is then worse than the
/// truth, and a step on it makes that weight more negative still.
struct Trap {
    graph: Graph,
    beam: usize,
    report: fn(aog_rcm::Composition<usize>) -> Prediction<usize>,
    /// Whether the parent forbids the wrong state, so that losing the truth leaves no parse.
    is_strict: bool,
}

struct Weighted<'a>(&'a Trap, &'a [f64]);

impl Trap {
    fn new(beam: usize) -> Self {
        let mut builder = GraphBuilder::new();
        let leaf = builder.leaf("leaf");
        let root = builder.and("root", [leaf]);
        Self { graph: builder.build([root]).unwrap(), beam, report: Prediction::from, is_strict: false }
    }

    fn search(&self, weights: &[f64]) -> aog_rcm::Composition<usize> {
        let mut settings = Compositional::default();
        settings.beam = self.beam;
        settings.infer(&Weighted(self, weights)).unwrap()
    }

    fn assert_learned(&self) {
        let mut perceptron = Perceptron::default();
        perceptron.epochs = 100;
        perceptron.start = Some(START.into());
        let fit = perceptron.fit(&Bridge::new(self)).unwrap();
        assert_eq!(fit.report.stop, Stop::Converged);
        assert_eq!(leaf_states(&self.search(&fit.weights).parses[0]), [0]);
    }
}

const START: [f64; 2] = [-1.0, 0.0];

impl Model for Weighted<'_> {
    type State = usize;

    fn graph(&self) -> &Graph {
        &self.0.graph
    }

    fn data(&self, node: NodeId, state: &usize) -> f64 {
        let mut features = Features::new(2);
        self.data_features(node, state, &mut features);
        features.dot(self.1)
    }

    fn link(&self, _: NodeId, _: usize, parent: &usize, child: &usize) -> f64 {
        if parent == child && !(self.0.is_strict && *parent == 1) { 0.0 } else { f64::INFINITY }
    }
}

impl Composable for Weighted<'_> {
    /// The wrong state comes first, so that it wins ties.
    fn propose(&self, _: NodeId, _: &[&[Proposal<usize>]]) -> Vec<usize> {
        vec![1, 0]
    }
}

impl Linear for Weighted<'_> {
    fn data_features(&self, node: NodeId, &state: &usize, features: &mut Features) {
        features.add_all(0, [[1.0, 0.0], [-2.0, 1.0]][node.index()].map(|value| value * state as f64));
    }

    fn link_features(&self, _: NodeId, _: usize, _: &usize, _: &usize, _: &mut Features) {}
}

impl Training for Trap {
    type State = usize;
    type Model<'a> = Weighted<'a>;
    type Error = Error;

    fn dimension(&self) -> usize {
        2
    }

    fn examples(&self) -> usize {
        1
    }

    fn model<'a>(&'a self, weights: &'a [f64], _: usize) -> Result<Weighted<'a>, Error> {
        Ok(Weighted(self, weights))
    }

    fn truth(&self, _: &Weighted<'_>, _: usize) -> Result<Parse<usize>, Error> {
        let root = self.graph.roots()[0];
        Ok(parse(root, 0, [parse(self.graph.children(root)[0], 0, [])]))
    }

    fn predict(&self, model: &Weighted<'_>, _: usize) -> Result<Prediction<usize>, Error> {
        Ok((self.report)(self.search(model.1)))
    }
}

fn only_the_parse(composition: aog_rcm::Composition<usize>) -> Prediction<usize> {
    composition.parses.into_iter().next().into()
}

#[test]
fn stepping_on_whole_pruned_parses_diverges() {
    let trap = Trap::new(1);
    let mut weights = START;
    for _ in 0..100 {
        // The truth has no features, so the step is the rival's.
        let mut step = Features::new(2);
        add_features(&Weighted(&trap, &weights), &trap.search(&weights).parses[0], &mut step).unwrap();
        weights = [0, 1].map(|index| weights[index] + step.as_slice()[index]);
    }
    assert_eq!(weights, [-101.0, 100.0]);
}

#[test]
fn the_bridge_converges_where_whole_parses_diverge() {
    Trap::new(1).assert_learned();
    Trap { report: only_the_parse, ..Trap::new(1) }.assert_learned();
}

#[test]
fn the_bridge_compares_whole_parses_unless_the_search_failed() {
    let compare = |trap: Trap, weights: [f64; 2]| {
        let mut truth = Features::new(2);
        let mut rival = Features::new(2);
        let loss = Bridge::new(&trap).compare(&weights, 0, &mut truth, &mut rival).unwrap();
        (loss, rival.as_slice().to_vec())
    };
    assert_eq!(compare(Trap::new(2), START), (0.0, vec![0.0, 0.0]));
    assert_eq!(compare(Trap::new(2), [1.0, 0.0]), (2.0, vec![-1.0, 1.0]));
    assert_eq!(compare(Trap::new(1), [-1.0, -5.0]), (2.0, vec![-1.0, 1.0]));
    assert_eq!(compare(Trap::new(1), START), (1.0, vec![1.0, 0.0]));
}

#[test]
fn proposals_teach_even_when_no_parse_survives() {
    let strict = || Trap { is_strict: true, ..Trap::new(1) };
    assert_eq!(strict().search(&START).parses, []);
    strict().assert_learned();
    let fit = Perceptron::default().fit(&Bridge::new(&Trap { report: only_the_parse, ..strict() })).unwrap();
    assert_eq!(fit.report.stop, Stop::Stalled);
}
