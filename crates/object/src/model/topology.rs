//! The AND/OR graph of a tree of typed parts.
//!
//! Each type of a part is an AND node (a leaf, for an outline point). Below it stands one OR node for each child
//! part, which picks that child's type. These OR nodes differ in their biases but share the type nodes below them, so
//! the graph is a DAG whose size grows with the number of types, not with the number of their combinations.

use aog_graph::{Count, Graph, GraphBuilder, NodeId};

use super::PartModel;
use crate::Error;
use crate::level::Level;

/// What a node of the graph stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// One type of a part.
    Type { part: usize, branch: usize },
    /// The choice of a part's type, under a type of its parent.
    Choice { part: usize, under: Option<Under> },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Under {
    pub(crate) parent: usize,
    pub(crate) branch: usize,
    pub(crate) slot: usize,
}

impl Role {
    pub(crate) fn part(self) -> usize {
        let (Self::Type { part, .. } | Self::Choice { part, .. }) = self;
        part
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Topology {
    pub(crate) graph: Graph,
    pub(crate) root: NodeId,
    roles: Vec<Role>,
}

impl Topology {
    /// The graph of the whole, and of the parts that it reaches without going below `lowest`.
    pub(crate) fn new(parts: &[PartModel], lowest: Level) -> Result<Self, Error> {
        let root = parts.len().checked_sub(1).ok_or(Error::InvalidModel("it has no parts"))?;
        let mut reached = vec![false; parts.len()];
        reached[root] = true;
        for (part, model) in parts.iter().enumerate().rev() {
            model.children.iter().for_each(|&child| reached[child] = reached[part] && parts[child].level >= lowest);
        }
        let mut builder = GraphBuilder::new();
        let mut roles = Vec::new();
        let mut type_nodes: Vec<Vec<NodeId>> = vec![Vec::new(); parts.len()];
        for (part, model) in parts.iter().enumerate().filter(|&(part, _)| reached[part]) {
            for (branch, kind) in model.types.iter().enumerate() {
                let mut choices = Vec::new();
                for (slot, link) in kind.links.iter().enumerate().take_while(|(_, link)| reached[link.child]) {
                    choices.push(builder.or(&parts[link.child].name, type_nodes[link.child].iter().copied()));
                    roles.push(Role::Choice { part: link.child, under: Some(Under { parent: part, branch, slot }) });
                }
                let name = format!("{} type {branch}", kind.name.as_ref().unwrap_or(&model.name));
                type_nodes[part].push(if choices.is_empty() { builder.leaf(name) } else { builder.and(name, choices) });
                roles.push(Role::Type { part, branch });
            }
        }
        let choice = builder.or(&parts[root].name, type_nodes.swap_remove(root));
        roles.push(Role::Choice { part: root, under: None });
        Ok(Self { graph: builder.build([choice])?, root: choice, roles })
    }

    pub(crate) fn role(&self, node: NodeId) -> Role {
        self.roles[node.index()]
    }
}

/// The parse trees that differ in more than the types of one named branch; `None` if no branch has a name.
pub(super) fn topologies(parts: &[PartModel]) -> Option<Count> {
    parts.last()?.types.first()?.name.as_ref()?;
    let mut builder = GraphBuilder::new();
    let mut nodes = Vec::<NodeId>::new();
    for part in parts {
        let mut branches = Vec::new();
        for kind in part.types.chunk_by(|a, b| a.name == b.name).map(|alike| &alike[0]) {
            let children: Vec<NodeId> = kind.links.iter().map(|link| nodes[link.child]).collect();
            branches.push(if children.is_empty() {
                builder.leaf(&part.name)
            } else {
                builder.and(&part.name, children)
            });
        }
        nodes.push(builder.or(&part.name, branches));
    }
    let root = *nodes.last()?;
    Some(builder.build([root]).ok()?.count(root))
}
