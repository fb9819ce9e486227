//! Chores of the workspace: `cargo xtask --help`.

#![expect(clippy::print_stdout, reason = "a program shows its results")]

mod api;
mod bench;
mod checkout;
mod experiments;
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
    ReproduceFigures(experiments::Arguments),
    /// Lay out the public data sets, as their authors publish them, for --data
    PrepareData(experiments::Arguments),
    /// Fail if a headline figure is worse than docs/results.md says
    Accuracy(experiments::Arguments),
    /// Fail if a name or a program that the docs of another revision show is broken
    ApiCheck(api::Arguments),
}

fn main() -> anyhow::Result<ExitCode> {
    match Chore::parse() {
        Chore::Bench(arguments) => bench::run(&arguments).map(|()| ExitCode::SUCCESS),
        Chore::ReproduceFigures(arguments) => experiments::run("reproduce-figures", &arguments),
        Chore::PrepareData(arguments) => experiments::run("prepare-data", &arguments),
        Chore::Accuracy(arguments) => experiments::run("accuracy", &arguments),
        Chore::ApiCheck(arguments) => api::run(&arguments),
    }
}
