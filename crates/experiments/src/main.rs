//! Runs experiments and writes their files. `cargo xtask reproduce-figures` builds and starts it.

#![expect(clippy::print_stdout, clippy::print_stderr, reason = "a program shows its progress")]

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use aog_experiments::{Context, EXPERIMENTS, Experiment, write_index, write_outcome};
use clap::Parser;
use clap::builder::{PossibleValue, PossibleValuesParser};

/// Measure the papers' figures afresh, and write CSV, SVG, PNG and an index.html.
#[derive(Parser)]
#[command(bin_name = "cargo xtask reproduce-figures")]
struct Arguments {
    /// Run only this experiment; may be repeated. The index keeps earlier results of the others
    #[arg(long, value_name = "NAME", value_parser = names())]
    only: Vec<String>,
    /// Few runs and small sizes, to see that everything works
    #[arg(long)]
    quick: bool,
    /// The folder of real data sets. Without it, generated data stands in
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Decides every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where to write
    #[arg(long, short, value_name = "DIR", default_value = "target/figures")]
    output: PathBuf,
}

fn names() -> PossibleValuesParser {
    EXPERIMENTS.iter().map(|experiment| PossibleValue::new(experiment.name).help(experiment.title)).into()
}

fn main() -> Result<()> {
    let Arguments { only, quick, data, seed, output } = Arguments::parse();
    if let Some(data) = &data {
        ensure!(data.is_dir(), "--data {} is not a folder", data.display());
    }
    std::fs::create_dir_all(&output).with_context(|| format!("cannot create {}", output.display()))?;
    let (context, mut failed) = (Context { quick, data, seed }, Vec::new());
    let is_chosen = |experiment: &&Experiment| only.is_empty() || only.iter().any(|name| name == experiment.name);
    for experiment in EXPERIMENTS.iter().filter(is_chosen) {
        eprint!("{:<20}", experiment.name);
        let start = Instant::now();
        // One failure should not cost the minutes that the others took.
        match (experiment.run)(&context).and_then(|outcome| write_outcome(&output, experiment, &context, &outcome)) {
            Ok(()) => eprintln!("{:>7.1} s", start.elapsed().as_secs_f64()),
            Err(error) => {
                eprintln!("failed: {error:#}");
                failed.push(experiment.name);
            }
        }
    }
    println!("{}", write_index(&output)?.display());
    ensure!(failed.is_empty(), "these experiments failed: {}", failed.join(", "));
    Ok(())
}
