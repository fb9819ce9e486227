//! Measurements, for people and for github-action-benchmark.

use std::env::consts::{ARCH, OS};
use std::fmt;

use serde_json::{Value, json};

/// What one run of a case costs.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Figure {
    Time { nanoseconds: f64, spread: f64 },
    Instructions(u64),
}

impl Figure {
    pub(crate) fn value(self) -> f64 {
        match self {
            Self::Time { nanoseconds, .. } => nanoseconds,
            Self::Instructions(count) => count as f64,
        }
    }

    /// An entry for the action's `customSmallerIsBetter` tool.
    pub(crate) fn entry(self, case: &str, host: &str, commit: &str) -> Value {
        let (unit, spread) = match self {
            Self::Time { spread, .. } => ("ns", spread),
            Self::Instructions(_) => ("instructions", 0.0),
        };
        let range = format!("± {spread:.0}");
        let extra = format!("host: {host}\ncommit: {commit}");
        json!({"name": case, "unit": unit, "value": self.value().round(), "range": range, "extra": extra})
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match *self {
            Self::Time { nanoseconds, .. } if nanoseconds < 1e6 => format!("{:.1} µs", nanoseconds / 1e3),
            Self::Time { nanoseconds, .. } => format!("{:.2} ms", nanoseconds / 1e6),
            Self::Instructions(count) => count.to_string(),
        })
    }
}

/// The system, and the processor where the system names it.
pub(crate) fn host() -> String {
    let details = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    match details.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':')) {
        Some((_, processor)) => format!("{OS} {ARCH},{processor}"),
        None => format!("{OS} {ARCH}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_have_the_fields_that_the_action_reads() {
        let entry = Figure::Time { nanoseconds: 1500.4, spread: 20.2 }.entry("bits/pack", "linux", "abc");
        let extra = "host: linux\ncommit: abc";
        assert_eq!(entry, json!({"name": "bits/pack", "unit": "ns", "value": 1500.0, "range": "± 20", "extra": extra}));
    }
}
