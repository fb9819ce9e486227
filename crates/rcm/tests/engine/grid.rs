//! Distance transforms against dynamic programming over listed states, which is itself tested against enumeration.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::Error;
use aog_rcm::grid::{self, Cell, Grid, OnGrid, Spring, Window};
use aog_rcm::loss::{Augmented, Loss, Target};
use aog_rcm::{Exact, rescore};
use approx::assert_abs_diff_eq;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[derive(Clone)]
struct RandomGrid {
    graph: Graph,
    windows: Vec<Window>,
    data: Vec<Vec<f32>>,
    /// For each node and slot: the spring, the bias, and the price of a missing child.
    links: Vec<Vec<(Spring, f32, Option<f32>)>>,
    clique_weight: f32,
}

impl RandomGrid {
    fn new(seed: u64, clique_weight: f32) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut builder = GraphBuilder::new();
        let mut nodes = vec![builder.leaf("a"), builder.leaf("b")];
        for name in ["c", "d", "e", "f"] {
            let last = nodes[nodes.len() - 1];
            let other = nodes[random.random_range(0..nodes.len() - 1)];
            nodes.push(if random.random_bool(0.6) {
                builder.and(name, [last, other])
            } else {
                builder.or(name, [last, other])
            });
        }
        let graph = builder.build(nodes.pop()).unwrap();
        let mut window = |_| {
            Window::new(
                random.random_range(-1..2),
                random.random_range(-1..2),
                random.random_range(1..11),
                random.random_range(1..4),
            )
        };
        let windows: Vec<Window> = graph.nodes().map(&mut window).collect();
        let data =
            windows.iter().map(|window| window.cells().map(|_| random.random_range(-3.0..3.0)).collect()).collect();
        let mut link = |_| {
            let spring =
                Spring::new([(); 2].map(|()| random.random_range(-2.0..2.0)), [(); 2].map(|()| random.random()));
            let spring =
                if random.random() { spring.within([(); 2].map(|()| random.random_range(0..4))) } else { spring };
            (spring, random.random(), random.random_bool(0.3).then(|| random.random_range(-3.0..1.0)))
        };
        let links = graph.nodes().map(|node| graph.children(node).iter().map(&mut link).collect()).collect();
        Self { graph, windows, data, links, clique_weight }
    }

    fn root(&self) -> NodeId {
        self.graph.roots()[0]
    }
}

impl Grid for RandomGrid {
    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn window(&self, node: NodeId) -> Window {
        self.windows[node.index()]
    }

    fn add_data(&self, node: NodeId, window: Window, energies: &mut [f32]) {
        for (cell, energy) in window.cells().zip(energies) {
            *energy += self.data[node.index()][self.window(node).index(cell).unwrap()];
        }
    }

    fn spring(&self, node: NodeId, slot: usize) -> Spring {
        self.links[node.index()][slot].0
    }

    fn bias(&self, node: NodeId, slot: usize) -> f32 {
        self.links[node.index()][slot].1
    }

    fn missing(&self, node: NodeId, slot: usize) -> Option<f32> {
        self.links[node.index()][slot].2
    }

    fn has_clique(&self, _: NodeId) -> bool {
        self.clique_weight > 0.0
    }

    fn clique(&self, _: NodeId, _: Cell, children: &[Option<Cell>]) -> f32 {
        children[0].zip(children[1]).map_or(0.0, |(a, b)| self.clique_weight * (a.x - b.x).abs() as f32)
    }
}

#[test]
fn transforms_find_the_exact_optimum_at_every_cell() {
    let mut parsed = 0;
    for model in (0..300).map(|seed| OnGrid(RandomGrid::new(seed, 0.0))) {
        let solution = grid::solve(&model.0).unwrap();
        let exact = Exact::new(&model).unwrap();
        let root = model.0.root();
        for cell in model.0.window(root).cells() {
            let wanted = exact.proposals(root).iter().find(|proposal| proposal.state == cell);
            let wanted = wanted.map(|proposal| proposal.energy).filter(|energy| energy.is_finite());
            let parse = solution.parse(root, cell);
            assert_eq!(parse.is_some(), wanted.is_some());
            if let Some((mut parse, wanted)) = parse.zip(wanted) {
                assert_abs_diff_eq!(f64::from(solution.energy(root, cell)), wanted, epsilon = 1e-3);
                assert_abs_diff_eq!(parse.energy, wanted, epsilon = 1e-3);
                assert_abs_diff_eq!(rescore(&model, &mut parse).unwrap(), wanted, epsilon = 1e-3);
                parsed += 1;
            }
        }
    }
    assert!(parsed > 1000);
}

