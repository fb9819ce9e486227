//! A quadtree over a 4×4 picture. A parent's state is its own kind of thing: a label for each of its halves.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::{Composable, Compositional, Exact, Gibbs, Listed, Model, Proposal};

use crate::leaf_states;

const LABELS: u8 = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Region {
    Pixel(u8),
    Halves { left: u8, right: u8 },
}

struct Quadtree {
    graph: Graph,
    /// In the order of the leaves: by quadrant, and within one by row.
    pixels: [u8; 16],
}

impl Quadtree {
    fn new(pixels: [[u8; 4]; 4]) -> Self {
        let mut builder = GraphBuilder::new();
        let leaves: Vec<_> = (0..16).map(|_| builder.leaf("pixel")).collect();
        let quadrants: Vec<_> = leaves.chunks(4).map(|four| builder.and("quadrant", four.to_vec())).collect();
        let root = builder.and("picture", quadrants);
        Self { graph: builder.build([root]).unwrap(), pixels: pixels.concat().try_into().unwrap() }
    }
}

impl Model for Quadtree {
    type State = Region;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn data(&self, node: NodeId, state: &Region) -> f64 {
        match *state {
            Region::Pixel(label) => f64::from(label != self.pixels[node.index()]),
            Region::Halves { left, right } => 0.25 * f64::from(left != right),
        }
    }

    fn link(&self, _: NodeId, slot: usize, parent: &Region, child: &Region) -> f64 {
        let Region::Halves { left, right } = *parent else { return f64::INFINITY };
        let wanted = [left, right][slot % 2];
        match *child {
            Region::Pixel(label) => 2.0 * f64::from(label != wanted),
            Region::Halves { left, right } => f64::from(left != wanted) + f64::from(right != wanted),
        }
    }
}

impl Listed for Quadtree {
    fn states(&self, node: NodeId) -> Vec<Region> {
        match self.graph.level(node) {
            0 => (0..LABELS).map(Region::Pixel).collect(),
            _ => {
                (0..LABELS * LABELS).map(|both| Region::Halves { left: both / LABELS, right: both % LABELS }).collect()
            }
        }
    }
}

impl Composable for Quadtree {
    /// A parent tries only the labels that lead in some child.
    fn propose(&self, node: NodeId, children: &[&[Proposal<Region>]]) -> Vec<Region> {
        let leads = |label| {
            children.iter().any(|row| match row[0].state {
                Region::Pixel(own) => own == label,
                Region::Halves { left, right } => left == label || right == label,
            })
        };
        let mut states = self.states(node);
        states.retain(|state| !matches!(*state, Region::Halves { left, right } if !leads(left) || !leads(right)));
        states
    }
}

const NOISY: [[u8; 4]; 4] = [[0, 0, 2, 0], [1, 1, 1, 1], [0, 0, 0, 0], [1, 0, 1, 1]];

#[test]
fn parents_with_their_own_states_clean_a_noisy_labelling() {
    let model = Quadtree::new(NOISY);
    let mut settings = Compositional::default();
    settings.beam = 3;
    let best = settings.infer(&model).unwrap().parses.remove(0);
    assert_eq!(best.state, Region::Halves { left: 0, right: 1 });
    assert_eq!(leaf_states(&best), [0, 1, 0, 1].map(|label| [Region::Pixel(label); 4]).concat());
    assert_eq!(Exact::new(&model).unwrap().best().unwrap(), Some(best));
}

#[test]
fn marginals_are_least_sure_of_the_noisy_pixels() {
    let model = Quadtree::new(NOISY);
    let marginals = Gibbs::new(&model).unwrap().marginals().unwrap();
    let certainty = |leaf: NodeId| marginals.states(leaf).iter().copied().fold(0.0, f64::max);
    let mut leaves: Vec<_> = model.graph.nodes().take(16).collect();
    leaves.sort_by(|&a, &b| certainty(a).total_cmp(&certainty(b)));
    let mut least_sure = [leaves[0].index(), leaves[1].index()];
    least_sure.sort();
    assert_eq!(least_sure, [2, 13]);
}
