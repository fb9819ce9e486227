//! A graph in Graphviz's DOT language.

use crate::{Graph, Kind};

impl Graph {
    /// The graph in Graphviz's DOT language. AND nodes are boxes, OR nodes are diamonds with dashed edges, leaves are
    /// ellipses, and roots have a double outline.
    pub fn to_dot(&self) -> String {
        let mut dot = String::from("digraph aog {\n  ordering=out;\n");
        for node in self.nodes() {
            let (shape, edge) = match self.kind(node) {
                Kind::And => ("box", ""),
                Kind::Or => ("diamond", " [style=dashed]"),
                Kind::Leaf => ("ellipse", ""),
            };
            dot += &format!("  n{} [label=\"{}\", shape={shape}];\n", node.index(), escape(self.name(node)));
            for child in self.children(node) {
                dot += &format!("  n{} -> n{}{edge};\n", node.index(), child.index());
            }
        }
        for root in self.roots() {
            dot += &format!("  n{} [peripheries=2];\n", root.index());
        }
        dot + "}\n"
    }
}

fn escape(name: &str) -> String {
    let mut label = String::with_capacity(name.len());
    for character in name.chars() {
        match character {
            '"' | '\\' => label.extend(['\\', character]),
            '\n' => label.push_str("\\n"),
            // Graphviz reads HTML entities in plain labels too.
            '&' => label.push_str("&amp;"),
            _ if character.is_control() => label.push(' '),
            _ => label.push(character),
        }
    }
    label
}
