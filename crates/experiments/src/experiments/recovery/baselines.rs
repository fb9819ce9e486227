//! The ways to find planted templates.

use anyhow::Result;
use aog::bits::BitMatrix;
use aog::mixture::{Em, Fit, Method, Mixture};
use rand::RngExt;
use rand::seq::{IndexedRandom, index};
use rand_chacha::ChaCha8Rng;

use crate::planted::Planted;

/// In the order of [`recoveries`].
pub(super) const METHODS: [&str; 6] =
    ["true labels", "our default", "two-round EM", "EM, 10 starts", "EM, k-means++", "EM, 1 start"];
const RESTARTS: usize = 10;
/// A row that starts a component gives its bits these probabilities: halfway to a fair coin, so that EM can leave it.
const SOFTENED: [f64; 2] = [0.25, 0.75];

/// Whether each method finds every template exactly.
pub(super) fn recoveries(problem: &Planted, random: &mut ChaCha8Rng) -> Result<[bool; METHODS.len()]> {
    let rows = &problem.rows;
    let components = problem.templates.rows();
    let mut learner = Em::new(components);
    learner.seed = random.random();
    let default = learner.fit(rows)?;
    learner.method = Method::TwoRound;
    let two_round = learner.fit(rows)?;
    let spread = plain_em(rows, &far_apart(rows, components, random)?)?;
    let mut start = || plain_em(rows, &index::sample(random, rows.rows(), components).into_vec());
    let first = start()?;
    let mut best = first.clone();
    for _ in 1..RESTARTS {
        let next = start()?;
        if next.report.log_likelihood > best.report.log_likelihood {
            best = next;
        }
    }
    let found = [
        &problem.vote()?,
        default.mixture.templates(),
        two_round.mixture.templates(),
        best.mixture.templates(),
        spread.mixture.templates(),
        first.mixture.templates(),
    ];
    Ok(found.map(|templates| problem.is_recovered(templates)))
}

/// Textbook EM to convergence, with a probability for each bit of each component.
fn plain_em(rows: &BitMatrix, starts: &[usize]) -> Result<Fit> {
    let probabilities =
        rows.view().select(starts)?.view().to_bytes().into_iter().map(|bit| SOFTENED[usize::from(bit > 0)]);
    let start = Mixture::with_probabilities(vec![1.0 / starts.len() as f64; starts.len()], probabilities.collect())?;
    Ok(Em::new(starts.len()).refine(start, |mixture| mixture.statistics(rows))?)
}

/// k-means++: each start is drawn in proportion to its squared distance from the nearest so far, which for bits is the
/// Hamming distance.
fn far_apart(rows: &BitMatrix, count: usize, random: &mut ChaCha8Rng) -> Result<Vec<usize>> {
    let all: Vec<_> = (0..rows.rows()).collect();
    let mut starts = Vec::new();
    let mut nearest = vec![rows.columns() as u32; all.len()];
    let mut distances = vec![0; all.len()];
    while starts.len() < count {
        let start = *all.choose_weighted(random, |&row| nearest[row])?;
        rows.view().slice(start..start + 1).hamming_into(rows.view(), &mut distances)?;
        nearest.iter_mut().zip(&distances).for_each(|(nearest, &distance)| *nearest = distance.min(*nearest));
        starts.push(start);
    }
    Ok(starts)
}
