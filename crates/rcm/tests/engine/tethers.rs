//! Positions, tethers and surrounds save work, against the same model without them.

use std::cell::Cell;

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::{Composable, Compositional, Model, Proposal, Tether};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SIDE: i32 = 16;
const STIFFNESS: f32 = 0.3;

/// Two levels of springs over random data.
struct Springs {
    graph: Graph,
    data: Vec<f64>,
    missing: Option<f64>,
    /// The share of its stiffness that a tether promises, if the model gives its positions.
    tightness: Option<f32>,
    links: Cell<usize>,
}

impl Springs {
    fn new(seed: u64, tightness: Option<f32>) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut builder = GraphBuilder::new();
        let [a, b, c] = ["a", "b", "c"].map(|name| builder.leaf(name));
        let pairs = [builder.and("ab", [a, b]), builder.and("bc", [b, c])];
        let root = builder.and("root", pairs);
        let data = (0..3 * SIDE * SIDE).map(|_| random.random_range(-4.0..0.0)).collect();
        let missing = random.random_bool(0.5).then_some(-1.0);
        Self { graph: builder.build([root]).unwrap(), data, missing, tightness, links: Cell::new(0) }
    }
}

/// No two parses tie, so rounding decides nothing.
fn rest(slot: usize, [x, y]: [i32; 2]) -> [f32; 2] {
    [x as f32 + [-1.317, 2.143][slot], y as f32 + [0.709, -1.651][slot]]
}

impl Model for Springs {
    type State = [i32; 2];

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn data(&self, node: NodeId, &[x, y]: &[i32; 2]) -> f64 {
        self.data.get(((node.index() as i32 * SIDE + y) * SIDE + x) as usize).copied().unwrap_or(0.0)
    }

    fn link(&self, _: NodeId, slot: usize, parent: &[i32; 2], child: &[i32; 2]) -> f64 {
        self.links.set(self.links.get() + 1);
        let [x, y] = rest(slot, *parent);
        (STIFFNESS * ((child[0] as f32 - x).powi(2) + (child[1] as f32 - y).powi(2))).into()
    }

    fn missing(&self, _: NodeId, _: usize) -> Option<f64> {
        self.missing
    }
}

impl Composable for Springs {
    fn propose(&self, _: NodeId, _: &[&[Proposal<[i32; 2]>]]) -> Vec<[i32; 2]> {
        (0..2 * SIDE * SIDE).map(|at| [at % SIDE, at / SIDE % SIDE]).collect()
    }

    fn position(&self, state: &[i32; 2]) -> [f32; 2] {
        self.tightness.map_or([0.0; 2], |_| state.map(|at| at as f32))
    }

    fn tether(&self, _: NodeId, slot: usize, parent: &[i32; 2]) -> Option<Tether> {
        Some(Tether { rest: rest(slot, *parent), stiffness: [STIFFNESS * self.tightness?; 2] })
    }

    fn surround(&self, _: NodeId) -> f32 {
        self.tightness.map_or(f32::INFINITY, |_| 1.0)
    }

    fn too_close(&self, _: NodeId, better: &[i32; 2], worse: &[i32; 2]) -> bool {
        better[0].abs_diff(worse[0]) + better[1].abs_diff(worse[1]) <= 1
    }
}

#[test]
fn tight_or_loose_tethers_give_the_same_parses_from_fewer_links() {
    let mut settings = Compositional::default();
    (settings.beam, settings.parses) = (43, 43);
    for seed in 0..8 {
        let plain = Springs::new(seed, None);
        let expected = settings.infer(&plain).unwrap().parses;
        assert!(expected.len() > 20);
        for tightness in [1.0, 0.5] {
            let tethered = Springs::new(seed, Some(tightness));
            assert!(settings.infer(&tethered).unwrap().parses == expected, "seed {seed}");
            assert!(tethered.links.get() * 8 < plain.links.get());
        }
    }
}
