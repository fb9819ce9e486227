//! Dynamic programming over where each part lies.
//!
//! A branch's *value* at a place is the hits of its elements less half their number, which is the log-likelihood ratio
//! against bare paper up to a factor. Each part adds its best value within its slack, less a price for moving.
//!
//! This is a pictorial structure (Felzenszwalb and Huttenlocher) with ORs and bounded quadratic springs. It does not
//! use `aog-rcm`, whose grid solver has one window for each node: we need one for each *use* of a shared node. It is
//! tested against enumeration.

use aog_vision::Point;

use super::response_map::{LANES, ResponseMap};
use crate::features::cells::{Cell, minus, plus, point};
use crate::features::turn::Turn;
use crate::model::node::{Branch, Child, Node};
use crate::model::weights::Weights;

/// In square cells. Parts that lie in a row tell nothing of the size across it.
const LEAST_SPREAD: f32 = 100.0;

/// Anchors in a rectangle of cells.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Window {
    pub(crate) corner: Cell,
    pub(crate) width: usize,
    pub(crate) height: usize,
}

impl Window {
    pub(crate) fn around((x, y): Cell, radius: i32) -> Self {
        let side = 2 * radius as usize + 1;
        Self { corner: (x - radius, y - radius), width: side, height: side }
    }

    fn stride(&self) -> usize {
        self.width.next_multiple_of(LANES)
    }

    /// The first anchor with the greatest of these values, and that value.
    fn peak(self, values: &[f32]) -> (Cell, f32) {
        let higher = |top: f32, &value: &f32| if value > top { value } else { top };
        let tops =
            values.chunks_exact(self.stride()).map(|row| row[..self.width].iter().fold(f32::NEG_INFINITY, higher));
        let (y, value) = greatest(tops.enumerate());
        let x = values[y * self.stride()..].iter().position(|&other| other == value).unwrap_or(0);
        (plus(self.corner, (x as i32, y as i32)), value)
    }
}

/// A branch laid on a response map, with every OR below it decided.
#[derive(Debug, Clone)]
pub(crate) struct Placement<'a> {
    pub(crate) branch: &'a Branch,
    /// Which of its node's branches it is.
    pub(crate) choice: usize,
    pub(crate) at: Cell,
    /// The price of its move from where its parent expects it, in hits.
    pub(crate) stretch: f32,
    /// In the order of the branch's children.
    pub(crate) children: Vec<Self>,
}

impl Placement<'_> {
    /// How many times as far apart as at rest its children lie along each axis of its branch, by least squares.
    pub(crate) fn growth(&self, turn: Turn) -> Point {
        let middle = Point::mean(self.branch.children.iter().map(|child| point(child.at)));
        let along = |axis: Cell| {
            let mut outwards = 0.0;
            let mut spread = 0.0;
            for (child, placed) in self.branch.children.iter().zip(&self.children) {
                let moved = minus(placed.at, plus(self.at, turn.cell(child.at)));
                let lever = (point(child.at) - middle).dot(point(axis));
                outwards += lever * point(moved).dot(point(turn.cell(axis)));
                spread += lever * lever;
            }
            (1.0 + outwards / f32::max(spread, LEAST_SPREAD)).clamp(0.5, 2.0)
        };
        Point::new(along((1, 0)), along((0, 1)))
    }
}

/// A response map, and the turn at which branches are laid on it.
#[derive(Clone, Copy)]
pub(crate) struct Matcher<'a> {
    pub(crate) responses: &'a ResponseMap,
    pub(crate) turn: Turn,
}

impl<'f> Matcher<'f> {
    pub(crate) fn upright(responses: &'f ResponseMap) -> Self {
        Self { responses, turn: Turn::default() }
    }

    /// The anchor in the window where the branch has its greatest value, and that value.
    pub(crate) fn best(&self, branch: &Branch, window: Window) -> (Cell, f32) {
        window.peak(&self.values(branch, window))
    }

