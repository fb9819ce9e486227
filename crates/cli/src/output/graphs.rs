//! A model as a drawing, or as its whole graphs.

use anyhow::Result;
use aog::Model;
use aog::graph::{Graph, Kind, NodeId};
use serde_json::{Value, json};

use crate::arguments::Export;

pub(crate) fn export(model: &Model, format: Export) -> Result<Vec<u8>> {
    Ok(match format {
        Export::Svg => aog::draw::sketch_svg(&model.sketches()).into_bytes(),
        Export::Png => aog::draw::sketch_png(&model.sketches())?,
        Export::Dot => model.graphs().into_iter().map(|(_, graph)| graph.to_dot()).collect::<String>().into_bytes(),
        Export::Json => {
            let classes: Value = model.graphs().into_iter().map(|(label, graph)| graph_json(label, graph)).collect();
            format!("{}\n", json!({"kind": model.kind(), "classes": classes})).into_bytes()
        }
    })
}

fn graph_json(label: &str, graph: &Graph) -> Value {
    let ids = |nodes: &[NodeId]| nodes.iter().map(|node| node.index()).collect::<Value>();
    let node_json = |node: NodeId| {
        let kind = match graph.kind(node) {
            Kind::And => "and",
            Kind::Or => "or",
            Kind::Leaf => "leaf",
        };
        json!({"id": node.index(), "name": graph.name(node), "kind": kind, "children": ids(graph.children(node))})
    };
    json!({"label": label, "roots": ids(graph.roots()), "nodes": graph.nodes().map(node_json).collect::<Value>()})
}
