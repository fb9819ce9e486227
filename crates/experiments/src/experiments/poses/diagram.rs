//! A small graph with shared nodes, drawn in rows.

use aog::graph::{Graph, Kind, NodeId};

use crate::plot::{Align, Drawing, MUTED, PALETTE, Style};

use super::Topology;

const WIDTH: f64 = 1060.0;
const ROW: f64 = 84.0;
/// Leaves room for a photo beside the root.
const TOP: f64 = 90.0;
/// The least distance between two nodes of a row, which is room for their names.
const SPACING: f64 = 70.0;
const RADIUS: f64 = 7.0;
const WHITE: [u8; 3] = [255; 3];

pub(super) fn draw(graph: &Graph, selected: &Topology<'_>) -> Drawing {
    let across = columns(graph);
    let top = graph.level(graph.roots()[0]);
    let place = |node: NodeId| (across[node.index()], TOP + ROW * (top - graph.level(node)) as f64);
    let is_selected = |node| selected.contains(graph.name(node));
    let mut drawing = Drawing::new(WIDTH, TOP + ROW * (top as f64 + 0.5));
    let mut edges: Vec<_> = graph.nodes().flat_map(|it| graph.children(it).iter().map(move |&to| [it, to])).collect();
    edges.sort_by_key(|ends| ends.iter().all(|&end| is_selected(end)));
    for ends in edges {
        let pen =
            if ends.into_iter().all(is_selected) { Style::stroke(PALETTE[1], 2.2) } else { Style::stroke(MUTED, 0.9) };
        drawing.line(ends.map(place), pen);
    }
    for node in graph.nodes() {
        let (x, y) = place(node);
        let colour = if is_selected(node) { PALETTE[1] } else { MUTED };
        let style = Style::stroke(colour, 2.0).filled(if graph.kind(node) == Kind::Or { WHITE } else { colour }, 1.0);
        match graph.kind(node) {
            Kind::Leaf => drawing.rectangle((x - 5.0, y - 5.0), (10.0, 10.0), style),
            _ => drawing.circle((x, y), RADIUS, style),
        }
        let width = 5.6 * graph.name(node).len() as f64;
        drawing.rectangle((x - width / 2.0, y + 11.0), (width, 12.0), Style::fill(WHITE, 0.85));
        drawing.text(graph.name(node), (x, y + 17.0), 9.5, Align::Centre);
    }
    drawing
}

/// The two lowest rows are evenly spaced. A higher node stands over its children, or beside a twin that already does.
fn columns(graph: &Graph) -> Vec<f64> {
    let mut across = vec![0.0; graph.len()];
    for level in 0..=graph.level(graph.roots()[0]) {
        let row: Vec<_> = graph.nodes().filter(|&node| graph.level(node) == level).collect();
        let mut free = 0.0;
        for (index, &node) in row.iter().enumerate() {
            let children = graph.children(node);
            across[node.index()] = match level {
                0 | 1 => WIDTH * (index as f64 + 0.5) / row.len() as f64,
                _ => {
                    (children.iter().map(|child| across[child.index()]).sum::<f64>() / children.len() as f64).max(free)
                }
            };
            free = across[node.index()] + SPACING;
        }
    }
    across
}
