//! The stored form of a graph: a flat list, so that loading never recurses.

use std::fmt;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, Graph, GraphBuilder, Kind, MAX_NODES, NodeId};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Graph")]
struct StoredGraph {
    #[serde(deserialize_with = "bounded_nodes")]
    nodes: Vec<StoredNode>,
    roots: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Node")]
struct StoredNode {
    name: String,
    kind: Kind,
    children: Vec<usize>,
}

impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let indices = |nodes: &[NodeId]| nodes.iter().map(|node| node.index()).collect();
        let store = |node| StoredNode {
            name: self.name(node).into(),
            kind: self.kind(node),
            children: indices(self.children(node)),
        };
        StoredGraph { nodes: self.nodes().map(store).collect(), roots: indices(self.roots()) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Graph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredGraph::deserialize(deserializer)?;
        let mut builder = GraphBuilder::new();
        for node in stored.nodes {
            builder.add(node.name, node.kind, node.children.into_iter().map(NodeId).collect());
        }
        builder.build(stored.roots.into_iter().map(NodeId)).map_err(D::Error::custom)
    }
}

/// Stops reading at the limit, where a plain `Vec` would first load everything.
fn bounded_nodes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<StoredNode>, D::Error> {
    struct Nodes;

    impl<'de> Visitor<'de> for Nodes {
        type Value = Vec<StoredNode>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a list of nodes")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Self::Value, A::Error> {
            let mut nodes = Vec::new();
            while let Some(node) = sequence.next_element()? {
                if nodes.len() == MAX_NODES {
                    return Err(A::Error::custom(Error::TooManyNodes));
                }
                nodes.push(node);
            }
            Ok(nodes)
        }
    }

    deserializer.deserialize_seq(Nodes)
}
