//! `aog bounds`.

mod capacity;
mod em;
mod part;

use anyhow::Result;

use crate::arguments::bounds::Bounds;
use crate::console::Summary;

pub(super) fn run(question: &Bounds) -> Result<Summary> {
    match question {
        Bounds::Model(arguments) => capacity::of_model(arguments),
        Bounds::Capacity(arguments) => capacity::of_size(arguments),
        Bounds::Em(arguments) => em::run(arguments),
        Bounds::Part(arguments) => part::run(arguments),
    }
}

/// Four significant digits, with an exponent only where plain digits would be hard to read.
fn rounded(value: f64) -> String {
    let scientific = format!("{value:.3e}");
    match value.abs() {
        0.0 | 1e-4..1e3 => scientific.parse().unwrap_or(value).to_string(),
        1e3..1e9 => format!("{value:.0}"),
        _ => scientific,
    }
}
