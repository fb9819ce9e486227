//! The loss of a parse: the AND and leaf nodes that lie at least σ from the truth.
//!
//! A node on a wrong OR branch counts wherever it lies, and a missing child counts the labelled nodes that it should
//! have brought.

use aog_graph::{Graph, Kind, NodeId};

use crate::grid::Cell;
use crate::{Error, Parse};

/// What the labels say of an AND or leaf node.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Target<P> {
    /// Nothing: it may lie anywhere, or be missing.
    Unlabelled,
    /// It belongs here.
    At(P),
    /// It does not belong in the parse.
    WrongBranch,
}

/// A true place, from which states have a distance.
pub trait Place<State> {
    /// Whether the state lies at least `sigma` from here.
    fn is_far(&self, state: &State, sigma: f64) -> bool;
}

/// A position between cells, as x and y. Distances are Euclidean.
impl Place<Cell> for [f32; 2] {
    #[inline]
    fn is_far(&self, cell: &Cell, sigma: f64) -> bool {
        (cell.x as f32 - self[0]).powi(2) + (cell.y as f32 - self[1]).powi(2) >= (sigma * sigma) as f32
    }
}

impl Place<Cell> for Cell {
    #[inline]
    fn is_far(&self, cell: &Cell, sigma: f64) -> bool {
        [self.x as f32, self.y as f32].is_far(cell, sigma)
    }
}

/// The loss of one example's parses. The [module's documentation](super) defines it.
#[derive(Debug, Clone)]
pub struct Loss<'g, P> {
    graph: &'g Graph,
    sigma: f64,
    targets: Vec<Target<P>>,
    /// For each node, the most nodes with a true place that a subtree of it can hold.
    labelled: Vec<f64>,
}

impl<'g, P> Loss<'g, P> {
    /// Asks for the `target` of each AND and leaf node. A shared node has one target for all its uses.
    ///
    /// # Errors
    ///
    /// If `sigma` is not positive.
    pub fn new(graph: &'g Graph, sigma: f64, mut target: impl FnMut(NodeId) -> Target<P>) -> Result<Self, Error> {
        if sigma.is_nan() || sigma <= 0.0 {
            return Err(Error::Setting { name: "sigma", requirement: "positive" });
        }
        let mut targets = Vec::new();
        let mut labelled = Vec::<f64>::new();
        for node in graph.nodes() {
            let below = graph.children(node).iter().map(|child| labelled[child.index()]);
            let (own, below) = match graph.kind(node) {
                Kind::Or => (Target::Unlabelled, below.fold(0.0, f64::max)),
                _ => (target(node), below.sum()),
            };
            labelled.push(match own {
                Target::Unlabelled => below,
                Target::At(_) => below + 1.0,
                Target::WrongBranch => 0.0,
            });
            targets.push(own);
        }
        Ok(Self { graph, sigma, targets, labelled })
    }

    /// The loss against a true parse. A node that it uses more than once has no one place, and is left unlabelled.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn against(graph: &'g Graph, sigma: f64, truth: &Parse<P>) -> Result<Self, Error>
    where
        P: Clone,
    {
        let mut targets = vec![Target::WrongBranch; graph.len()];
        for subtree in truth.subtrees() {
            match targets.get_mut(subtree.node.index()) {
                Some(target @ Target::WrongBranch) => *target = Target::At(subtree.state.clone()),
                Some(target) => *target = Target::Unlabelled,
                None => {}
            }
        }
        Self::new(graph, sigma, |node| targets[node.index()].clone())
    }

    /// The loss of a parse, or of a subtree.
    pub fn of<State>(&self, parse: &Parse<State>) -> f64
    where
        P: Place<State>,
    {
        let own = |parse: &Parse<State>| {
            let is_and = self.graph.contains(parse.node) && self.graph.kind(parse.node) == Kind::And;
            let missing = (0..parse.children.len()).filter(|&slot| is_and && parse.child(slot).is_none());
            self.at(parse.node, &parse.state) + missing.map(|slot| self.missing(parse.node, slot)).sum::<f64>()
        };
        parse.subtrees().map(own).sum()
    }

    pub(super) fn sigma(&self) -> f64 {
        self.sigma
    }

    pub(super) fn target(&self, node: NodeId) -> &Target<P> {
        self.targets.get(node.index()).unwrap_or(&Target::Unlabelled)
    }

    pub(super) fn at<State>(&self, node: NodeId, state: &State) -> f64
    where
        P: Place<State>,
    {
        match self.target(node) {
            Target::Unlabelled => 0.0,
            Target::At(place) => place.is_far(state, self.sigma).into(),
            Target::WrongBranch => 1.0,
        }
    }

    pub(super) fn missing(&self, node: NodeId, slot: usize) -> f64 {
        let child = self.graph.contains(node).then(|| self.graph.children(node).get(slot)).flatten();
        child.map_or(0.0, |child| self.labelled[child.index()])
    }
}
