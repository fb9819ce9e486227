//! Learning: which numbers of components are fitted, and how each is.

mod anneal;
mod axes;
mod converge;
mod moves;
mod order;
mod search;
mod spectral;
mod subsample;
mod two_round;

use aog_bits::BitRows;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::order::{canonical, heaviest_first};
use crate::{Components, Em, Error, Fit, Method, Mixture, Progress, Statistics, Stop};

/// Numbers of components in a row that may be no better than the best before the search for the number ends.
const PATIENCE: usize = 3;
/// That search takes steps of this share of the number, or of 1, and then fills in around the best.
const STEP_SHARE: usize = 8;

impl Em {
    /// Learns a mixture of the rows. With the default method, their order does not matter.
    ///
    /// # Errors
    ///
    /// If there are no rows, fewer rows than components, or a setting is out of range.
    pub fn fit<'a>(&self, rows: impl Into<BitRows<'a>>) -> Result<Fit, Error> {
        self.fit_observed(rows, |_| {})
    }

    /// [`fit`](Self::fit), which tells an observer of its progress.
    pub fn fit_observed<'a>(
        &self,
        rows: impl Into<BitRows<'a>>,
        mut observer: impl FnMut(Progress),
    ) -> Result<Fit, Error> {
        let rows = rows.into();
        let observer = &mut observer;
        self.check()?;
        if rows.rows() == 0 || rows.columns() == 0 {
            return Err(Error::NoRows);
        }
        let sorted = (self.method == Method::Best).then(|| canonical(rows)).transpose()?;
        let rows = sorted.as_ref().map_or(rows, |sorted| sorted.view());
        match self.components {
            Components::Exactly(components) if components > rows.rows() => {
                Err(Error::TooFewRows { components, rows: rows.rows() })
            }
            Components::Exactly(components) => self.fit_exactly(rows, components, observer),
            Components::UpTo(most) => choose(most.min(rows.rows()), |count| self.fit_exactly(rows, count, observer)),
        }
    }

    /// Runs EM from `start` until it converges, on rows that only `pass` sees. Given a mixture, `pass` returns its
    /// merged [statistics](Mixture::statistics) of all rows. Only `tolerance` and `max_rounds` count here.
    pub fn refine<E: From<Error>>(
        &self,
        start: Mixture,
        pass: impl FnMut(&Mixture) -> Result<Statistics, E>,
    ) -> Result<Fit, E> {
        self.check()?;
        let run = converge::converge(start, self, pass)?;
        Ok(Fit::new(run.mixture, &run.statistics, run.stop, run.rounds))
    }

    fn fit_exactly(&self, rows: BitRows, components: usize, observer: &mut dyn FnMut(Progress)) -> Result<Fit, Error> {
        let random = &mut ChaCha8Rng::seed_from_u64(self.seed);
        if self.method == Method::Best {
            return search::search(rows, components, self, random, observer);
        }
        let starts = self.starts.unwrap_or(two_round::theorem_starts(components));
        let mixture = two_round::learn(rows, components, starts, random)?.estimate(self.noise)?;
        let (mixture, statistics) = heaviest_first(&mixture, &mixture.statistics(rows)?)?;
        Ok(Fit::new(mixture, &statistics, Stop::TwoRounds, 2))
    }
}

/// The fit with the lowest BIC.
fn choose(most: usize, mut fit: impl FnMut(usize) -> Result<Fit, Error>) -> Result<Fit, Error> {
    let mut best = fit(1)?;
    let mut tried = best.report.bic.clone();
    let mut is_better = |count: usize, best: &mut Fit| {
        if tried.iter().any(|&(known, _)| known == count) {
            return Ok::<_, Error>(false);
        }
        let next = fit(count)?;
        tried.push(next.report.bic[0]);
        let is_better = next.report.bic[0].1 < best.report.bic[0].1;
        if is_better {
            *best = next;
        }
        Ok(is_better)
    };
    let mut count = 1;
    let mut misses = 0;
    while count < most && misses < PATIENCE {
        count = most.min(count + (count / STEP_SHARE).max(1));
        misses = if is_better(count, &mut best)? { 0 } else { misses + 1 };
    }
    let mut step = best.mixture.components() / STEP_SHARE;
    while step > 1 {
        let middle = best.mixture.components();
        step = step.div_ceil(2);
        if !is_better(middle - step, &mut best)? {
            is_better(most.min(middle + step), &mut best)?;
        }
    }
    tried.sort_by_key(|&(count, _)| count);
    best.report.bic = tried;
    Ok(best)
}
