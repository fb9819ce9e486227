//! The head of a report: its markup, styles and scripts, and what they must know before the first photo.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::script_text;
use crate::markup::Text;
use crate::palette::Colour;
use crate::portrait::Portrait;
use crate::raster::address;

const STYLES: [&str; 3] =
    [include_str!("page/base.css"), include_str!("page/overview.css"), include_str!("page/viewer.css")];
/// They run as one module, and each uses only those before it.
const SCRIPTS: [&str; 15] = [
    include_str!("page/dom.js"),
    include_str!("page/data.js"),
    include_str!("page/checks.js"),
    include_str!("page/filters.js"),
    include_str!("page/picture.js"),
    include_str!("page/landmarks.js"),
    include_str!("page/marks.js"),
    include_str!("page/closeups.js"),
    include_str!("page/viewport.js"),
    include_str!("page/tree.js"),
    include_str!("page/panel.js"),
    include_str!("page/viewer.js"),
    include_str!("page/counts.js"),
    include_str!("page/overview.js"),
    include_str!("page/main.js"),
];

/// `model` is the key of the body that holds the model's drawings.
pub(super) fn write_head(
    out: &mut dyn Write,
    [title, subtitle]: [&str; 2],
    portraits: &[Portrait],
    folder: Option<String>,
    model: Option<u32>,
) -> io::Result<()> {
    /// For classes that only the labels have, and for the parts of a parse.
    const SPARE_COLOURS: usize = 16;
    let class = |portrait: &Portrait| {
        json!([portrait.label, portrait.example().map(|drawing| address("svg+xml", drawing.svg().as_bytes()))])
    };
    let classes: Value = portraits.iter().map(class).collect();
    let colours: Value = (0..portraits.len() + SPARE_COLOURS).map(|at| Colour::of_class(at).to_string()).collect();
    write!(
        out,
        include_str!("page/head.html"),
        title = Text(title),
        subtitle = Text(subtitle),
        styles = STYLES.concat(),
        scripts = SCRIPTS.join("\n"),
        settings = script_text(&json!({"classes": classes, "colours": colours, "folder": folder, "model": model})),
    )
}
