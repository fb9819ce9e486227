//! The chores that need the library. `cargo xtask` builds and starts this.

#![expect(clippy::print_stdout, clippy::print_stderr, reason = "a program shows its progress")]

mod commands;

use clap::Parser;

use crate::commands::{accuracy, figures, prepare};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Measure the papers' figures afresh, and write CSV, SVG, PNG and an index.html
    ReproduceFigures(figures::Arguments),
    /// Lay out the public data sets, as their authors publish them, for --data
    PrepareData(prepare::Arguments),
    /// Fail if a headline figure is worse than docs/results.md says
    Accuracy(accuracy::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::ReproduceFigures(arguments) => figures::run(arguments),
        Chore::PrepareData(arguments) => prepare::run(&arguments),
        Chore::Accuracy(arguments) => accuracy::run(&arguments),
    }
}
