//! `cargo xtask bench`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::checkout::Checkout;
use crate::report::{Figure, host};
use crate::suite::Suite;

/// The share by which a count of instructions may grow. Runs repeat far more closely than this, but an unrelated
/// change can alter what the compiler inlines.
const TOLERANCE: f64 = 0.02;
/// Cases that train a model, which takes valgrind many minutes. `--check` runs them only if a filter asks.
const SLOW_GROUP: &str = "job/";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run only the cases whose names contain one of these
    filters: Vec<String>,
    /// Also time this revision, and print the ratios
    #[arg(long, value_name = "REV")]
    against: Option<String>,
    /// Count instructions with valgrind, and fail if a case needs over 2% more than in this revision
    #[arg(long, value_name = "REV", conflicts_with = "against")]
    check: Option<String>,
    /// Where to write the working tree's figures [default: bench.json in the target folder]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let tree = Checkout::working_tree()?;
    let revision = arguments.check.as_ref().or(arguments.against.as_ref());
    let baseline = revision.map(|revision| Suite::build(&tree.revision(revision)?, &arguments.filters)).transpose()?;
    let suite = Suite::build(&tree, &arguments.filters)?;
    ensure!(!suite.cases.is_empty(), "no case's name contains any of {:?}", arguments.filters);
    let measure = if arguments.check.is_some() { Suite::instructions } else { Suite::time };

    let host = host();
    let commit = tree.commit()?;
    let mut entries = Vec::new();
    let mut regressed = Vec::new();
    let heading = revision.map(|revision| format!("{revision:>14.12}{:>8}", "ratio")).unwrap_or_default();
    println!("{:<28}{:>14}{heading}", "case", "working tree");
    let skips_slow = arguments.check.is_some() && arguments.filters.is_empty();
    for case in suite.cases.iter().filter(|case| !(skips_slow && case.starts_with(SLOW_GROUP))) {
        // Both sides of a case run back to back, since a machine's speed drifts.
        let before = baseline.as_ref().filter(|baseline| baseline.cases.contains(case));
        let before = before.map(|baseline| measure(baseline, case)).transpose()?;
        let now = measure(&suite, case)?;
        let comparison = match before {
            Some(before) => format!("{before:>14}{:>8.3}", now.value() / before.value()),
            None => revision.map(|_| format!("{:>14}", "absent")).unwrap_or_default(),
        };
        println!("{case:<28}{now:>14}{comparison}");
        regressed.extend(before.filter(|&before| has_regressed(before, now)).map(|_| case.as_str()));
        entries.push(now.entry(case, &host, &commit));
    }
    for case in baseline.iter().flat_map(|baseline| &baseline.cases).filter(|case| !suite.cases.contains(case)) {
        println!("{case:<28}{:>14}", "absent");
    }

    let path = arguments.output.clone().unwrap_or_else(|| tree.target.join("bench.json"));
    let text = serde_json::to_string_pretty(&entries)? + "\n";
    fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote {}", path.display());
    ensure!(regressed.is_empty(), "over {}% more instructions in {}", 100.0 * TOLERANCE, regressed.join(", "));
    Ok(())
}

/// Times never count as a regression: noise moves them too much.
fn has_regressed(before: Figure, now: Figure) -> bool {
    matches!(now, Figure::Instructions(_)) && now.value() > before.value() * (1.0 + TOLERANCE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_instructions_beyond_the_tolerance_are_a_regression() {
        let verdicts =
            [500, 1019, 1021].map(|now| has_regressed(Figure::Instructions(1000), Figure::Instructions(now)));
        assert_eq!(verdicts, [false, false, true]);
        let time = |nanoseconds| Figure::Time { nanoseconds, spread: 0.0 };
        assert!(!has_regressed(time(1.0), time(2.0)));
    }
}