    pub(crate) fn place<'a>(&self, branch: &'a Branch, at: Cell) -> Placement<'a> {
        let children = branch.children.iter().map(|child| self.place_child(child, at)).collect();
        Placement { branch, choice: 0, at, stretch: 0.0, children }
    }

    /// Places a child whose parent's anchor is at `parent`.
    pub(crate) fn place_child<'a>(&self, child: &'a Child, parent: Cell) -> Placement<'a> {
        let rest = plus(parent, self.turn.cell(child.at));
        let price = price(child, self.responses.weights);
        let window = Window::around(rest, child.slack);
        let stretch = |(x, y): Cell| price * ((x - rest.0).pow(2) + (y - rest.1).pow(2)) as f32;
        let ((choice, at), _) = greatest(child.node.branches.iter().enumerate().map(|(choice, branch)| {
            let mut values = self.values(branch, window);
            for (row, y) in values.chunks_exact_mut(window.stride()).zip(window.corner.1..) {
                row[..window.width].iter_mut().zip(window.corner.0..).for_each(|(value, x)| *value -= stretch((x, y)));
            }
            let (at, value) = window.peak(&values);
            ((choice, at), value)
        }));
        Placement { choice, stretch: stretch(at), ..self.place(&child.node.branches[choice], at) }
    }

    fn values(&self, branch: &Branch, window: Window) -> Vec<f32> {
        let stride = window.stride();
        let kind = self.responses.kind();
        let mut values = vec![-0.5 * branch.elements.len() as f32; stride * window.height];
        if !branch.elements.is_empty() {
            let elements = branch.elements.iter().map(|&element| self.turn.element(element, kind));
            self.responses.add_hits(elements, window.corner, stride, &mut values);
        }
        for child in &branch.children {
            let corner = plus(plus(window.corner, self.turn.cell(child.at)), (-child.slack, -child.slack));
            let margin = 2 * child.slack as usize;
            let wider = Window { corner, width: window.width + margin, height: window.height + margin };
            let spring = (child.slack, price(child, self.responses.weights));
            add_best_within(self.node_values(&child.node, wider), wider.stride(), spring, stride, &mut values);
        }
        values
    }

    fn node_values(&self, node: &Node, window: Window) -> Vec<f32> {
        let each = node.branches.iter().map(|branch| self.values(branch, window));
        let best = each.reduce(|mut best, values| {
            raise(&mut best, &values, 0.0);
            best
        });
        best.unwrap_or_default()
    }
}

/// The price of a move, for each square cell of its length.
pub(super) fn price(child: &Child, weights: Weights) -> f32 {
    weights.stretch * child.node.size() / (2 * child.slack.max(1).pow(2)) as f32
}

/// The first of the greatest.
fn greatest<T: Default>(entries: impl Iterator<Item = (T, f32)>) -> (T, f32) {
    entries.fold((T::default(), f32::NEG_INFINITY), |best, entry| if entry.1 > best.1 { entry } else { best })
}

#[inline(always)]
fn raise(best: &mut [f32], values: &[f32], price: f32) {
    for (best, value) in best.iter_mut().zip(values) {
        *best = if value - price > *best { value - price } else { *best };
    }
}

/// Adds to each of `sums` the best of the child's values within its slack: first down the columns, then along the rows.
fn add_best_within(mut values: Vec<f32>, wide: usize, (slack, price): (i32, f32), stride: usize, sums: &mut [f32]) {
    let rows = sums.len() / stride;
    let moves = (-slack..=slack).map(|step| price * step.pow(2) as f32).enumerate();
    let mut down = vec![f32::NEG_INFINITY; rows * wide];
    moves.clone().for_each(|(step, price)| raise(&mut down, &values[step * wide..], price));
    values.fill(f32::NEG_INFINITY);
    moves.for_each(|(step, price)| raise(&mut values, &down[step..], price));
    for (sums, best) in sums.chunks_exact_mut(stride).zip(values.chunks_exact(wide)) {
        sums.iter_mut().zip(best).for_each(|(sum, best)| *sum += best);
    }
}

