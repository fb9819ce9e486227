//! What pruning saves, and what refinement wins back.

use std::cell::Cell;

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::{Composable, Compositional, Exact, Listed, Model, Placement, Proposal, Surround, suppress};

use crate::leaf_states;
use crate::typed::Figure;

const FIGURE: &str = "H..k..f..Kf";

#[test]
fn pruning_saves_data_terms_and_counts_them() {
    let gap = ".".repeat(200);
    let model = Figure::new(&format!("{gap}{FIGURE}{gap}"));
    let exact = Exact::new(&model).unwrap().best().unwrap().unwrap();
    let exact_calls = model.data_calls.take();
    let mut settings = Compositional::default();
    settings.beam = 3;
    settings.shortlist = 10;
    let found = settings.infer(&model).unwrap();
    assert_eq!(found.parses, [exact]);
    assert_eq!(found.scored(), model.data_calls.get());

    // Leaves must be scored everywhere. Above them, pruning saves more than nine terms in ten.
    let at_leaves = found.levels[0].scored;
    assert_eq!(at_leaves, 4 * 411);
    assert!((found.scored() - at_leaves) * 10 < exact_calls - at_leaves);
    assert_eq!(found.levels.iter().map(|level| level.nodes).collect::<Vec<_>>(), [4, 2, 1, 1]);
    for level in &found.levels {
        assert!(level.kept <= 3 * level.nodes && level.kept <= level.scored && level.scored <= level.proposed);
    }
}

#[test]
fn the_best_parses_are_different_objects() {
    let model = Figure::new(&format!("..{FIGURE}.........h..Kf....Kf.."));
    let mut settings = Compositional::default();
    settings.parses = 2;
    let found = settings.infer(&model).unwrap();
    assert_eq!(
        found.parses.iter().map(|parse| (parse.state, parse.energy)).collect::<Vec<_>>(),
        [(2, -10.0), (22, -9.0)]
    );
}

#[test]
fn refinement_finds_parts_that_pruning_lost() {
    // The stray head on the left outshines the figure's own, and a beam of one holds a single foot.
    let model = Figure::new("H....................h..k..f..Kf..");
    let mut settings = Compositional::default();
    settings.beam = 1;
    settings.refinements = 0;
    let mut rough = settings.infer(&model).unwrap().parses.remove(0);
    assert_eq!(rough.selected().count(), 1);
    settings.refinements = 4;
    assert_eq!(settings.refine(&model, &mut rough), Ok(-9.0));
    assert_eq!(leaf_states(&rough), [21, 24, 27, 30, 31]);
    assert_eq!(settings.infer(&model).unwrap().parses, [rough]);
}

/// One AND node over many uses of a leaf.
struct Wide {
    graph: Graph,
    has_clique: bool,
    links: Cell<usize>,
    cliques: Cell<Vec<usize>>,
}

const SLOTS: usize = 30;
const STATES: usize = 10;

impl Wide {
    fn new(has_clique: bool) -> Self {
        let mut builder = GraphBuilder::new();
        let leaf = builder.leaf("leaf");
        let root = builder.and("root", [leaf; SLOTS]);
        Self { graph: builder.build([root]).unwrap(), has_clique, links: Cell::new(0), cliques: Cell::default() }
    }
}

impl Model for Wide {
    type State = usize;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn data(&self, _: NodeId, _: &usize) -> f64 {
        0.0
    }

    fn link(&self, _: NodeId, _: usize, _: &usize, &child: &usize) -> f64 {
        self.links.set(self.links.get() + 1);
        child as f64
    }

    fn has_clique(&self, _: NodeId) -> bool {
        self.has_clique
    }

    /// Rewards one child that stands out, and records the star-shaped energy of each combination tried.
    fn clique(&self, _: NodeId, _: &usize, children: &[Option<&usize>]) -> f64 {
        let mut tried = self.cliques.take();
        tried.push(children.iter().flatten().copied().sum());
        self.cliques.set(tried);
        if children[7] == Some(&1) { -5.0 } else { 0.0 }
    }
}

impl Listed for Wide {
    fn states(&self, node: NodeId) -> Vec<usize> {
        if self.graph.children(node).is_empty() { (0..STATES).rev().collect() } else { vec![0] }
    }
}

impl Composable for Wide {
    fn propose(&self, node: NodeId, _: &[&[Proposal<usize>]]) -> Vec<usize> {
        self.states(node)
    }
}

#[test]
fn a_star_costs_a_sum_over_its_children() {
    let model = Wide::new(false);
    Exact::new(&model).unwrap();
    assert_eq!(model.links.take(), SLOTS * STATES);
    Compositional::unpruned().infer(&model).unwrap();
    assert_eq!(model.links.take(), SLOTS * STATES);
}

#[test]
fn a_clique_is_tried_on_the_best_combinations_once_each() {
    let model = Wide::new(true);
    assert_eq!(Compositional::default().infer(&model).unwrap().parses[0].energy, -4.0);
    assert_eq!(model.cliques.take(), [vec![0], vec![1; SLOTS], vec![2]].concat());
}

#[test]
fn a_clique_too_large_to_list_is_an_error() {
    let expected = aog_rcm::Error::TooManyCombinations { name: "root".into() };
    assert_eq!(Exact::new(&Wide::new(true)).unwrap_err(), expected);
    assert_eq!(Compositional::unpruned().infer(&Wide::new(true)).unwrap_err(), expected);
}

#[test]
fn suppression_is_greedy_stable_and_bounded() {
    let near = |a: &(i32, f64), b: &(i32, f64)| (a.0 - b.0).abs() <= 1;
    let places = |items: &[(i32, f64)], keep| -> Vec<_> {
        suppress(items.to_vec(), keep, |item| item.1, near).iter().map(|item| item.0).collect()
    };
    // What has been suppressed suppresses nothing itself.
    assert_eq!(places(&[(2, 3.0), (1, 2.0), (0, 1.0)], 9), [0, 2]);
    let plateau = [(0, 0.0), (1, -0.0), (2, 0.0), (3, -0.0), (4, 0.0)];
    assert_eq!(places(&plateau, 9), [0, 2, 4]);
    assert_eq!(places(&plateau, 2), [0, 2]);
    assert_eq!(places(&plateau, 0), []);
    assert_eq!(places(&[(0, f64::NAN), (3, f64::INFINITY), (6, f64::NEG_INFINITY), (9, 1.0)], 9), [9]);
}

#[test]
fn a_window_needs_position_angle_and_scale_to_be_close() {
    let centre = Placement { x: 0.0, y: 0.0, angle: 3.1, scale: 2.0 };
    let mut window = Surround::new(2.5, 0.2, 1.5);
    assert!(window.contains(centre, Placement { x: 3.0, y: 4.0, angle: -3.1, scale: 3.0 }));
    assert!(!window.contains(centre, Placement { x: 3.1, y: 4.0, ..centre }));
    assert!(!window.contains(centre, Placement { scale: 3.1, ..centre }));
    let reversed = Placement { angle: 0.0, ..centre };
    assert!(!window.contains(centre, reversed));
    window.period = std::f64::consts::PI;
    assert!(window.contains(centre, reversed));
}
