//! The stored form of a model. These types never change: a new format gets new ones, and a migration from these.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use aog_vision::Rect;
use aog_vision::terminals::TerminalKind;
use serde::{Deserialize, Serialize};

use super::{Branch, Child, Class, Element, Node, PartsModel, descendants};
use crate::Error;

/// The version of the form in which a [`PartsModel`] is serialised.
///
/// That form does not hold its version: store it beside the bytes, as the model files of `aog` do.
pub const FORMAT_VERSION: u32 = 1;

/// A kind is stored as its place in this list.
const KINDS: [TerminalKind; 3] = [TerminalKind::Ink, TerminalKind::Sketch, TerminalKind::Gabor];
/// Limits that no trained model nears, and that keep the work of a parse bounded.
const MOST_DEPTH: usize = 16;
const MOST_REACH: i32 = 512;
const MOST_SLACK: u8 = 16;
const MOST_UNFOLDED: usize = 900_000;

#[derive(Serialize, Deserialize)]
pub(super) struct ModelV1 {
    terminals: u8,
    /// Each after its children.
    nodes: Vec<NodeV1>,
    classes: Vec<ClassV1>,
}

#[derive(Serialize, Deserialize)]
struct NodeV1 {
    name: String,
    /// Each with its quorum, in percent.
    branches: Vec<(BranchV1, u8)>,
}

#[derive(Serialize, Deserialize)]
enum BranchV1 {
    /// Column, row and channel.
    Elements(Vec<(i16, i16, u8)>),
    /// Node, column, row and slack; then the box.
    Children(Vec<(u32, i16, i16, u8)>, [f32; 4]),
}

#[derive(Serialize, Deserialize)]
struct ClassV1 {
    root: u32,
    cell: f32,
    sizes: (f32, f32),
    quarters: [bool; 4],
    threshold: f32,
}

impl From<&PartsModel> for ModelV1 {
    fn from(model: &PartsModel) -> Self {
        let nodes = descendants(model.classes.iter().map(|class| &class.root));
        let indices: HashMap<usize, u32> = nodes.iter().map(|node| node.identity()).zip(0..).collect();
        let element = |element: &Element| (element.at.0 as i16, element.at.1 as i16, element.channel);
        let child =
            |child: &Child| (indices[&child.node.identity()], child.at.0 as i16, child.at.1 as i16, child.slack as u8);
        let branch = |Branch { elements, children, bounds, .. }: &Branch| match children[..] {
            [] => BranchV1::Elements(elements.iter().map(element).collect()),
            _ => BranchV1::Children(
                children.iter().map(child).collect(),
                [bounds.x, bounds.y, bounds.width, bounds.height],
            ),
        };
        let node = |node: &&Arc<Node>| NodeV1 {
            name: node.name.clone(),
            branches: node.branches.iter().map(|each| (branch(each), each.quorum_percent)).collect(),
        };
        let class = |&Class { ref root, cell, sizes, quarters, threshold, .. }: &Class| ClassV1 {
            root: indices[&root.identity()],
            cell,
            sizes,
            quarters,
            threshold,
        };
        Self {
            terminals: KINDS.iter().position(|&kind| kind == model.terminals).unwrap_or(KINDS.len()) as u8,
            nodes: nodes.iter().map(node).collect(),
            classes: model.classes.iter().map(class).collect(),
        }
    }
}

fn require(holds: bool, fault: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::InvalidModel(fault)) }
}

/// A node that has passed its checks.
struct Loaded {
    node: Arc<Node>,
    depth: usize,
    /// Its nodes and elements, counted once for each use.
    unfolded: usize,
}

impl TryFrom<ModelV1> for PartsModel {
    type Error = Error;

    fn try_from(stored: ModelV1) -> Result<Self, Error> {
        let &terminals = KINDS.get(usize::from(stored.terminals)).ok_or(Error::InvalidModel("unknown terminals"))?;
        let mut nodes = Vec::new();
        for node in stored.nodes {
            nodes.push(node.load(&nodes, terminals)?);
        }
        let classes = stored.classes.iter().map(|class| class.load(&nodes)).collect::<Result<Vec<_>, _>>()?;
        require(!classes.is_empty(), "it has no class")?;
        require(classes.is_sorted_by(|a, b| a.label() < b.label()), "its classes repeat or are out of order")?;
        Ok(Self { terminals, classes })
    }
}

fn earlier(nodes: &[Loaded], index: u32) -> Result<&Loaded, Error> {
    nodes.get(index as usize).ok_or(Error::InvalidModel("a part is used before it is given"))
}

