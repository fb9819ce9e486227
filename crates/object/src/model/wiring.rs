//! The AND/OR graph of a tree of typed parts.
//!
//! Each type of a part is an AND node (a leaf, for an outline point). Below it stands one OR node for each child
//! part, which picks that child's type. These OR nodes differ in their biases but share the type nodes below them, so
//! the graph is a DAG whose size grows with the number of types, not with the number of their combinations.

use aog_graph::{Graph, GraphBuilder, NodeId};

use super::{Level, PartModel};
use crate::Error;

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
pub(crate) struct Wiring {
    pub(crate) graph: Graph,
    pub(crate) root: NodeId,
    roles: Vec<Role>,
}

impl Wiring {
    /// The graph of the parts at `lowest` and above.
    pub(crate) fn new(label: &str, parts: &[PartModel], lowest: Level) -> Result<Self, Error> {
        let (mut builder, mut roles) = (GraphBuilder::new(), Vec::new());
        let mut type_nodes: Vec<Vec<NodeId>> = vec![Vec::new(); parts.len()];
        for (part, model) in parts.iter().enumerate().filter(|(_, model)| model.level >= lowest) {
            for branch in 0..model.types.len() {
                let mut choices = Vec::new();
                for (slot, &child) in model.children.iter().enumerate().filter(|_| model.level > lowest) {
                    choices.push(builder.or(part_name(label, parts, child), type_nodes[child].iter().copied()));
                    roles.push(Role::Choice { part: child, under: Some(Under { parent: part, branch, slot }) });
                }
                let name = format!("{} type {branch}", part_name(label, parts, part));
                type_nodes[part].push(if choices.is_empty() { builder.leaf(name) } else { builder.and(name, choices) });
                roles.push(Role::Type { part, branch });
            }
        }
        let root = builder.or(label, type_nodes.pop().unwrap_or_default());
        roles.push(Role::Choice { part: type_nodes.len(), under: None });
        Ok(Self { graph: builder.build([root])?, root, roles })
    }

    pub(crate) fn role(&self, node: NodeId) -> Role {
        self.roles[node.index()]
    }
}

/// The class's label for the whole object, and else the level with the part's number in it.
pub(crate) fn part_name(label: &str, parts: &[PartModel], part: usize) -> String {
    match parts[part].level {
        Level::Whole => label.to_owned(),
        level => format!("{}{}", level.noun(), parts[..part].iter().filter(|other| other.level == level).count()),
    }
}
