//! The default method: two rounds, EM to convergence, and then whatever raises the likelihood further.
//!
//! | Stage | Sees | Why |
//! |---|---|---|
//! | Two rounds of EM | 40 rows a component | A start, at a cost that does not grow with the data |
//! | EM to convergence | All rows | |
//! | A fresh start: k-means along the principal axes | 1,000 rows | Sparse templates differ by less than the noise between two rows, so single rows are useless as starts |
//! | Split one component and drop another, many pairs at once | 2,000 rows a component, with the one that fits worst | EM cannot move a component from a crowded place to a neglected one |
//! | Annealing of soft templates | 200 rows a component | A wrong bit of a binary template draws the rows that confirm it |
//!
//! Each of the last three is followed by EM on all rows, and kept only if the likelihood rises. None is tried when every
//! component is worth more than any split could gain, which is why well-separated data takes a few passes.

use aog_bits::BitRows;
use rand_chacha::ChaCha8Rng;

use super::anneal::anneal;
use super::converge::{Run, converge};
use super::moves::{Survey, apply};
use super::order::heaviest_first;
use super::spectral::spectral_start;
use super::subsample::draw;
use super::two_round;
use crate::{Em, Error, Fit, Mixture, Noise, Progress, Stop};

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
    /// The two rounds only have to start EM, so they see this many rows for each component, and start from this many. A
    /// rare component that they miss is found by a split.
    const SAMPLE_ROWS: usize = 40;
    const STARTS: usize = 8;
    /// The most components for which a fresh start has enough rows.
    const FRESH_COMPONENTS: usize = 40;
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
        /// Rows that a fresh start sees.
        const FRESH_ROWS: usize = 1000;
        let sample = self.rows.select(&draw(self.rows.rows(), FRESH_ROWS, random))?;
        self.attempt(spectral_start(sample.view(), best.mixture.components(), self.settings.noise, random)?, best)
    }

    /// Anneals binary templates, if many rows are in doubt between them.
    fn soften(&mut self, best: &mut Run, random: &mut ChaCha8Rng) -> Result<bool, Error> {
        /// Rows for each component that annealing sees, and the share of them that must be expected to lie in the wrong one.
        const ANNEALED_ROWS: usize = 200;
        const LEAST_DOUBT: f64 = 0.005;
        if self.settings.noise != Noise::Shared {
            return Ok(false);
        }
        let sample = self.rows.select(&draw(self.rows.rows(), ANNEALED_ROWS * best.mixture.components(), random))?;
        let doubt: f64 = best.mixture.predict(&sample)?.iter().map(|row| 1.0 - row.probability).sum();
        Ok(doubt > LEAST_DOUBT * sample.rows() as f64 && self.attempt(anneal(sample.view(), &best.mixture)?, best)?)
    }

    /// Tries all moves that look profitable at once, since many components have many to make, and then a few alone.
    fn split_and_merge(&mut self, survey: &Survey, best: &mut Run, random: &mut ChaCha8Rng) -> Result<bool, Error> {
        /// Moves in a row that may fail on their own.
        const PATIENCE: usize = 3;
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
