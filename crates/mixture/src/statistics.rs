//! The E-step of EM: sufficient statistics, which merge.
//!
//! With shared noise, the E-step is a batch of Hamming distances. Most rows then belong wholly to one component and are
//! counted as bits; only the others are summed as real numbers.

use aog_bits::BitRows;

use crate::Error;
use crate::chunks::for_chunks;
use crate::scorer::{Scorer, normalise};

/// What a mixture has seen of some rows. Those of different rows [`merge`](Self::merge).
#[derive(Debug, Clone, PartialEq)]
pub struct Statistics {
    pub(crate) rows: u64,
    pub(crate) log_likelihood: f64,
    /// For each component, the sum of its responsibilities.
    pub(crate) masses: Vec<f64>,
    /// For each component and bit, the same sum over the rows that have the bit ON.
    pub(crate) ones: Vec<f64>,
}

impl Statistics {
    /// The number of rows.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// Their log-likelihood under the mixture that saw them, in nats.
    pub fn log_likelihood(&self) -> f64 {
        self.log_likelihood
    }

    /// Adds what the same mixture has seen of other rows.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        other.check_size(self.masses.len(), self.columns())?;
        self.rows = self.rows.saturating_add(other.rows);
        self.log_likelihood += other.log_likelihood;
        for (sums, more) in [(&mut self.masses, &other.masses), (&mut self.ones, &other.ones)] {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        }
        Ok(())
    }

    pub(crate) fn gather(scorer: &Scorer, rows: BitRows) -> Result<Self, Error> {
        scorer.check(rows)?;
        let mut total: Option<Self> = None;
        let take = |more: Self| match &mut total {
            Some(total) => total.merge(&more),
            None => {
                total = Some(more);
                Ok(())
            }
        };
        for_chunks(rows, |chunk| Self::of_chunk(scorer, chunk), take)?;
        Ok(total.unwrap_or_else(|| Self::empty(scorer.components(), rows.columns())))
    }

    /// The statistics of rows that each belong wholly to one component; `members` lists them by component.
    pub(crate) fn of_members(rows: BitRows, members: &[Vec<usize>]) -> Result<Self, Error> {
        let mut statistics = Self::empty(members.len(), rows.columns());
        statistics.rows = members.iter().map(|members| members.len() as u64).sum();
        statistics.add_members(rows, members).map(|()| statistics)
    }

    fn empty(components: usize, columns: usize) -> Self {
        Self { rows: 0, log_likelihood: 0.0, masses: vec![0.0; components], ones: vec![0.0; components * columns] }
    }

    fn of_chunk(scorer: &Scorer, rows: BitRows) -> Result<Self, Error> {
        let mut statistics = Self { rows: rows.rows() as u64, ..Self::empty(scorer.components(), rows.columns()) };
        let mut members = vec![Vec::new(); scorer.components()];
        let mut on = Vec::new();
        scorer.for_each_row(rows, |row, shares| {
            let (best, log_likelihood) = normalise(shares);
            statistics.log_likelihood += log_likelihood;
            if shares[best] == 1.0 {
                return members[best].push(row);
            }
            on.clear();
            rows.ones(row).for_each(|bit| on.push(bit));
            for (component, &share) in shares.iter().enumerate().filter(|(_, share)| **share > 0.0) {
                let sums = &mut statistics.ones[component * rows.columns()..];
                on.iter().for_each(|&bit| sums[bit] += share);
                statistics.masses[component] += share;
            }
        })?;
        statistics.add_members(rows, &members).map(|()| statistics)
    }

    fn add_members(&mut self, rows: BitRows, members: &[Vec<usize>]) -> Result<(), Error> {
        let mut counts = vec![0; rows.columns()];
        for (component, members) in members.iter().enumerate().filter(|(_, members)| !members.is_empty()) {
            rows.count_chosen_into(members, &mut counts)?;
            let sums = &mut self.ones[component * rows.columns()..];
            sums.iter_mut().zip(&counts).for_each(|(sum, &count)| *sum += f64::from(count));
            self.masses[component] += members.len() as f64;
        }
        Ok(())
    }

    pub(crate) fn columns(&self) -> usize {
        self.ones.len() / self.masses.len()
    }

    pub(crate) fn check_size(&self, components: usize, columns: usize) -> Result<(), Error> {
        if (self.masses.len(), self.columns()) == (components, columns) {
            Ok(())
        } else {
            Err(Error::ForeignStatistics)
        }
    }

    /// Each component's mass, and its sums for each bit.
    pub(crate) fn by_component(&self) -> impl Iterator<Item = (f64, &[f64])> {
        self.masses.iter().copied().zip(self.ones.chunks_exact(self.columns()))
    }

    pub(crate) fn reordered(&self, order: &[usize]) -> Self {
        let components: Vec<_> = self.by_component().collect();
        let (masses, ones): (_, Vec<_>) = order.iter().map(|&index| components[index]).unzip();
        Self { masses, ones: ones.concat(), ..*self }
    }
}