#[cfg(test)]
mod tests {
    use aog_vision::Rect;
    use aog_vision::terminals::{TerminalKind, TerminalMap};
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::features::cells::Element;

    fn random_branch(depth: usize, random: &mut ChaCha8Rng) -> Branch {
        let cell = |random: &mut ChaCha8Rng| (random.random_range(-3..=3), random.random_range(-3..=3));
        if depth == 0 {
            let count = [3, 100][random.random_range(0..2)];
            return Branch::of_elements(
                (0..count).map(|_| Element { at: cell(random), channel: random.random_range(0..8) }).collect(),
            );
        }
        let mut child = |slack| {
            let node = Node::new("part", vec![random_branch(depth - 1, random), random_branch(0, random)]);
            Child { node, at: cell(random), slack }
        };
        Branch::of_children(vec![child(0), child(2)], Rect::default())
    }

    /// Tries every branch at every place.
    fn enumerate(branch: &Branch, at: Cell, turn: Turn, map: &TerminalMap) -> f32 {
        let credit = |&element: &Element| {
            let Element { at: offset, channel } = turn.element(element, map.kind());
            let has = |step: i32| {
                map.cell((at.0 + offset.0 + step % 3 - 1) as isize, (at.1 + offset.1 + step / 3 - 1) as isize)
                    >> channel
                    & 1
                    == 1
            };
            (if has(4) {
                1.0
            } else if (0..9).any(has) {
                2.0 / 3.0
            } else {
                0.0
            }) - 0.5
        };
        let best = |child: &Child| {
            let moves = (-child.slack..=child.slack).flat_map(|x| (-child.slack..=child.slack).map(move |y| (x, y)));
            let each = moves.flat_map(|by| child.node.branches.iter().map(move |branch| (by, branch)));
            let value = |(by, branch): (Cell, &Branch)| {
                enumerate(branch, plus(plus(at, turn.cell(child.at)), by), turn, map)
                    - price(child, Weights::of(map.kind())) * (by.0 * by.0 + by.1 * by.1) as f32
            };
            each.map(value).fold(f32::NEG_INFINITY, f32::max)
        };
        branch.elements.iter().map(credit).sum::<f32>() + branch.children.iter().map(best).sum::<f32>()
    }

    fn value_of(placement: &Placement, turn: Turn, map: &TerminalMap) -> f32 {
        let own = enumerate(&Branch::of_elements(placement.branch.elements.clone()), placement.at, turn, map);
        own - placement.stretch + placement.children.iter().map(|child| value_of(child, turn, map)).sum::<f32>()
    }

    #[test]
    fn the_best_value_and_its_placement_equal_enumeration() {
        for (seed, turn) in (0..).zip(Turn::all()) {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let branch = random_branch(1 + seed as usize % 2, &mut random);
            let map = TerminalMap::from_fn(TerminalKind::Sketch, 48, 40, |_, _| 1 << random.random_range(0..8));
            let window =
                Window { corner: (14, 14), width: [18, 2][seed as usize % 2], height: [9, 2][seed as usize % 2] };
            let anchors = (0..window.width * window.height)
                .map(|at| plus(window.corner, ((at % window.width) as i32, (at / window.width) as i32)));
            let wanted = anchors.map(|at| enumerate(&branch, at, turn, &map)).fold(f32::NEG_INFINITY, f32::max);

            let responses = ResponseMap::new(map.clone());
            let matcher = Matcher { responses: &responses, turn };
            let (at, value) = matcher.best(&branch, window);
            let placed = value_of(&matcher.place(&branch, at), turn, &map);
            assert!((value - wanted).abs() < 1e-3 && (placed - wanted).abs() < 1e-3, "{value}, {placed}, {wanted}");
        }
    }
}
