//! From a list of nodes to a graph, judging how they fit together.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use aog_graph::{Graph, GraphBuilder, MAX_DEPTH, NodeId};

use super::fault::{Fault, suggestion};
use super::statements::{Mention, Statement};

struct Assembly<'a> {
    statements: HashMap<&'a str, &'a Statement>,
    builder: GraphBuilder,
    built: HashMap<&'a str, Built<'a>>,
    /// The nodes that wait for the one in hand, outermost first.
    path: Vec<&'a str>,
}

#[derive(Clone)]
struct Built<'a> {
    id: NodeId,
    level: usize,
    /// Those that some parse of the node holds.
    keypoints: BTreeSet<&'a str>,
}

pub(super) fn assemble(statements: &[Statement], keypoints: &[String]) -> Result<Graph, Fault> {
    check_names(statements, keypoints)?;
    let mut assembly = Assembly {
        statements: statements.iter().map(|statement| (statement.node.name.as_str(), statement)).collect(),
        builder: GraphBuilder::new(),
        built: HashMap::new(),
        path: Vec::new(),
    };
    // All of them, and before the root is sought, so that a cycle is reported as one wherever it lies.
    statements.iter().try_for_each(|statement| assembly.build(&statement.node).map(drop))?;
    let root = root(statements)?;
    let id = assembly.build(root)?.id;
    assembly.builder.build([id]).map_err(|error| Fault(root.at, error.to_string()))
}

fn check_names(statements: &[Statement], keypoints: &[String]) -> Result<(), Fault> {
    let points = || keypoints.iter().map(String::as_str);
    let known = || points().chain(statements.iter().map(|statement| statement.node.name.as_str()));
    let is_point: HashSet<_> = points().collect();
    let is_known: HashSet<_> = known().collect();
    for Statement { node, children, .. } in statements {
        if is_point.contains(node.name.as_str()) {
            return Err(Fault(node.at, format!("`{}` is a keypoint; give the node another name", node.name)));
        }
        if let Some(Mention { name, at }) = children.iter().find(|child| !is_known.contains(child.name.as_str())) {
            let hint = suggestion(name, known().filter(|other| *other != node.name));
            let hint = hint.unwrap_or_else(|| format!("; the keypoints are {}", keypoints.join(", ")));
            return Err(Fault(*at, format!("`{name}` is neither a node nor a keypoint{hint}")));
        }
    }
    Ok(())
}

fn root(statements: &[Statement]) -> Result<&Mention, Fault> {
    let children: HashSet<_> = statements.iter().flat_map(|it| &it.children).map(|child| &child.name).collect();
    let mut roots = statements.iter().map(|statement| &statement.node).filter(|node| !children.contains(&node.name));
    match (roots.next(), roots.next()) {
        (Some(root), None) => Ok(root),
        (Some(first), Some(Mention { name, at })) => {
            Err(Fault(*at, format!("no node lists `{name}` or `{}`, and a graph has only one root", first.name)))
        }
        (None, _) => Err(Fault(0, "the graph has no root, since no node is stated".into())),
    }
}

impl<'a> Assembly<'a> {
    fn build(&mut self, Mention { name, at }: &'a Mention) -> Result<Built<'a>, Fault> {
        if let Some(built) = self.built.get(name.as_str()) {
            return Ok(built.clone());
        }
        if let Some(start) = self.path.iter().position(|outer| outer == name) {
            return Err(Fault(*at, format!("`{name}` contains itself: {} → {name}", self.path[start..].join(" → "))));
        }
        let too_deep = || Fault(*at, format!("at `{name}` the graph exceeds the depth limit of {MAX_DEPTH}"));
        let built = match self.statements.get(name.as_str()) {
            Some(_) if self.path.len() >= MAX_DEPTH => return Err(too_deep()),
            Some(statement) => self.join(statement)?,
            None => Built { id: self.builder.leaf(name), level: 0, keypoints: [name.as_str()].into() },
        };
        if built.level > MAX_DEPTH {
            return Err(too_deep());
        }
        self.built.insert(name, built.clone());
        Ok(built)
    }

    fn join(&mut self, Statement { node, is_and, children }: &'a Statement) -> Result<Built<'a>, Fault> {
        let mut ids = Vec::new();
        let mut level = 0;
        let mut owners = BTreeMap::new();
        self.path.push(&node.name);
        for child in children {
            let built = self.build(child)?;
            for keypoint in built.keypoints {
                // Children choose their branches freely, so if both may hold a point then some parse holds it twice.
                if let Some(earlier) = owners.insert(keypoint, &child.name).filter(|_| *is_and) {
                    let parent = &node.name;
                    let later = &child.name;
                    let fault =
                        format!("`{parent}` uses the keypoint `{keypoint}` twice, in `{earlier}` and `{later}`");
                    return Err(Fault(child.at, fault));
                }
            }
            ids.push(built.id);
            level = level.max(built.level + 1);
        }
        self.path.pop();
        let id = if *is_and { self.builder.and(&node.name, ids) } else { self.builder.or(&node.name, ids) };
        Ok(Built { id, level, keypoints: owners.into_keys().collect() })
    }
}
