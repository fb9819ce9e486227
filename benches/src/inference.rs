//! The three ways of inference in `aog-rcm`, on one model: a tree of springs over random data terms.

use aog::graph::{Graph, GraphBuilder, NodeId};
use aog::rcm::grid::{self, Cell, Grid, OnGrid, Spring, Window};
use aog::rcm::{Composable, Compositional, Exact, Model, Proposal, Tether};
use rand::RngExt;

use crate::case::{Case, random, work};

pub(crate) const CASES: &[Case] = &[
    ("grid", || {
        let tree = Tree::new(128);
        work(move || grid::solve(&tree).unwrap().best(tree.graph.roots()[0]).unwrap())
    }),
    ("exact", || {
        let model = OnGrid(Tree::new(12));
        work(move || Exact::new(&model).unwrap().best().unwrap().unwrap())
    }),
    ("compositional", || {
        let model = Voting(OnGrid(Tree::new(32)));
        work(move || Compositional::default().infer(&model).unwrap())
    }),
];

/// Where each of a node's children rests.
const OFFSETS: [[i32; 2]; 3] = [[-2, 1], [0, -2], [2, 1]];

/// Three levels above 27 leaves, on a square grid.
struct Tree {
    graph: Graph,
    window: Window,
    /// For each node, its energy at each cell.
    data: Vec<Vec<f32>>,
}

impl Tree {
    fn new(side: usize) -> Self {
        let mut builder = GraphBuilder::new();
        let mut random = random();
        let mut level: Vec<_> = (0..27).map(|_| builder.leaf("leaf")).collect();
        while level.len() > 1 {
            level = level.chunks(OFFSETS.len()).map(|children| builder.and("part", children.to_vec())).collect();
        }
        let graph = builder.build(level).unwrap();
        let data = graph.nodes().map(|_| (0..side * side).map(|_| random.random_range(0.0..4.0)).collect()).collect();
        Self { graph, window: Window::new(0, 0, side, side), data }
    }
}

impl Grid for Tree {
    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn window(&self, _: NodeId) -> Window {
        self.window
    }

    fn add_data(&self, node: NodeId, window: Window, energies: &mut [f32]) {
        let data = &self.data[node.index()];
        if window == self.window {
            energies.iter_mut().zip(data).for_each(|(energy, data)| *energy += data);
        } else {
            window.cells().zip(energies).for_each(|(cell, energy)| *energy += data[self.window.index(cell).unwrap()]);
        }
    }

    fn spring(&self, _: NodeId, slot: usize) -> Spring {
        Spring::new(OFFSETS[slot].map(|offset| offset as f32), [0.3, 0.3])
    }
}

/// The tree, with each child voting for where its parent is.
struct Voting(OnGrid<Tree>);

impl Model for Voting {
    type State = Cell;

    fn graph(&self) -> &Graph {
        self.0.graph()
    }

    fn data(&self, node: NodeId, cell: &Cell) -> f64 {
        self.0.data(node, cell)
    }

    fn link(&self, node: NodeId, slot: usize, parent: &Cell, child: &Cell) -> f64 {
        self.0.link(node, slot, parent, child)
    }
}

impl Composable for Voting {
    fn propose(&self, _: NodeId, children: &[&[Proposal<Cell>]]) -> Vec<Cell> {
        if children.is_empty() {
            return self.0.0.window.cells().collect();
        }
        let slots = children.iter().zip(OFFSETS);
        slots
            .flat_map(|(row, [x, y])| row.iter().map(move |child| Cell::new(child.state.x - x, child.state.y - y)))
            .collect()
    }

    fn position(&self, cell: &Cell) -> [f32; 2] {
        [cell.x as f32, cell.y as f32]
    }

    fn tether(&self, node: NodeId, slot: usize, parent: &Cell) -> Option<Tether> {
        let Spring { offset, stiffness, .. } = self.0.0.spring(node, slot);
        Some(Tether { rest: [parent.x as f32 + offset[0], parent.y as f32 + offset[1]], stiffness })
    }

    fn surround(&self, _: NodeId) -> f32 {
        1.5
    }

    fn too_close(&self, _: NodeId, better: &Cell, worse: &Cell) -> bool {
        better.x.abs_diff(worse.x).max(better.y.abs_diff(worse.y)) <= 1
    }
}
