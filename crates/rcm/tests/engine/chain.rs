//! A chain of triplets in which neighbours share an edge, so a node's state is a pair of points.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::{Composable, Compositional, Exact, Listed, Model, Parse, Proposal};

type Point = (f64, f64);
type Edge = (usize, usize);

const SHAPE: [Point; 5] = [(0.0, 0.0), (3.0, 0.5), (4.0, 3.0), (1.0, 4.5), (-2.0, 2.0)];

/// Node `i` matches points `i` and `i + 1` of the shape, and its link scores the triplet that ends there.
struct Chain {
    graph: Graph,
    points: Vec<Point>,
}

/// Where the third point lies in the frame of the first two, which ignores position, rotation and scale.
fn triangle([a, b, c]: [Point; 3]) -> Point {
    let base = (b.0 - a.0, b.1 - a.1);
    let side = (c.0 - a.0, c.1 - a.1);
    let length = base.0 * base.0 + base.1 * base.1;
    ((side.0 * base.0 + side.1 * base.1) / length, (side.1 * base.0 - side.0 * base.1) / length)
}

impl Model for Chain {
    type State = Edge;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn data(&self, _: NodeId, _: &Edge) -> f64 {
        0.0
    }

    fn link(&self, node: NodeId, _: usize, parent: &Edge, child: &Edge) -> f64 {
        if parent.0 != child.1 {
            return f64::INFINITY;
        }
        let seen = triangle([child.0, child.1, parent.1].map(|point| self.points[point]));
        let wanted = triangle([0, 1, 2].map(|step| SHAPE[node.index() - 1 + step]));
        (seen.0 - wanted.0).hypot(seen.1 - wanted.1)
    }
}

impl Listed for Chain {
    fn states(&self, _: NodeId) -> Vec<Edge> {
        let count = self.points.len();
        (0..count * count).map(|both| (both / count, both % count)).filter(|edge| edge.0 != edge.1).collect()
    }
}

impl Composable for Chain {
    fn propose(&self, node: NodeId, children: &[&[Proposal<Edge>]]) -> Vec<Edge> {
        let mut edges = self.states(node);
        edges.retain(|edge| children.iter().all(|row| row.iter().any(|child| child.state.1 == edge.0)));
        edges
    }
}

#[test]
fn a_chain_of_triplets_is_found_turned_and_scaled_in_clutter() {
    let mut builder = GraphBuilder::new();
    let first = builder.leaf("edge");
    let root = (2..SHAPE.len()).fold(first, |chain, _| builder.and("triplet", [chain]));
    let mut points = vec![(9.0, 1.0), (14.0, 12.0), (3.0, 7.5), (7.0, 16.0)];
    points.extend(SHAPE.map(|(x, y)| (10.0 + 1.2 * x - 1.6 * y, 5.0 + 1.6 * x + 1.2 * y)));
    let model = Chain { graph: builder.build([root]).unwrap(), points };

    let edges = |parse: &Parse<Edge>| parse.subtrees().map(|part| part.state).collect::<Vec<_>>();
    let found = Compositional::default().infer(&model).unwrap().parses.remove(0);
    assert_eq!(edges(&found), [(7, 8), (6, 7), (5, 6), (4, 5)]);
    assert!(found.energy < 1e-9);
    assert_eq!(edges(&Exact::new(&model).unwrap().best().unwrap().unwrap()), edges(&found));
}
