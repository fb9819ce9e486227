//! How likely each part is at each place, over all the parses near one.
//!
//! This is sum-product belief propagation on the tree of parts, as in Felzenszwalb and Huttenlocher's pictorial
//! structures. A spring's kernel is separable, so a message costs two products of small matrices.

use aog_graph::{Kind, NodeId};
use aog_numeric::mean;
use aog_rcm::grid::{Cell, Grid, Window};
use aog_vision::{Point, Rect};
use ndarray::Array2;

use super::{Field, Placement, Searcher};
use crate::features::{CELL, CellGrid};
use crate::model::{Role, Term};

impl Searcher<'_> {
    /// For each part, places in the image and their probabilities, among the parses whose parts lie within `reach` model
    /// pixels of this one's. At a `warmth` of 1 the springs are the Gaussians that training measured.
    pub(crate) fn marginals(&self, placement: &Placement, reach: f32, warmth: f32) -> Vec<Vec<(Point, f32)>> {
        let places = placement.parts.iter().map(|placed| placed.position);
        let (view, corner) = CellGrid::on_grid(&placement.pose, &Rect::around(places).grown(reach + 2.0 * CELL));
        let maps = view.maps(self.pyramid, &self.hierarchy.extractor);
        let window = |part: usize| {
            let first = (placement.parts[part].position - corner - Point::new(reach, reach)) * CELL.recip();
            let side = (2.0 * reach / CELL) as usize;
            Window::new(first.x as i32, first.y as i32, side, side)
        };
        let mut field = Field::new(self.hierarchy, self.weights, &maps, window);
        field.reading = self.reading.map(|reading| (reading, view.pose));
        let stiffness = mean((0..self.hierarchy.root()).map(|part| field.weight(Term::Deformation, part)));
        let shares = probabilities(&field, field.topology.root, (warmth * stiffness).max(1e-6).into());
        let mut marginals = vec![Vec::new(); placement.parts.len()];
        for (node, shares) in field.graph().nodes().zip(shares) {
            if let Role::Type { part, .. } = field.topology.role(node) {
                let likely = field.window(node).cells().zip(shares).filter(|&(_, share)| share > 1e-6);
                let placed = |(cell, share)| (view.pose.to_image(field.position(cell)), share as f32);
                marginals[part].extend(likely.map(placed));
            }
        }
        marginals
    }
}

/// The sum of e^(−energy / temperature) over the subtrees at each cell of a node's window, as `odds` · e^`exponent`.
struct Belief {
    odds: Array2<f64>,
    exponent: f64,
    /// For an AND node, the message from each child.
    messages: Vec<Message>,
}

/// A child's odds, summed over its cells for each cell of its parent.
struct Message {
    /// The spring's kernel along x and y, as (parent, child).
    kernels: [Array2<f64>; 2],
    sums: Array2<f64>,
}

/// For each node, the probability of each cell of its window. The branches of an OR node must share its window, and no
/// child may be missing.
fn probabilities(grid: &impl Grid, root: NodeId, temperature: f64) -> Vec<Array2<f64>> {
    let graph = grid.graph();
    let nodes: Vec<NodeId> = graph.nodes().collect();
    let mut beliefs = Vec::new();
    for &node in &nodes {
        beliefs.push(belief(grid, node, &beliefs, temperature));
    }
    let over = |share: f64, odds: f64| if odds > 1e-200 { share / odds } else { 0.0 };
    let mut shares: Vec<_> = beliefs.iter().map(|belief| Array2::zeros(belief.odds.dim())).collect();
    let top = &beliefs[root.index()].odds;
    shares[root.index()] = top * over(1.0, top.sum());
    for &node in nodes.iter().rev() {
        let own = &beliefs[node.index()];
        for (slot, child) in graph.children(node).iter().enumerate() {
            let below = &beliefs[child.index()];
            let message = own.messages.get(slot);
            let mut pull = shares[node.index()].clone();
            pull.zip_mut_with(message.map_or(&own.odds, |it| &it.sums), |share, &odds| *share = over(*share, odds));
            let pull = match message {
                Some(Message { kernels: [across, down], .. }) => down.t().dot(&pull).dot(across),
                None => pull * (below.exponent - f64::from(grid.bias(node, slot)) / temperature - own.exponent).exp(),
            };
            shares[child.index()] += &(pull * &below.odds);
        }
    }
    shares
}

