//! The schedule: when the oracle is asked, when the cache is optimised, and when the gap is measured.

use std::ops::ControlFlow;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::block::Constraint;
use super::checkpoint::Totals;
use super::{Checkpoint, MarginFit, MarginReport, MaxMargin};
use crate::oracle::{Comparison, ask_all};
use crate::{Error, MarginProblem, Stop};

/// The cache is optimised whenever one in this many of the examples seen has had a new answer.
const REVIEWS: usize = 4;
/// It is then solved to this share of the gap that the new answers opened: the next ones will open as much again.
const OF_NEW_GAP: f64 = 0.1;
/// But never beyond this share of the tolerance. The rest is left for constraints that are not in the cache.
const OF_TOLERANCE: f64 = 0.25;

pub(super) struct Run<'a, P: ?Sized> {
    settings: &'a MaxMargin,
    problem: &'a P,
    centre: Vec<f64>,
    buffers: Vec<Comparison>,
    state: Checkpoint,
}

impl<'a, P: MarginProblem + ?Sized> Run<'a, P> {
    pub(super) fn new(settings: &'a MaxMargin, problem: &'a P, state: Checkpoint) -> Self {
        let buffers = (0..settings.batch.min(problem.examples())).map(|_| Comparison::new(problem.dimension()));
        Self {
            settings,
            problem,
            centre: settings.centre_or_zeros(problem.dimension()),
            buffers: buffers.collect(),
            state,
        }
    }

    /// Fits an inherited working set to the present settings, before the oracle is asked anything.
    pub(super) fn warmed(mut self) -> Self {
        self.polish();
        self
    }

    pub(super) fn finish(
        mut self,
        mut observer: impl FnMut(&Checkpoint) -> ControlFlow<()>,
    ) -> Result<MarginFit, Error<P::Error>> {
        loop {
            let epoch = (self.state.oracle_calls - self.state.pass.calls) / self.problem.examples();
            let mut order: Vec<usize> = (0..self.problem.examples()).collect();
            order.shuffle(&mut self.rng(2 * epoch));
            for examples in order[self.state.pass.calls..].chunks(self.buffers.len()) {
                self.learn(examples)?;
                if observer(&self.state).is_break() {
                    return Ok(self.into_fit(Stop::Observer, None));
                }
            }
            let Totals { slack, gap, .. } = std::mem::take(&mut self.state.pass);
            let measured = self.state.held.take().map(|weights| (self.primal(&weights, slack), weights));
            let dual = self.dual();
            let passes_left = self.settings.epochs.saturating_sub(epoch + 1);
            if measured.as_ref().is_some_and(|(primal, _)| primal - dual <= self.settings.tolerance * primal) {
                return Ok(self.into_fit(Stop::Converged, measured));
            }
            if passes_left == 0 {
                if measured.is_none() {
                    self.polish();
                }
                return Ok(self.into_fit(Stop::EpochLimit, measured));
            }
            // The gaps of a pass were taken under changing weights, so they only say when to measure.
            if gap <= self.settings.tolerance * (dual + gap) || (passes_left == 1 && self.settings.measure) {
                self.polish();
                self.state.held = Some(self.state.weights().to_vec());
            }
        }
    }

    /// Asks the oracle about a batch, and updates those blocks.
    fn learn(&mut self, examples: &[usize]) -> Result<(), Error<P::Error>> {
        let problem = self.problem;
        let state = &mut self.state;
        let weights = state.held.as_deref().unwrap_or(state.weights());
        let answers = ask_all(examples, &mut self.buffers, |answer, example| {
            answer.fill(example, |truth, rival| problem.most_violating(weights, example, truth, rival))?;
            Constraint::new(&answer.difference, answer.loss).ok_or(Error::Overflow { example })
        })?;
        for (&example, constraint) in examples.iter().zip(answers) {
            let (slack, gap) = state.dual.learn(example, constraint, state.held.as_deref());
            state.pass.count(slack, gap);
            state.recent.count(slack, gap);
            if !(state.pass.slack + state.pass.gap).is_finite() {
                return Err(Error::Overflow { example });
            }
            state.oracle_calls += 1;
            state.credit = state.credit.saturating_add(self.settings.effort);
            state.dual.trim(self.settings.memory);
        }
        let seen = state.oracle_calls.min(problem.examples());
        if state.recent.calls * REVIEWS >= seen || state.pass.calls == problem.examples() {
            let opened = std::mem::take(&mut state.recent).gap;
            self.review(OF_NEW_GAP * opened);
        }
        Ok(())
    }

    /// Optimises over the cached constraints, until their gap is `enough` or the credit is spent.
    fn review(&mut self, enough: f64) {
        let target = enough.max(OF_TOLERANCE * self.settings.tolerance * self.dual()).max(0.0);
        let mut rng = self.rng(2 * self.state.oracle_calls + 1);
        self.state.credit = self.state.dual.optimise(target, self.state.credit, &mut rng);
    }

    /// Solves the cached problem as well as a pass's effort allows, since these weights are to be kept.
    fn polish(&mut self) {
        self.state.credit = self.state.credit.max(self.settings.effort.saturating_mul(self.problem.examples()));
        self.review(0.0);
    }

    fn primal(&self, weights: &[f64], slack: f64) -> f64 {
        let squares = weights.iter().zip(&self.centre).map(|(weight, centre)| (weight - centre).powi(2));
        0.5 * squares.sum::<f64>() + self.settings.c * slack
    }

    fn dual(&self) -> f64 {
        self.state.dual.objective(&self.centre)
    }

    /// Streams are numbered by the place in the run, so that a checkpoint needs no random state.
    fn rng(&self, stream: usize) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.settings.seed);
        rng.set_stream(stream as u64);
        rng
    }

    fn into_fit(self, stop: Stop, measured: Option<(f64, Vec<f64>)>) -> MarginFit {
        let (primal, weights) = measured.unzip();
        let dual = self.dual();
        let report = MarginReport {
            stop,
            primal,
            dual,
            gap: primal.map(|primal| (primal - dual).max(0.0)),
            oracle_calls: self.state.oracle_calls,
            constraints: self.state.dual.constraints(),
        };
        MarginFit { weights: weights.unwrap_or_else(|| self.state.weights().to_vec()), report, state: self.state }
    }
}
