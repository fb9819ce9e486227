//! Graphs as functions of bits.

mod builder;
mod disagreement;
mod dnf;
mod evaluate;
mod language;
mod layers;
#[cfg(feature = "serde")]
mod wire;

pub use builder::BooleanBuilder;
pub use disagreement::Disagreement;
pub use dnf::Dnf;
pub use layers::Shape;

use crate::error::{at_most, same};
use crate::{Error, Graph, Kind, NodeId};

/// An input is allocated whole when the language is sampled, so a stored graph may not claim just any length.
const MAX_TERMINALS: usize = 1 << 28;

/// A demand on one bit of the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    /// The bit, from 0.
    pub terminal: usize,
    /// The value that it must have.
    pub is_on: bool,
}

/// When a node is true.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Rule {
    Reads(Literal),
    /// At least so many children are: all for an AND, one for an OR.
    Needs(usize),
}

/// An AND/OR graph that accepts or rejects vectors of bits, the *terminals*. Those it accepts are its *language*.
///
/// A leaf is true if its bit has the value it asks for, an OR if any child is true, and an AND if all are. A *vote*, or
/// Bernoulli gate, is an AND that is content with a quorum of its children.
///
/// ```
/// use aog_graph::BooleanBuilder;
///
/// let mut builder = BooleanBuilder::new(5);
/// let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|terminal| builder.on("stroke", terminal));
/// let (head, ear) = (builder.vote("head", 2, [a, b, c]), builder.or("ear", [d, e]));
/// let face = builder.and("face", [head, ear]);
/// let graph = builder.build(face)?;
///
/// assert!(graph.evaluate(&[true, false, true, false, true])?);
/// assert_eq!(graph.language()?.count(), 4 * 3);
/// assert_eq!(graph.to_dnf(100)?.terms().len(), 3 * 2);
/// # Ok::<(), aog_graph::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct BooleanGraph {
    /// It has one root.
    graph: Graph,
    terminals: usize,
    rules: Vec<Rule>,
}

impl BooleanGraph {
    /// Reads a graph as a function: its leaves, in the order of [`Graph::nodes`], ask for bits 0, 1, 2… to be ON.
    ///
    /// # Errors
    ///
    /// If the root is not in the graph.
    pub fn from_graph(graph: &Graph, root: NodeId) -> Result<Self, Error> {
        if !graph.contains(root) {
            return Err(Error::UnknownNode { index: root.index() });
        }
        let mut terminals = 0;
        let rule = |node| match graph.kind(node) {
            Kind::And => Rule::Needs(graph.children(node).len()),
            Kind::Or => Rule::Needs(1),
            Kind::Leaf => {
                terminals += 1;
                Rule::Reads(Literal { terminal: terminals - 1, is_on: true })
            }
        };
        let rules = graph.nodes().map(rule).collect();
        Self::new(Graph { roots: vec![root], ..graph.clone() }, terminals, rules)
    }

    fn new(graph: Graph, terminals: usize, rules: Vec<Rule>) -> Result<Self, Error> {
        at_most("the number of terminals", MAX_TERMINALS, terminals)?;
        if rules.len() != graph.len() || graph.roots().len() != 1 {
            return Err(Error::MismatchedRules);
        }
        for (node, &rule) in graph.nodes().zip(&rules) {
            let name = || graph.name(node).into();
            let children = graph.children(node).len();
            match (graph.kind(node), rule) {
                (Kind::Leaf, Rule::Reads(Literal { terminal, .. })) if terminal >= terminals => {
                    return Err(Error::UnknownTerminal { name: name(), terminal, terminals });
                }
                (Kind::Leaf, Rule::Reads(_)) | (Kind::Or, Rule::Needs(1)) => {}
                (Kind::And, Rule::Needs(needed)) if (1..=children).contains(&needed) => {}
                (Kind::And | Kind::Or, Rule::Needs(needed)) => {
                    return Err(Error::Quorum { name: name(), needed, children });
                }
                _ => return Err(Error::MismatchedRules),
            }
        }
        Ok(Self { graph, terminals, rules })
    }

    /// The nodes, with their names and children. Votes are AND nodes there.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The node whose value is the graph's.
    pub fn root(&self) -> NodeId {
        self.graph.roots()[0]
    }

    /// The number of bits in an input.
    pub fn terminals(&self) -> usize {
        self.terminals
    }

    /// What a leaf asks for; `None` at other nodes.
    pub fn literal(&self, node: NodeId) -> Option<Literal> {
        if let Rule::Reads(literal) = self.rules.get(node.index())? { Some(*literal) } else { None }
    }

    /// How many of a node's children must be true; `None` at leaves.
    pub fn quorum(&self, node: NodeId) -> Option<usize> {
        if let Rule::Needs(needed) = self.rules.get(node.index())? { Some(*needed) } else { None }
    }

    /// The nodes that the root depends on, children first.
    fn reached(&self) -> Vec<NodeId> {
        self.reached_from(self.root(), |node| self.graph.children(node))
    }

    /// The same from any node, and along other edges, which must also lead to earlier nodes.
    fn reached_from<'a>(&self, root: NodeId, children: impl Fn(NodeId) -> &'a [NodeId]) -> Vec<NodeId> {
        let mut is_reached = vec![false; self.graph.len()];
        is_reached[root.index()] = true;
        for node in self.graph.nodes().rev() {
            if is_reached[node.index()] {
                children(node).iter().for_each(|child| is_reached[child.index()] = true);
            }
        }
        self.graph.nodes().filter(|node| is_reached[node.index()]).collect()
    }

    fn check_input(&self, bits: usize) -> Result<(), Error> {
        same("the length of an input", self.terminals, bits)
    }
}
