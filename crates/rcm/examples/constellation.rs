//! Finds a constellation among stray stars, though one of its own is hidden.
//!
//! `cargo run -p aog-rcm --example constellation`

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use aog_rcm::graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::rand::rngs::Xoshiro256PlusPlus;
use aog_rcm::rand::{RngExt, SeedableRng};
use aog_rcm::{Composable, Compositional, Model, Placement, Proposal, Surround};

type Point = [f64; 2];

/// Each group's offset from the constellation's centre, and its stars' offsets from the group's.
const GROUPS: [(&str, Point, &[Point]); 2] = [
    ("handle", [-30.0, 5.0], &[[-18.0, -6.0], [0.0, 2.0], [14.0, 0.0]]),
    ("bowl", [20.0, -5.0], &[[-14.0, 8.0], [-9.0, -7.0], [12.0, -8.0], [15.0, 10.0]]),
];

/// How far a part usually lies from its place.
const SPREAD: f64 = 0.7;

/// The price of a hidden star: that of one three spreads out of place.
const HIDDEN: f64 = 4.5;

struct Sky {
    graph: Graph,
    /// For each node, the offset of each of its children.
    offsets: Vec<Vec<Point>>,
    stars: Vec<Point>,
}

impl Model for Sky {
    type State = Point;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Stars all look alike, so only their arrangement counts.
    fn data(&self, _: NodeId, _: &Point) -> f64 {
        0.0
    }

    fn link(&self, node: NodeId, slot: usize, parent: &Point, child: &Point) -> f64 {
        let offset = self.offsets[node.index()][slot];
        (0..2).map(|axis| ((child[axis] - parent[axis] - offset[axis]) / SPREAD).powi(2) / 2.0).sum()
    }

    fn missing(&self, node: NodeId, _: usize) -> Option<f64> {
        (self.graph.level(node) == 1).then_some(HIDDEN)
    }
}

impl Composable for Sky {
    /// Any star may fill a leaf, and each child votes for where its parent is.
    fn propose(&self, node: NodeId, children: &[&[Proposal<Point>]]) -> Vec<Point> {
        if children.is_empty() {
            return self.stars.clone();
        }
        let slots = children.iter().zip(&self.offsets[node.index()]);
        slots.flat_map(|(row, [x, y])| row.iter().map(move |child| [child.state[0] - x, child.state[1] - y])).collect()
    }

    fn too_close(&self, _: NodeId, better: &Point, worse: &Point) -> bool {
        let place = |&[x, y]: &Point| Placement { x, y, angle: 0.0, scale: 1.0 };
        Surround::new(2.0 * SPREAD, 0.0, 1.0).contains(place(better), place(worse))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let centre = [120.0, 80.0];
    let mut builder = GraphBuilder::new();
    let star = builder.leaf("star");
    let mut groups = Vec::new();
    let mut offsets = vec![Vec::new()];
    let mut stars = Vec::new();
    for (name, group, members) in GROUPS {
        groups.push(builder.and(name, vec![star; members.len()]));
        offsets.push(members.to_vec());
        for member in members {
            stars.push([0, 1].map(|axis| centre[axis] + group[axis] + member[axis] + rng.random_range(-0.5..0.5)));
        }
    }
    let plough = builder.and("plough", groups);
    offsets.push(GROUPS.iter().map(|group| group.1).collect());
    stars.pop();
    stars.extend((0..90).map(|_| [rng.random_range(0.0..200.0), rng.random_range(0.0..200.0)]));
    let sky = Sky { graph: builder.build([plough])?, offsets, stars };

    let mut settings = Compositional::default();
    settings.parses = 3;
    let found = settings.infer(&sky)?;
    println!("planted at {centre:.1?}, with one star hidden");
    for parse in &found.parses {
        let seen = parse.subtrees().filter(|part| part.node == star).count();
        println!("found at {:.1?}: {seen} stars, energy {:.1}", parse.state, parse.energy);
    }
    for (number, level) in found.levels.iter().enumerate() {
        println!("level {number}: {} proposed, {} kept", level.proposed, level.kept);
    }
    Ok(())
}
