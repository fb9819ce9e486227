//! Figure and ground by a minimum cut on the eight-connected pixel grid.
//!
//! The flow is found with two search trees that are repaired, not rebuilt, after each augmentation (Boykov and
//! Kolmogorov's algorithm). Capacities are integers, so it is exact and always ends.

use std::collections::VecDeque;

use ndarray::{Array2, ArrayView2};

/// Direction `d` and `d ^ 4` are opposite.
const STEPS: [(isize, isize); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
const TERMINAL: u8 = 8;
const ORPHAN: u8 = 9;

/// The labelling that minimises `Σ −preference[p]` over figure pixels plus `Σ bond(p, q)` over neighbours that
/// differ. `bond` gets two (row, column) places, once for each pair; values below zero count as zero.
pub fn graph_cut(preference: ArrayView2<f32>, bond: impl Fn((usize, usize), (usize, usize)) -> f32) -> Array2<bool> {
    /// Steps of capacity in one unit of energy.
    const RESOLUTION: f32 = 256.0;
    const LARGEST_ENERGY: f32 = 1e5;

    let (rows, columns) = preference.dim();
    // A frame of unconnected pixels spares every test for the border.
    let stride = columns + 2;
    let offsets = STEPS.map(|(x, y)| y * stride as isize + x);
    let mut pixels = vec![Pixel::default(); (rows + 2) * stride];
    let capacity = |energy: f32| (energy.clamp(-LARGEST_ENERGY, LARGEST_ENERGY) * RESOLUTION) as i32;
    for ((y, x), &preference) in preference.indexed_iter() {
        let at = (y + 1) * stride + x + 1;
        pixels[at].excess = capacity(preference);
        for (direction, (step_x, step_y)) in STEPS.into_iter().enumerate().take(4) {
            let other = (y.wrapping_add_signed(step_y), x.wrapping_add_signed(step_x));
            if other.0 < rows && other.1 < columns {
                let room = capacity(bond((y, x), other)).max(0);
                pixels[at].room[direction] = room;
                pixels[at.wrapping_add_signed(offsets[direction])].room[direction ^ 4] = room;
            }
        }
    }
    let mut flow = Flow { pixels, offsets, active: VecDeque::new(), orphans: VecDeque::new(), time: 0 };
    flow.maximise();
    Array2::from_shape_fn((rows, columns), |(y, x)| flow.pixels[(y + 1) * stride + x + 1].tree == Tree::Source)
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Tree {
    #[default]
    Free,
    Source,
    Sink,
}

#[derive(Debug, Clone, Copy, Default)]
struct Pixel {
    /// Capacity left towards each neighbour.
    room: [i32; 8],
    /// Capacity left from the source if positive, to the sink if negative.
    excess: i32,
    /// When `depth`, the number of steps to the terminal, was last known to be right.
    checked: u32,
    depth: u32,
    tree: Tree,
    parent: u8,
    queued: bool,
}

struct Flow {
    pixels: Vec<Pixel>,
    offsets: [isize; 8],
    active: VecDeque<usize>,
    orphans: VecDeque<usize>,
    time: u32,
}

impl Flow {
    fn maximise(&mut self) {
        for pixel in self.pixels.iter_mut().filter(|pixel| pixel.excess != 0) {
            pixel.tree = if pixel.excess > 0 { Tree::Source } else { Tree::Sink };
            pixel.parent = TERMINAL;
            pixel.depth = 1;
        }
        for at in 0..self.pixels.len() {
            let tree = self.pixels[at].tree;
            if tree != Tree::Free && (0..8).any(|direction| self.pixels[self.step(at, direction)].tree != tree) {
                self.activate(at);
            }
        }
        while let Some(at) = self.active.pop_front() {
            self.pixels[at].queued = false;
            while let Some((from, direction)) = self.grow(at) {
                self.time += 1;
                self.augment(from, direction);
                while let Some(orphan) = self.orphans.pop_front() {
                    self.adopt(orphan);
                }
            }
        }
    }

    fn step(&self, at: usize, direction: u8) -> usize {
        at.wrapping_add_signed(self.offsets[usize::from(direction)])
    }

    /// The edge that carries flow when `parent` feeds (or, in the sink's tree, drains) its neighbour in `direction`.
    fn edge(&self, tree: Tree, parent: usize, direction: u8) -> (usize, u8) {
        if tree == Tree::Source { (parent, direction) } else { (self.step(parent, direction), direction ^ 4) }
    }

    fn room(&self, (from, direction): (usize, u8)) -> i32 {
        self.pixels[from].room[usize::from(direction)]
    }

    fn push(&mut self, (from, direction): (usize, u8), amount: i32) {
        let to = self.step(from, direction);
        self.pixels[from].room[usize::from(direction)] -= amount;
        self.pixels[to].room[usize::from(direction ^ 4)] += amount;
    }

    fn activate(&mut self, at: usize) {
        if !std::mem::replace(&mut self.pixels[at].queued, true) {
            self.active.push_back(at);
        }
    }

    /// Claims free neighbours; returns an edge from the source's tree to the sink's, if it meets one.
    fn grow(&mut self, at: usize) -> Option<(usize, u8)> {
        let Pixel { tree, checked, depth, .. } = self.pixels[at];
        for direction in (0..8).filter(|_| tree != Tree::Free) {
            let edge = self.edge(tree, at, direction);
            let next = self.step(at, direction);
            if self.room(edge) == 0 || self.pixels[next].tree == tree {
                continue;
            }
            if self.pixels[next].tree != Tree::Free {
                return Some(edge);
            }
            self.pixels[next] = Pixel { tree, checked, depth: depth + 1, parent: direction ^ 4, ..self.pixels[next] };
            self.activate(next);
        }
        None
    }

    fn augment(&mut self, from: usize, direction: u8) {
        let ends = [(Tree::Source, from), (Tree::Sink, self.step(from, direction))];
        let mut amount = self.room((from, direction));
        for (tree, mut at) in ends {
            while let up @ 0..8 = self.pixels[at].parent {
                at = self.step(at, up);
                amount = amount.min(self.room(self.edge(tree, at, up ^ 4)));
            }
            amount = amount.min(self.pixels[at].excess.abs());
        }
        self.push((from, direction), amount);
        for (tree, mut at) in ends {
            while let up @ 0..8 = self.pixels[at].parent {
                let edge = self.edge(tree, self.step(at, up), up ^ 4);
                self.push(edge, amount);
                if self.room(edge) == 0 {
                    self.orphan(at);
                }
                at = self.step(at, up);
            }
            self.pixels[at].excess -= amount * self.pixels[at].excess.signum();
            if self.pixels[at].excess == 0 {
                self.orphan(at);
            }
        }
    }

    fn orphan(&mut self, at: usize) {
        self.pixels[at].parent = ORPHAN;
        self.orphans.push_back(at);
    }

    /// Hangs an orphan on the neighbour nearest to its terminal, or frees it and orphans its children.
    fn adopt(&mut self, at: usize) {
        let tree = self.pixels[at].tree;
        let feeds =
            |flow: &Self, direction: u8| flow.room(flow.edge(tree, flow.step(at, direction), direction ^ 4)) > 0;
        let mut best = None;
        for direction in 0..8 {
            let next = self.step(at, direction);
            if self.pixels[next].tree == tree
                && feeds(self, direction)
                && let Some(depth) = self.depth_if_rooted(next)
                && best.is_none_or(|(least, _)| depth < least)
            {
                best = Some((depth, direction));
            }
        }
        if let Some((depth, parent)) = best {
            self.pixels[at] = Pixel { parent, depth: depth + 1, checked: self.time, ..self.pixels[at] };
            return;
        }
        self.pixels[at].tree = Tree::Free;
        for direction in 0..8 {
            let next = self.step(at, direction);
            if self.pixels[next].tree == tree {
                if feeds(self, direction) {
                    self.activate(next);
                }
                if self.pixels[next].parent == direction ^ 4 {
                    self.orphan(next);
                }
            }
        }
    }

    /// The steps from a pixel to its terminal, unless the way leads through an orphan. Remembers them along the way.
    fn depth_if_rooted(&mut self, start: usize) -> Option<u32> {
        let mut at = start;
        let mut steps = 0;
        let depth = loop {
            match self.pixels[at] {
                Pixel { parent: ORPHAN, .. } => return None,
                Pixel { checked, depth, .. } if checked == self.time => break steps + depth,
                Pixel { parent: TERMINAL, .. } => break steps + 1,
                Pixel { parent, .. } => (at, steps) = (self.step(at, parent), steps + 1),
            }
        };
        at = start;
        for step in 0..steps {
            self.pixels[at].checked = self.time;
            self.pixels[at].depth = depth - step;
            at = self.step(at, self.pixels[at].parent);
        }
        Some(depth)
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::ford_fulkerson;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_cut_costs_what_an_independent_maximum_flow_carries() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..150 {
            let size = (random.random_range(1..12), random.random_range(1..12));
            let preference = Array2::from_shape_fn(size, |_| random.random_range(-9..=9) as f32);
            let strength = Array2::from_shape_fn(size, |_| random.random_range(0..4) as f32);
            let bond = |a: (usize, usize), b: (usize, usize)| strength[a].min(strength[b]);
            let figure = graph_cut(preference.view(), bond);

            let mut network = petgraph::Graph::<(), u32>::new();
            let source = network.add_node(());
            let sink = network.add_node(());
            let nodes = preference.map(|_| network.add_node(()));
            let mut cost = 0.0;
            for (a, &wish) in preference.indexed_iter() {
                let (from, to) = if wish > 0.0 { (source, nodes[a]) } else { (nodes[a], sink) };
                network.add_edge(from, to, wish.abs() as u32);
                cost += if figure[a] == (wish > 0.0) { 0.0 } else { wish.abs() };
                for (b, _) in nodes.indexed_iter().filter(|&(b, _)| a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) == 1) {
                    network.add_edge(nodes[a], nodes[b], bond(a, b) as u32);
                    cost += if figure[a] && !figure[b] { bond(a, b) } else { 0.0 };
                }
            }
            assert_eq!(cost as u32, ford_fulkerson(&network, source, sink).0);
        }
    }
}
