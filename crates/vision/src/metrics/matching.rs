//! Which candidate stands for which labelled object.

use crate::{Detection, Findings};

/// A candidate, and the labelled object that it takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Match {
    /// Its place among the accepted objects, which the near misses follow.
    pub candidate: usize,
    /// The place of its object among the labels, if it has one.
    pub object: Option<usize>,
}

/// The candidates that count, best first, each with its place.
pub(super) fn ranked<'a>(findings: &'a Findings, counts: &dyn Fn(&Detection) -> bool) -> Vec<(usize, &'a Detection)> {
    let all = findings.objects.iter().chain(&findings.near_misses).enumerate();
    let mut ranked: Vec<_> = all.filter(|(_, found)| counts(found)).collect();
    ranked.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    ranked
}
