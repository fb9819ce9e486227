//! A model on a grid: data terms at cells, and springs between them.

use aog_graph::{Graph, Kind, NodeId};

use super::window::FARTHEST;
use super::{Cell, Window};
use crate::{Listed, Model};

/// A quadratic link from an AND node to a child.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Spring {
    /// Where the child rests, in cells from its parent along x and y.
    pub offset: [f32; 2],
    /// The energy of a stretch of one cell along x and y; not negative.
    pub stiffness: [f32; 2],
    /// How many cells the child may lie from the cell nearest to its rest; `None` for any number.
    pub reach: Option<[u16; 2]>,
}

impl Spring {
    /// A spring that stretches without limit.
    pub const fn new(offset: [f32; 2], stiffness: [f32; 2]) -> Self {
        Self { offset, stiffness, reach: None }
    }

    /// The same spring with a limit. Short springs are several times faster, since their transform vectorises.
    pub const fn within(self, reach: [u16; 2]) -> Self {
        Self { reach: Some(reach), ..self }
    }

    /// The energy of a child at `child`; infinite beyond the reach.
    #[inline]
    pub fn energy(&self, parent: Cell, child: Cell) -> f32 {
        let steps = [child.x.saturating_sub(parent.x), child.y.saturating_sub(parent.y)];
        let beyond = |axis: usize, reach: [u16; 2]| steps[axis].abs_diff(self.rest(axis)) > reach[axis].into();
        match self.reach {
            Some(reach) if beyond(0, reach) || beyond(1, reach) => f32::INFINITY,
            _ => self.stretch(0, steps[0]) + self.stretch(1, steps[1]),
        }
    }

    #[inline(always)]
    pub(super) fn stretch(&self, axis: usize, steps: i32) -> f32 {
        self.stiffness[axis] * (steps as f32 - self.offset[axis]).powi(2)
    }

    #[inline(always)]
    pub(super) fn rest(&self, axis: usize) -> i32 {
        ((self.offset[axis] + 0.5).floor() as i32).clamp(-FARTHEST, FARTHEST)
    }

    /// The cells of `window` that a child of a parent at `parent` may take.
    pub(super) fn reachable(&self, parent: Cell, window: Window) -> Window {
        self.reach.map_or(window, |[x, y]| {
            let (left, top) = (parent.x + self.rest(0) - i32::from(x), parent.y + self.rest(1) - i32::from(y));
            window.intersection(&Window::new(left, top, 2 * usize::from(x) + 1, 2 * usize::from(y) + 1))
        })
    }

    pub(super) fn is_valid(&self) -> bool {
        self.offset.iter().all(|offset| offset.abs() <= FARTHEST as f32)
            && self.stiffness.iter().all(|stiffness| (0.0..=1e12).contains(stiffness))
    }
}

/// A [`Model`] whose states are cells and whose links are springs. [`OnGrid`] gives it the general form.
pub trait Grid {
    /// The nodes, and which is made of which.
    fn graph(&self) -> &Graph;

    /// The cells that a node may take.
    fn window(&self, node: NodeId) -> Window;

    /// Adds the node's data potential to a map over `window`, which lies within the node's own.
    fn add_data(&self, node: NodeId, window: Window, energies: &mut [f32]);

    /// The link from an AND node to a child.
    fn spring(&self, node: NodeId, slot: usize) -> Spring;

    /// The energy of an OR node's branch.
    fn bias(&self, _node: NodeId, _slot: usize) -> f32 {
        0.0
    }

    /// As [`Model::missing`].
    fn missing(&self, _node: NodeId, _slot: usize) -> Option<f32> {
        None
    }

    /// As [`Model::has_clique`].
    fn has_clique(&self, _node: NodeId) -> bool {
        false
    }

    /// As [`Model::clique`].
    fn clique(&self, _node: NodeId, _parent: Cell, _children: &[Option<Cell>]) -> f32 {
        0.0
    }
}

/// A [`Grid`] seen as a [`Model`], for the general algorithms and for learning.
#[derive(Debug, Clone, Copy)]
pub struct OnGrid<G>(pub G);

impl<G: Grid> Model for OnGrid<G> {
    type State = Cell;

    fn graph(&self) -> &Graph {
        self.0.graph()
    }

    fn data(&self, node: NodeId, cell: &Cell) -> f64 {
        if self.0.window(node).index(*cell).is_none() {
            return f64::INFINITY;
        }
        let mut energy = [0.0];
        self.0.add_data(node, Window::new(cell.x, cell.y, 1, 1), &mut energy);
        energy[0].into()
    }

    fn link(&self, node: NodeId, slot: usize, parent: &Cell, child: &Cell) -> f64 {
        match self.0.graph().kind(node) {
            Kind::Or if parent == child => self.0.bias(node, slot).into(),
            Kind::Or => f64::INFINITY,
            _ => self.0.spring(node, slot).energy(*parent, *child).into(),
        }
    }

    fn has_clique(&self, node: NodeId) -> bool {
        self.0.has_clique(node)
    }

    fn clique(&self, node: NodeId, parent: &Cell, children: &[Option<&Cell>]) -> f64 {
        self.0.clique(node, *parent, &children.iter().map(|child| child.copied()).collect::<Vec<_>>()).into()
    }

    fn missing(&self, node: NodeId, slot: usize) -> Option<f64> {
        self.0.missing(node, slot).map(f64::from)
    }
}

impl<G: Grid> Listed for OnGrid<G> {
    fn states(&self, node: NodeId) -> Vec<Cell> {
        self.0.window(node).cells().collect()
    }
}
