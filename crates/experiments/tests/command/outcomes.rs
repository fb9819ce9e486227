//! What the quick run of each experiment finds.

mod first_paper;
mod models;
mod second_paper;

use aog_experiments::{Context, EXPERIMENTS, Outcome};

/// The outcome of `--quick` without data, checked for what every outcome must have.
fn quick(name: &str) -> Outcome {
    let experiment = EXPERIMENTS.iter().find(|experiment| experiment.name == name).unwrap();
    let outcome = (experiment.run)(&Context { quick: true, ..Context::default() }).unwrap();
    assert!(!outcome.figures.is_empty() && !outcome.tables.is_empty() && !outcome.measured.is_empty());
    assert!(outcome.tables.iter().all(|table| !table.rows.is_empty() && table.csv().is_ok()));
    assert!(outcome.measured.iter().all(|paragraph| !paragraph.contains("NaN")));
    outcome
}
