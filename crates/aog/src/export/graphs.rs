//! A model as a drawing, or as its whole graphs.

use aog_graph::{Graph, Kind, NodeId};
use serde_json::{Value, json};

use crate::Model;
use crate::error::{Context, Result};

/// A form in which a model is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A drawing of its parts and their types.
    Svg,
    /// The same in pixels.
    Png,
    /// Its whole graphs, for Graphviz.
    Dot,
    /// The same as JSON.
    Json,
}

/// The bytes of a file that shows a model.
pub fn model_as(model: &Model, format: Format) -> Result<Vec<u8>> {
    Ok(match format {
        Format::Svg => aog_draw::sketch_svg(&model.sketches()).into_bytes(),
        Format::Png => aog_draw::sketch_png(&model.sketches()).context("the drawing")?,
        Format::Dot => model.graphs().into_iter().map(|(_, graph)| graph.to_dot()).collect::<String>().into_bytes(),
        Format::Json => {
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
