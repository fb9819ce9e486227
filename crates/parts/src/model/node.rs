//! The graph of a model: each node is an OR of branches, and each branch an AND of terminals and of other nodes.

use std::collections::HashSet;
use std::sync::Arc;

use aog_vision::Rect;

use crate::features::cells::{Cell, Element, cell, plus, point};

/// A lone example keeps its specks and flaws, so its quorums are lower. That makes a search three times as long.
const USUAL_QUORUM: u8 = 85;
const LONE_QUORUM: u8 = 70;

/// Whoever uses a part holds the same node.
#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) name: String,
    /// At least one.
    pub(crate) branches: Vec<Branch>,
}

#[derive(Debug, Clone)]
pub(crate) struct Branch {
    /// A branch has elements or children, never both.
    pub(crate) elements: Vec<Element>,
    pub(crate) children: Vec<Child>,
    /// Its box, from the middle of its anchor cell.
    pub(crate) bounds: Rect,
    /// The elements in it and below it, taking the mean at each OR.
    pub(crate) size: f32,
    /// The share of its elements or children that make a detection, in percent.
    pub(crate) quorum_percent: u8,
}

#[derive(Debug, Clone)]
pub(crate) struct Child {
    pub(crate) node: Arc<Node>,
    /// Where its anchor rests.
    pub(crate) at: Cell,
    /// How many cells it may move from there, each way.
    pub(crate) slack: i32,
}

impl Branch {
    pub(crate) fn of_elements(elements: Vec<Element>) -> Self {
        let bounds = Rect::around(elements.iter().map(|element| point(element.at))).grown(0.5);
        Self { size: elements.len() as f32, elements, children: Vec::new(), bounds, quorum_percent: USUAL_QUORUM }
    }

    pub(crate) fn of_children(children: Vec<Child>, bounds: Rect) -> Self {
        let size = children.iter().map(|child| child.node.size()).sum();
        Self { size, elements: Vec::new(), children, bounds, quorum_percent: USUAL_QUORUM }
    }

    /// The same with the quorum that suits a shape which so many examples voted on.
    pub(crate) fn learned_from(self, examples: usize) -> Self {
        Self { quorum_percent: if examples > 1 { USUAL_QUORUM } else { LONE_QUORUM }, ..self }
    }

    /// How many of so many votes make a detection.
    pub(crate) fn quorum(&self, votes: usize) -> usize {
        ((usize::from(self.quorum_percent) * votes + 50) / 100).max(1)
    }

    /// No element lies further from the anchor along either axis, however the parts move; nor does the box.
    pub(crate) fn reach(&self) -> i32 {
        let far = |(x, y): Cell| x.abs().max(y.abs());
        let children = self.children.iter().map(|child| far(child.at) + child.slack + child.node.reach());
        children.chain(self.bounds.corners().map(|corner| far(cell(corner)) + 1)).max().unwrap_or(0)
    }

    /// Its elements with every part at rest, in its first branch.
    pub(crate) fn resting_elements(&self) -> Vec<Element> {
        let below = self.children.iter().flat_map(|child| {
            let elements = child.node.branches[0].resting_elements();
            elements.into_iter().map(|element| Element { at: plus(element.at, child.at), ..element })
        });
        below.chain(self.elements.iter().copied()).collect()
    }
}

impl Node {
    pub(crate) fn new(name: impl Into<String>, branches: Vec<Branch>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), branches })
    }

    pub(crate) fn size(&self) -> f32 {
        self.branches.iter().map(|branch| branch.size).sum::<f32>() / self.branches.len() as f32
    }

    pub(crate) fn reach(&self) -> i32 {
        self.branches.iter().map(Branch::reach).max().unwrap_or(0)
    }

    /// Whether it is made of terminals, rather than of parts.
    pub(crate) fn is_piece(&self) -> bool {
        self.branches.iter().all(|branch| branch.children.is_empty())
    }

    /// The same for every use of a node, and for no other node that is alive.
    pub(crate) fn identity(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

/// These nodes and all below them, each once and after its children.
pub(crate) fn descendants<'a>(roots: impl IntoIterator<Item = &'a Arc<Node>>) -> Vec<&'a Arc<Node>> {
    fn visit<'a>(node: &'a Arc<Node>, seen: &mut HashSet<usize>, order: &mut Vec<&'a Arc<Node>>) {
        if seen.insert(node.identity()) {
            let children = node.branches.iter().flat_map(|branch| &branch.children);
            children.for_each(|child| visit(&child.node, seen, order));
            order.push(node);
        }
    }
    let mut seen = HashSet::new();
    let mut order = Vec::new();
    roots.into_iter().for_each(|root| visit(root, &mut seen, &mut order));
    order
}