fn belief(grid: &impl Grid, node: NodeId, earlier: &[Belief], temperature: f64) -> Belief {
    let window = grid.window(node);
    let children = grid.graph().children(node).iter().map(|&child| (child, &earlier[child.index()])).enumerate();
    let mut odds = Array2::zeros((window.height(), window.width()));
    let mut messages = Vec::new();
    let mut exponent;
    if grid.graph().kind(node) == Kind::Or {
        let biased = |slot, below: &Belief| below.exponent - f64::from(grid.bias(node, slot)) / temperature;
        exponent = children.clone().map(|(slot, (_, below))| biased(slot, below)).fold(f64::MIN, f64::max);
        children.for_each(|(slot, (_, below))| odds.scaled_add((biased(slot, below) - exponent).exp(), &below.odds));
    } else {
        let mut energies = vec![0.0; window.area()];
        grid.add_data(node, window, &mut energies);
        let least = energies.iter().copied().fold(f32::MAX, f32::min);
        exponent = -f64::from(least) / temperature;
        for (odds, energy) in odds.iter_mut().zip(energies) {
            *odds = (f64::from(least - energy) / temperature).exp();
        }
        for (slot, (child, below)) in children {
            let [across, down] = kernels(grid, (node, slot), child, temperature);
            let sums = down.dot(&below.odds).dot(&across.t());
            odds *= &sums;
            exponent += below.exponent + normalise(&mut odds);
            messages.push(Message { kernels: [across, down], sums });
        }
    }
    Belief { odds, exponent, messages }
}

/// Brings the greatest to 1, and gives its logarithm.
fn normalise(odds: &mut Array2<f64>) -> f64 {
    let greatest = odds.fold(1e-300, |greatest: f64, &odds| greatest.max(odds));
    *odds *= greatest.recip();
    greatest.ln()
}

/// A spring's reach is ignored: beyond it, little is left of a Gaussian.
fn kernels(grid: &impl Grid, (node, slot): (NodeId, usize), child: NodeId, temperature: f64) -> [Array2<f64>; 2] {
    let spring = grid.spring(node, slot);
    let [from, to] = [node, child].map(|node| {
        let window = grid.window(node);
        let Cell { x, y } = window.corner();
        [(x, window.width()), (y, window.height())]
    });
    [0, 1].map(|axis| {
        let (start, rows) = from[axis];
        let (first, columns) = to[axis];
        // It is the same along each diagonal.
        let stretch = |diagonal: usize| (first - start) as f32 + diagonal as f32 - rows as f32 - spring.offset[axis];
        let energies = (0..rows + columns).map(|diagonal| spring.stiffness[axis] * stretch(diagonal).powi(2));
        let odds: Vec<f64> = energies.map(|energy| (-f64::from(energy) / temperature).exp()).collect();
        Array2::from_shape_fn((rows, columns), |(row, column)| odds[rows + column - row])
    })
}

#[cfg(test)]
mod tests {
    use aog_graph::{Graph, GraphBuilder};
    use aog_rcm::grid::Spring;

    use super::*;

    /// A body with one child, which is of either of two types.
    struct Toy(Graph);

    fn data(node: NodeId, cell: Cell) -> f32 {
        ((7 * cell.x + 3 * cell.y * cell.y + 5 * node.index() as i32) % 11) as f32 * 0.3
    }

    impl Grid for Toy {
        fn graph(&self) -> &Graph {
            &self.0
        }
        fn window(&self, node: NodeId) -> Window {
            if self.0.name(node) == "body" { Window::new(0, 1, 3, 2) } else { Window::new(2, 0, 4, 5) }
        }
        fn add_data(&self, node: NodeId, window: Window, energies: &mut [f32]) {
            window.cells().zip(energies).for_each(|(cell, energy)| *energy += data(node, cell));
        }
        fn spring(&self, _: NodeId, _: usize) -> Spring {
            Spring::new([1.7, -0.4], [0.5, 0.2])
        }
        fn bias(&self, _: NodeId, slot: usize) -> f32 {
            0.8 * slot as f32
        }
    }

    #[test]
    fn the_probabilities_are_those_of_enumeration() {
        let mut builder = GraphBuilder::new();
        let types = [builder.leaf("open"), builder.leaf("shut")];
        let eye = builder.or("eye", types);
        let body = builder.and("body", [eye]);
        let toy = Toy(builder.build([body]).unwrap());
        let odds = |slot: usize, cell: Cell| {
            let above = |at: Cell| data(body, at) + toy.spring(body, 0).energy(at, cell);
            let own = data(types[slot], cell) + toy.bias(eye, slot);
            toy.window(body).cells().map(|at| f64::from(-(above(at) + own) / 0.5).exp()).sum::<f64>()
        };
        let total: f64 = toy.window(eye).cells().map(|cell| odds(0, cell) + odds(1, cell)).sum();
        let found = probabilities(&toy, body, 0.5);
        for (slot, node) in types.into_iter().enumerate() {
            for (cell, share) in toy.window(node).cells().zip(&found[node.index()]) {
                assert!((share - odds(slot, cell) / total).abs() < 1e-6, "{cell:?}");
            }
        }
    }
}
