//! A jointed figure on a line. Its two legs share one node, and a leg has two types that share a foot.

use std::cell::Cell;

use aog_graph::{Graph, GraphBuilder, Kind, NodeId};
use aog_rcm::{Composable, Compositional, Exact, Listed, Model, Proposal};

use crate::leaf_states;

/// How far a child may stray from its place.
const SLACK: i32 = 1;
const MISSING: f64 = 3.0;

/// `H` is a head, `k` a straight knee, `K` a bent one and `f` a foot. A state is a place in the text.
pub(crate) struct Figure {
    graph: Graph,
    text: Vec<u8>,
    pub(crate) data_calls: Cell<usize>,
}

impl Figure {
    pub(crate) fn new(text: &str) -> Self {
        let mut builder = GraphBuilder::new();
        let [head, knee, bent_knee, foot] = ["H", "k", "K", "f"].map(|name| builder.leaf(name));
        let types = [builder.and("straight", [knee, foot]), builder.and("bent", [bent_knee, foot])];
        let leg = builder.or("leg", types);
        let figure = builder.and("figure", [head, leg, leg]);
        Self { graph: builder.build([figure]).unwrap(), text: text.into(), data_calls: Cell::new(0) }
    }

    fn offset(&self, node: NodeId, slot: usize) -> i32 {
        match self.graph.name(node) {
            "figure" => [0, 3, 9][slot],
            "straight" => [0, 3][slot],
            "bent" => [0, 1][slot],
            _ => 0,
        }
    }

    fn around(&self, place: i32) -> Vec<i32> {
        (place - SLACK..=place + SLACK).filter(|place| (0..self.text.len() as i32).contains(place)).collect()
    }
}

impl Model for Figure {
    type State = i32;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn data(&self, node: NodeId, &place: &i32) -> f64 {
        self.data_calls.set(self.data_calls.get() + 1);
        match (self.graph.name(node).as_bytes(), self.text[place as usize]) {
            (&[wanted], seen) if wanted == seen => -2.0,
            // A faint head.
            (b"H", b'h') => -1.0,
            ([_], _) => 4.0,
            _ => 0.0,
        }
    }

    fn link(&self, node: NodeId, slot: usize, parent: &i32, child: &i32) -> f64 {
        let slack = if self.graph.kind(node) == Kind::Or { 0 } else { SLACK };
        let stretch = (child - parent - self.offset(node, slot)).abs();
        if stretch <= slack { f64::from(stretch) } else { f64::INFINITY }
    }

    fn missing(&self, node: NodeId, _: usize) -> Option<f64> {
        (self.graph.name(node) == "figure").then_some(MISSING)
    }
}

impl Listed for Figure {
    fn states(&self, _: NodeId) -> Vec<i32> {
        (0..self.text.len() as i32).collect()
    }
}

impl Composable for Figure {
    fn propose(&self, node: NodeId, children: &[&[Proposal<i32>]]) -> Vec<i32> {
        if children.is_empty() {
            return self.states(node);
        }
        let votes = |slot: usize| {
            children[slot].iter().flat_map(move |child| self.around(child.state - self.offset(node, slot)))
        };
        (0..children.len()).flat_map(votes).collect()
    }

    fn too_close(&self, _: NodeId, better: &i32, worse: &i32) -> bool {
        (better - worse).abs() <= 2
    }

    fn nearby(&self, _: NodeId, &place: &i32) -> Vec<i32> {
        self.around(place)
    }

    fn expected(&self, node: NodeId, slot: usize, parent: &i32) -> Vec<i32> {
        self.around(parent + self.offset(node, slot))
    }
}

#[test]
fn each_use_of_a_shared_node_has_its_own_type_and_state() {
    let model = Figure::new("f.K..H..k..f..Kf...k");
    let best = Compositional::default().infer(&model).unwrap().parses.remove(0);
    assert_eq!(leaf_states(&best), [5, 8, 11, 14, 15]);
    let types: Vec<_> = best.selected().skip(1).map(|(_, leg)| leg.selected().next().unwrap().0).collect();
    assert_eq!(types, [0, 1]);
    assert_eq!(Exact::new(&model).unwrap().best().unwrap(), Some(best));
}

#[test]
fn a_hidden_part_is_missing_at_its_price() {
    let model = Figure::new("..H..k..f...........");
    let best = Compositional::default().infer(&model).unwrap().parses.remove(0);
    assert!(best.children[2].is_none());
    assert_eq!(best.energy, -6.0 + MISSING);
}
