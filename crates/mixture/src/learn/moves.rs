//! Split-merge moves: one component becomes two, and another is dropped. Its rows merge into their next best.

use aog_bits::BitRows;
use rand::seq::index;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::converge::converge;
use super::spectral::spectral_start;
use crate::chunks::map;
use crate::scorer::greatest;
use crate::{Em, Error, Mixture, Statistics};

/// Rows of a component that its first principal axis comes from, and that its halves are fitted to.
const AXIS_ROWS: usize = 400;
const SPLIT_ROWS: usize = 2000;
const SPLIT_ROUNDS: usize = 10;
/// A move is worth a run of EM if its gain is this share of its cost. Both are estimated before the other components
/// adapt, which overstates the cost.
const PROMISING: f64 = 0.3;

/// How a mixture has shared out the rows.
pub(super) struct Survey {
    /// The rows of each component, the one that fits worst first.
    members: Vec<Vec<usize>>,
    /// For each component, the log-likelihood that its rows would lose without it.
    costs: Vec<f64>,
    /// Minus the log-likelihood of its rows: no split can gain more.
    room: Vec<f64>,
}

pub(super) struct Move {
    split: usize,
    dropped: usize,
    halves: Mixture,
    /// The estimated gain less the estimated cost.
    pub(super) profit: f64,
}

impl Survey {
    pub(super) fn new(mixture: &Mixture, rows: BitRows) -> Result<Self, Error> {
        let owners = mixture.collect(rows, |logs, owners| {
            let (owner, best) = greatest(logs.iter().copied());
            logs[owner] = f64::NEG_INFINITY;
            owners.push((owner, best, greatest(logs.iter().copied()).1));
        })?;
        let count = mixture.components();
        let mut survey = Self { members: vec![Vec::new(); count], costs: vec![0.0; count], room: vec![0.0; count] };
        for (row, &(owner, best, second)) in owners.iter().enumerate() {
            let members = &mut survey.members[owner];
            let last = members.len();
            members.push(row);
            if best < owners[members[0]].1 {
                members.swap(0, last);
            }
            survey.costs[owner] += best - second;
            survey.room[owner] -= best;
        }
        Ok(survey)
    }

    /// Whether every component is worth more than any split could gain.
    pub(super) fn is_settled(&self) -> bool {
        let most = greatest(self.room.iter().copied()).1;
        self.costs.iter().all(|&cost| cost > most)
    }

    /// The promising moves, best first.
    pub(super) fn moves(&self, rows: BitRows, settings: &Em, random: &mut ChaCha8Rng) -> Result<Vec<Move>, Error> {
        let seed = random.random();
        let divisible: Vec<usize> = (0..self.members.len()).filter(|&one| self.members[one].len() > 1).collect();
        let mut splits = map(&divisible, |&component| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(component as u64);
            Ok((component, split(rows, &self.members[component], settings, &mut random)?))
        })?;
        splits.sort_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));
        let mut cheapest: Vec<usize> = (0..self.costs.len()).collect();
        cheapest.sort_by(|&a, &b| self.costs[a].total_cmp(&self.costs[b]));

        // No component is in two moves, so that any of them can be made together.
        let mut moves = Vec::new();
        for (split, (halves, gain)) in splits {
            let Some(place) = cheapest.iter().position(|&free| free == split) else { continue };
            cheapest.remove(place);
            if cheapest.first().is_some_and(|&dropped| gain > PROMISING * self.costs[dropped]) {
                let dropped = cheapest.remove(0);
                moves.push(Move { split, dropped, halves, profit: gain - self.costs[dropped] });
            }
        }
        Ok(moves)
    }
}

/// Two components for these rows, and the log-likelihood that they gain over one.
fn split(rows: BitRows, members: &[usize], settings: &Em, random: &mut ChaCha8Rng) -> Result<(Mixture, f64), Error> {
    // The row that fits worst is always among them: it may be all that is seen of a rare component.
    let others = index::sample(random, members.len() - 1, members.len().min(SPLIT_ROWS) - 1);
    let chosen: Vec<usize> = [members[0]].into_iter().chain(others.iter().map(|index| members[index + 1])).collect();
    let sample = rows.select(&chosen)?;
    let whole = Statistics::of_members(rows, &[chosen])?.estimate(settings.noise)?;
    let start = spectral_start(sample.view().slice(0..AXIS_ROWS), 2, settings.noise, random)?;
    let run = converge(start, &Em { max_rounds: SPLIT_ROUNDS, ..*settings }, |halves| halves.statistics(&sample))?;
    let gain = run.statistics.log_likelihood - whole.log_likelihood(&sample)?;
    Ok((run.mixture, gain * members.len() as f64 / sample.rows() as f64))
}

/// The mixture after these moves.
pub(super) fn apply(mixture: &Mixture, moves: &[Move]) -> Result<Mixture, Error> {
    let mut components: Vec<_> =
        (0..).zip(mixture.weights()).map(|(index, &weight)| (mixture, index, weight)).collect();
    for Move { split, dropped, halves, .. } in moves {
        for (half, place) in [*split, *dropped].into_iter().enumerate() {
            components[place] = (halves, half, mixture.weights()[*split] * halves.weights()[half]);
        }
    }
    mixture.assembled(&components)
}
