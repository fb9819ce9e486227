//! Chores of the workspace: `cargo xtask --help`.

#![expect(clippy::print_stdout, reason = "a program shows its results")]

mod bench;
mod checkout;
mod figures;
mod process;
mod report;
mod suite;

use std::process::ExitCode;

use clap::Parser;

/// Chores of the workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Run the benchmarks, or compare them with those of another revision
    Bench(bench::Arguments),
    /// Measure the papers' figures afresh, and write CSV, SVG, PNG and an index.html
    ReproduceFigures(figures::Arguments),
}

fn main() -> anyhow::Result<ExitCode> {
    match Chore::parse() {
        Chore::Bench(arguments) => bench::run(&arguments).map(|()| ExitCode::SUCCESS),
        Chore::ReproduceFigures(arguments) => figures::run(&arguments),
    }
}
