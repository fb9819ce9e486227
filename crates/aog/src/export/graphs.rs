//! A model as a drawing, or as its whole graphs.

use aog_graph::{Graph, Kind, NodeId};
use aog_vision::conventions::natural_order;
use serde_json::{Value, json};

use crate::Model;
use crate::error::{Context, Result};

/// A form in which a model is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A drawing of what its classes look like, and of their parts if they are [few](MOST_WITH_PARTS).
    Svg,
    /// The same in pixels.
    Png,
    /// Its whole graphs, for Graphviz.
    Dot,
    /// The same as JSON.
    Json,
}

/// A drawing shows the parts of at most so many classes. Those of one fill a screen.
pub const MOST_WITH_PARTS: usize = 3;

/// The bytes of a file that shows a model.
pub fn model_as(model: &Model, format: Format) -> Result<Vec<u8>> {
    classes_as(model, &[], format)
}

/// The same for some of its classes, or for all if none is named.
pub fn classes_as(model: &Model, classes: &[String], format: Format) -> Result<Vec<u8>> {
    let mut graphs = model.graphs();
    graphs.retain(|(label, _)| classes.is_empty() || classes.iter().any(|class| class == label));
    graphs.sort_by(|one, other| natural_order(one.0, other.0));
    let sketches = || if graphs.len() > MOST_WITH_PARTS { Vec::new() } else { model.sketches_of(classes) };
    Ok(match format {
        Format::Svg => aog_draw::model_svg(&model.portraits(classes), &sketches()).into_bytes(),
        Format::Png => aog_draw::model_png(&model.portraits(classes), &sketches()).context("the drawing")?,
        Format::Dot => graphs.into_iter().map(|(_, graph)| graph.to_dot()).collect::<String>().into_bytes(),
        Format::Json => {
            let classes: Value = graphs.into_iter().map(|(label, graph)| graph_json(label, graph)).collect();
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
