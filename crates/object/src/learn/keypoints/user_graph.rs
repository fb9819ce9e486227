//! The tree of parts, from a graph that the user wrote.

use aog_graph::{Graph, Kind, NodeId};
use aog_vision::Skeleton;

use super::structure::{Branch, Plan};
use crate::Error;
use crate::learn::node::Node;
use crate::level::Level;
use crate::model::MOST_PARTS;

/// Each branch needs a type of its own.
const MOST_BRANCHES: usize = 16;

/// An AND node becomes a part, and an OR node a part whose types are those of its branches. A node that several parents
/// share becomes a part for each.
pub(super) fn follow(graph: &Graph, skeleton: &Skeleton) -> Result<Plan, Error> {
    let &[root] = graph.roots() else { return Err(Error::UnusableGraph("it must have one root".into())) };
    if graph.kind(root) == Kind::Leaf {
        return Err(Error::UnusableGraph("its root must be an AND or an OR".into()));
    }
    let mut plan = Plan::default();
    let whole = add(&mut plan, root, graph, skeleton)?;
    plan.nodes[whole].level = Level::Whole;
    Ok(plan)
}

fn add(plan: &mut Plan, node: NodeId, graph: &Graph, skeleton: &Skeleton) -> Result<usize, Error> {
    let name = graph.name(node);
    if plan.nodes.len() + graph.level(node) >= MOST_PARTS {
        return Err(Error::UnusableGraph(format!("it unfolds to more than the limit of {MOST_PARTS} parts")));
    }
    if graph.kind(node) == Kind::Leaf {
        let point = skeleton.names().iter().position(|known| known == name);
        let point = point.ok_or_else(|| Error::UnusableGraph(format!("its leaf `{name}` is not a keypoint")))?;
        return Ok(plan.add_keypoint(point, skeleton, Vec::new()));
    }
    let mut known = Vec::<(NodeId, usize)>::new();
    let mut branches = Vec::new();
    for branch in alternatives(node, graph)? {
        let mut children = Vec::new();
        for &member in
            if graph.kind(branch) == Kind::Leaf { std::slice::from_ref(&branch) } else { graph.children(branch) }
        {
            let part = match known.iter().find(|(other, _)| *other == member) {
                Some(&(_, part)) => part,
                None => add(plan, member, graph, skeleton)?,
            };
            known.push((member, part));
            children.push(part);
        }
        branches.push(Branch { name: graph.name(branch).to_owned(), children });
    }
    let mut children: Vec<usize> = known.into_iter().map(|(_, part)| part).collect();
    children.sort_unstable();
    children.dedup();
    let is_low = children.iter().all(|&child| plan.nodes[child].level == Level::Point);
    let over = Node::over(if is_low { Level::Triplet } else { Level::Group }, children, &plan.nodes);
    let part = plan.add(Node { name: Some(name.to_owned()), ..over }, None);
    plan.branches[part] = branches;
    Ok(part)
}

/// The AND nodes and leaves that a node may turn out to be.
fn alternatives(node: NodeId, graph: &Graph) -> Result<Vec<NodeId>, Error> {
    let mut found = Vec::new();
    let mut waiting = vec![node];
    let mut seen = std::collections::BTreeSet::new();
    while let Some(next) = waiting.pop() {
        match graph.kind(next) {
            _ if !seen.insert(next.index()) => {}
            Kind::Or => waiting.extend(graph.children(next).iter().rev()),
            _ => found.push(next),
        }
    }
    if found.len() > MOST_BRANCHES {
        return Err(Error::UnusableGraph(format!(
            "`{}` has more than the limit of {MOST_BRANCHES} branches",
            graph.name(node)
        )));
    }
    Ok(found)
}
