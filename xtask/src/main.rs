//! Chores of the workspace: `cargo xtask --help`.

#![expect(clippy::print_stdout, reason = "a program shows its results")]

mod bench;
mod checkout;
mod process;
mod report;
mod suite;

use clap::Parser;

/// Chores of the workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Run the benchmarks, or compare them with those of another revision
    Bench(bench::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Bench(arguments) => bench::run(&arguments),
    }
}
