//! The default method: two rounds, EM to convergence, and then whatever raises the likelihood further.

use aog_bits::BitRows;
use rand_chacha::ChaCha8Rng;

use super::anneal::anneal;
use super::converge::{Run, converge};
use super::moves::{Survey, apply};
use super::spectral::spectral_start;
use super::{draw, heaviest_first, two_round};
use crate::{Em, Error, Fit, Mixture, Noise, Progress, Stop};

/// The two rounds only have to start EM, so they see this many rows for each component, and start from this many. A
/// rare component that they miss is found by a split.
const SAMPLE_ROWS: usize = 40;
const STARTS: usize = 8;
/// Rows that a fresh start sees, and the most components for which it has enough of them.
const FRESH_ROWS: usize = 1000;
const FRESH_COMPONENTS: usize = 40;
/// Rows for each component that annealing sees, and the share of them that must be expected to lie in the wrong one.
const ANNEALED_ROWS: usize = 200;
const LEAST_DOUBT: f64 = 0.005;
/// Moves in a row that may fail on their own.
const PATIENCE: usize = 3;

struct Search<'a> {
    rows: BitRows<'a>,
    settings: &'a Em,
    observer: &'a mut dyn FnMut(Progress),
    rounds: usize,
    tried: usize,
    kept: usize,
}

pub(super) fn search(
    rows: BitRows,
    components: usize,
    settings: &Em,
    random: &mut ChaCha8Rng,
    observer: &mut dyn FnMut(Progress),
) -> Result<Fit, Error> {
    let sample = rows.select(&draw(rows.rows(), SAMPLE_ROWS * components, random))?;
    let start = two_round::learn(sample.view(), components, settings.starts.unwrap_or(STARTS * components), random)?;
    let mut search = Search { rows, settings, observer, rounds: 0, tried: 0, kept: 0 };
    let mut best = search.run(start.estimate(settings.noise)?)?;
    let mut may_restart = components <= FRESH_COMPONENTS;
    while components > 1 && search.tried < settings.max_moves {
        let survey = Survey::new(&best.mixture, rows)?;
        if survey.is_settled() {
            break;
        }
        let has_risen = (std::mem::take(&mut may_restart) && search.restart(&mut best, random)?)
            || search.split_and_merge(&survey, &mut best, random)?
            || search.soften(&mut best, random)?;
        if !has_risen {
            break;
        }
    }
    let ran_out = best.stop == Stop::Converged && settings.max_moves > 0 && search.tried == settings.max_moves;
    let (mixture, statistics) = heaviest_first(&best.mixture, &best.statistics)?;
    let mut fit = Fit::new(mixture, &statistics, if ran_out { Stop::MoveLimit } else { best.stop }, search.rounds);
    fit.report.moves = search.kept;
    Ok(fit)
}

impl Search<'_> {
    fn run(&mut self, start: Mixture) -> Result<Run, Error> {
        converge(start, self.settings, |mixture| {
            let statistics = mixture.statistics(self.rows)?;
            let mean_log_likelihood = statistics.log_likelihood / statistics.rows as f64;
            self.rounds += 1;
            (self.observer)(Progress { components: mixture.components(), rounds: self.rounds, mean_log_likelihood });
            Ok(statistics)
        })
    }

    /// Runs EM from `start`, and says whether the result took the place of `best`.
    fn attempt(&mut self, start: Mixture, best: &mut Run) -> Result<bool, Error> {
        if self.tried == self.settings.max_moves {
            return Ok(false);
        }
        let run = self.run(start)?;
        let gain = (run.statistics.log_likelihood - best.statistics.log_likelihood) / self.rows.rows() as f64;
        let is_better = gain > self.settings.tolerance;
        self.tried += 1;
        self.kept += usize::from(is_better);
        if is_better {
            *best = run;
        }
        Ok(is_better)
    }

    fn restart(&mut self, best: &mut Run, random: &mut ChaCha8Rng) -> Result<bool, Error> {
        let sample = self.rows.select(&draw(self.rows.rows(), FRESH_ROWS, random))?;
        self.attempt(spectral_start(sample.view(), best.mixture.components(), self.settings.noise, random)?, best)
    }

    /// Anneals binary templates, if many rows are in doubt between them.
    fn soften(&mut self, best: &mut Run, random: &mut ChaCha8Rng) -> Result<bool, Error> {
        if self.settings.noise != Noise::Shared {
            return Ok(false);
        }
        let sample = self.rows.select(&draw(self.rows.rows(), ANNEALED_ROWS * best.mixture.components(), random))?;
        let doubt: f64 = best.mixture.predict(&sample)?.iter().map(|row| 1.0 - row.probability).sum();
        Ok(doubt > LEAST_DOUBT * sample.rows() as f64 && self.attempt(anneal(sample.view(), &best.mixture)?, best)?)
    }

    /// Tries all moves that look profitable at once, since many components have many to make, and then a few alone.
    fn split_and_merge(&mut self, survey: &Survey, best: &mut Run, random: &mut ChaCha8Rng) -> Result<bool, Error> {
        let moves = survey.moves(self.rows, self.settings, random)?;
        let profitable = &moves[..moves.partition_point(|one| one.profit > 0.0)];
        let together = Some(profitable).filter(|moves| moves.len() > 1);
        for moves in together.into_iter().chain(moves.chunks(1).take(PATIENCE)) {
            if self.attempt(apply(&best.mixture, moves)?, best)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