impl NodeV1 {
    fn load(self, nodes: &[Loaded], terminals: TerminalKind) -> Result<Loaded, Error> {
        let (mut branches, mut depth, mut unfolded) = (Vec::new(), 1, 1);
        for (branch, quorum_percent) in self.branches {
            let branch = match branch {
                BranchV1::Elements(elements) => {
                    let is_known = |&(_, _, channel): &(_, _, u8)| usize::from(channel) < terminals.channels();
                    require(
                        elements.iter().all(is_known) && elements.len() <= u16::MAX.into(),
                        "an element is unknown",
                    )?;
                    let element = |(x, y, channel): (i16, i16, u8)| Element { at: (x.into(), y.into()), channel };
                    Branch::of_elements(elements.into_iter().map(element).collect())
                }
                BranchV1::Children(uses, [x, y, width, height]) => {
                    let is_near = [x, y, width, height].iter().all(|side| side.abs() <= 2.0 * MOST_REACH as f32);
                    require(is_near && width > 0.0 && height > 0.0, "a box is out of range")?;
                    let mut children = Vec::new();
                    for (index, x, y, slack) in uses {
                        let child = earlier(nodes, index)?;
                        require(slack <= MOST_SLACK, "a part moves too far")?;
                        (depth, unfolded) = (depth.max(child.depth + 1), unfolded + child.unfolded);
                        children.push(Child {
                            node: child.node.clone(),
                            at: (x.into(), y.into()),
                            slack: slack.into(),
                        });
                    }
                    Branch::of_children(children, Rect::new(x, y, width, height))
                }
            };
            unfolded += 1 + branch.elements.len();
            require(branch.size > 0.0, "a part has an empty branch")?;
            require(depth <= MOST_DEPTH && unfolded <= MOST_UNFOLDED, "a part is too deep or too large")?;
            require(branch.reach() <= MOST_REACH, "a part reaches too far")?;
            require(quorum_percent <= 100, "a quorum is more than all")?;
            branches.push(Branch { quorum_percent, ..branch });
        }
        require(!self.name.is_empty() && !branches.is_empty(), "a part has no name or no branch")?;
        Ok(Loaded { node: Node::new(self.name, branches), depth, unfolded })
    }
}

impl ClassV1 {
    fn load(&self, nodes: &[Loaded]) -> Result<Class, Error> {
        let Self { root, cell, sizes, quarters, threshold } = *self;
        let is_ordered = 1e-3 <= sizes.0 && sizes.0 <= sizes.1 && sizes.1 <= 1e3;
        require(is_ordered && (1e-2..=1e5).contains(&cell) && threshold.abs() <= 2.0, "a number is out of range")?;
        require(quarters.contains(&true), "a class stands at no angle")?;
        Ok(Class { root: earlier(nodes, root)?.node.clone(), cell, sizes, quarters, threshold, graph: OnceLock::new() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sound() -> ModelV1 {
        let piece =
            NodeV1 { name: "piece".into(), branches: vec![(BranchV1::Elements(vec![(0, 0, 7), (1, 0, 2)]), 85)] };
        let uses = BranchV1::Children(vec![(0, -3, 0, 2), (0, 3, 1, 1)], [-5.0, -2.0, 10.0, 4.0]);
        let class = ClassV1 { root: 1, cell: 2.0, sizes: (1.0, 1.2), quarters: [true; 4], threshold: 0.7 };
        ModelV1 {
            terminals: 1,
            nodes: vec![piece, NodeV1 { name: "pair".into(), branches: vec![(uses, 70)] }],
            classes: vec![class],
        }
    }

    #[test]
    fn a_shared_part_stays_shared() {
        let model = PartsModel::try_from(sound()).unwrap();
        let children = &model.classes[0].root.branches[0].children;
        assert!(Arc::ptr_eq(&children[0].node, &children[1].node));
        assert_eq!(ModelV1::from(&model).nodes.len(), 2);
    }

    #[test]
    fn broken_models_are_refused() {
        fn uses(uses: Vec<(u32, i16, i16, u8)>) -> Vec<(BranchV1, u8)> {
            vec![(BranchV1::Children(uses, [0.0, 0.0, 1.0, 1.0]), 85)]
        }
        let faults: [fn(&mut ModelV1); 13] = [
            |model| model.nodes[0].branches[0].1 = 101,
            |model| model.terminals = 0,
            |model| model.terminals = 3,
            |model| model.classes.clear(),
            |model| model.classes[0].root = 2,
            |model| model.classes[0].cell = f32::NAN,
            |model| model.classes[0].sizes = (2.0, 1.0),
            |model| model.nodes[0].branches.clear(),
            |model| model.nodes[1].branches = uses(vec![]),
            |model| model.nodes[1].branches = uses(vec![(1, 0, 0, 0)]),
            |model| model.nodes[1].branches = uses(vec![(0, i16::MIN, 0, 0)]),
            |model| model.nodes[1].branches = uses(vec![(0, 0, 0, 200)]),
            // Each node doubles the one before it many times over.
            |model| {
                model
                    .nodes
                    .extend((1..6).map(|below| NodeV1 { name: "n".into(), branches: uses(vec![(below, 0, 0, 0); 30]) }))
            },
        ];
        for (index, fault) in faults.into_iter().enumerate() {
            let mut model = sound();
            fault(&mut model);
            assert!(PartsModel::try_from(model).is_err(), "fault {index}");
        }
    }
}
