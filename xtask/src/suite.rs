//! The benchmarks of one checkout, and the two ways to measure them.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::checkout::Checkout;
use crate::process::output;
use crate::report::Figure;

/// A built benchmark program.
pub(crate) struct Suite {
    program: PathBuf,
    pub(crate) cases: Vec<String>,
}

impl Suite {
    /// Keeps the cases whose names contain any of `filters`; all, if there are none.
    pub(crate) fn build(checkout: &Checkout, filters: &[String]) -> Result<Self> {
        ensure!(checkout.root.join("benches/Cargo.toml").exists(), "{} has no benchmarks", checkout.commit()?);
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["bench", "--no-run", "--package=aog-benches", "--message-format=json-render-diagnostics"]);
        cargo.arg("--target-dir").arg(&checkout.target).current_dir(&checkout.root).stderr(Stdio::inherit());
        let program = (output(&mut cargo)?.lines().rev())
            .find_map(|line| serde_json::from_str::<Value>(line).ok()?["executable"].as_str().map(PathBuf::from))
            .context("cargo built no benchmark program")?;
        let listing = output(Command::new(&program).args(["--bench", "--list"]))?;
        let names = listing.lines().filter_map(|line| line.strip_suffix(": benchmark"));
        let is_wanted = |name: &&str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
        Ok(Self { program, cases: names.filter(is_wanted).map(String::from).collect() })
    }

    /// The median time of one run, by criterion.
    pub(crate) fn time(&self, case: &str) -> Result<Figure> {
        let folder = tempfile::tempdir()?;
        output(Command::new(&self.program).args(["--bench", "--exact", case]).env("CRITERION_HOME", folder.path()))?;
        let estimates = fs::read(folder.path().join(case).join("new/estimates.json"));
        let estimates: Value = serde_json::from_slice(&estimates.context("criterion left no estimates")?)?;
        let point = |name: &str| estimates[name]["point_estimate"].as_f64().with_context(|| format!("no {name}"));
        Ok(Figure::Time { nanoseconds: point("median")?, spread: point("median_abs_dev")? })
    }

    /// The instructions of one run, without its preparation, by valgrind.
    pub(crate) fn instructions(&self, case: &str) -> Result<Figure> {
        let folder = tempfile::tempdir()?;
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--tool=callgrind", "--toggle-collect=*::counted_work", "--callgrind-out-file=profile"]);
        output(valgrind.arg(&self.program).args(["--once", case]).current_dir(folder.path()))?;
        let profile = fs::read_to_string(folder.path().join("profile"))?;
        let total = profile.lines().find_map(|line| line.strip_prefix("totals:")?.trim().parse().ok());
        // Zero means that the counted function was not found, and would pass every check.
        total.filter(|&total| total > 0).map(Figure::Instructions).context("valgrind counted no instructions")
    }
}
