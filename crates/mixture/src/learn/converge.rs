//! Expectation-maximisation (Dempster, Laird and Rubin), repeated until the likelihood stops rising.

use crate::{Em, Error, Mixture, Statistics, Stop};

/// The end of a run of EM.
pub(super) struct Run {
    pub(super) mixture: Mixture,
    /// The mixture's own.
    pub(super) statistics: Statistics,
    pub(super) stop: Stop,
    pub(super) rounds: usize,
}

pub(super) fn converge<E: From<Error>>(
    mut mixture: Mixture,
    settings: &Em,
    mut pass: impl FnMut(&Mixture) -> Result<Statistics, E>,
) -> Result<Run, E> {
    let mut rounds = 0;
    let mut before = f64::NEG_INFINITY;
    loop {
        let statistics = pass(&mixture)?;
        let next = mixture.updated(&statistics)?;
        let gain = (statistics.log_likelihood - before) / statistics.rows as f64;
        // A template's last wrong bit hardly shows in the likelihood, but is worth another round.
        let has_settled = mixture.probabilities.is_some() || next.templates == mixture.templates;
        let has_converged = gain < settings.tolerance && has_settled;
        rounds += 1;
        before = statistics.log_likelihood;
        if has_converged || rounds > settings.max_rounds {
            let stop = if has_converged { Stop::Converged } else { Stop::RoundLimit };
            return Ok(Run { mixture, statistics, stop, rounds });
        }
        mixture = next;
    }
}