#[test]
fn cliques_are_counted_and_move_children_towards_the_optimum() {
    let mut gap_before = 0.0;
    let mut gap_after = 0.0;
    for seed in 0..100 {
        let star = RandomGrid::new(seed, 0.0);
        let model = OnGrid(RandomGrid::new(seed, 0.5));
        let Some(mut blind) = grid::solve(&star).unwrap().best(star.root()) else { continue };
        let mut aware = grid::solve(&model.0).unwrap().best(star.root()).unwrap();
        let reported = aware.energy;
        let least = Exact::new(&model).unwrap().best().unwrap().unwrap().energy;
        assert_abs_diff_eq!(rescore(&model, &mut aware).unwrap(), reported, epsilon = 1e-3);
        assert!(reported >= least - 1e-3);
        gap_before += rescore(&model, &mut blind).unwrap() - least;
        gap_after += reported - least;
    }
    assert!(gap_after < 0.7 * gap_before, "{gap_after} against {gap_before}");
}

#[test]
fn a_plateau_has_one_minimum() {
    let mut model = RandomGrid::new(0, 0.0);
    let leaf = model.graph.nodes().next().unwrap();
    model.windows[0] = Window::new(0, 0, 4, 2);
    model.data[0] = vec![1.0, 1.0, 5.0, f32::NAN, 1.0, 1.0, 5.0, 0.0];
    assert_eq!(grid::solve(&model).unwrap().minima(leaf), [(Cell::new(3, 1), 0.0), (Cell::new(0, 0), 1.0)]);
}

#[test]
fn data_that_is_not_finite_forbids_its_cell() {
    let mut model = RandomGrid::new(0, 0.0);
    let leaf = model.graph.nodes().next().unwrap();
    let window = Window::new(0, 0, 45, 1);
    let data = [f32::NAN, -2.5, f32::NEG_INFINITY, f32::MIN, f32::INFINITY];
    model.windows[0] = window;
    model.data[0] = data.repeat(9);
    let solution = grid::solve(&model).unwrap();
    let energies: Vec<f32> = window.cells().map(|cell| solution.energy(leaf, cell)).collect();
    assert_eq!(energies, [f32::INFINITY, -2.5, f32::INFINITY, f32::MIN, f32::INFINITY].repeat(9));
}

#[test]
fn bad_springs_and_vast_windows_are_errors() {
    let mut model = RandomGrid::new(1, 0.0);
    model.links.iter_mut().flatten().for_each(|link| link.0.stiffness[0] = f32::NAN);
    assert!(matches!(grid::solve(&model), Err(Error::InvalidSpring { .. })));
    model.windows[0] = Window::new(0, 0, usize::MAX, usize::MAX);
    assert!(matches!(grid::solve(&model), Err(Error::TooManyCells)));
}

#[test]
fn an_augmented_grid_is_the_augmented_model() {
    for model in (0..100).map(|seed| OnGrid(RandomGrid::new(seed, 0.0))) {
        let targets = [Target::At([2.3, 0.5]), Target::At([5.0, 1.0]), Target::WrongBranch, Target::Unlabelled];
        let loss = Loss::new(&model.0.graph, 2.0, |node| targets[node.index() % 4]).unwrap();
        let found = grid::solve(&Augmented::new(&model.0, &loss)).unwrap().best(model.0.root());
        let wanted = Exact::new(&Augmented::new(&model, &loss)).unwrap().best().unwrap();
        assert_eq!(found.is_some(), wanted.is_some());
        if let Some((mut found, wanted)) = found.zip(wanted) {
            assert_abs_diff_eq!(found.energy, wanted.energy, epsilon = 1e-3);
            assert_abs_diff_eq!(rescore(&model, &mut found).unwrap() - loss.of(&found), wanted.energy, epsilon = 1e-3);
        }
    }
}
