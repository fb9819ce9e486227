//! A mixture of Bernoulli templates: scoring rows, and drawing them.

use std::f64::consts::LN_2;

use aog_bits::{BitMatrix, BitRows};
use rand::{Rng, RngExt};

use crate::chunks::for_chunks;
use crate::error::require;
use crate::scorer::{Scorer, normalise};
use crate::{Error, Statistics};

/// How the bits of a component's rows vary.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Noise {
    /// Each bit of a binary template is flipped with one probability, which all components share.
    #[default]
    Shared,
    /// Each bit of each component has its own probability of being ON.
    PerBit,
}

/// A mixture of at least one component over rows of at least one bit.
#[derive(Debug, Clone, PartialEq)]
pub struct Mixture {
    pub(crate) weights: Vec<f64>,
    pub(crate) templates: BitMatrix,
    pub(crate) noise_level: f64,
    /// Component × bit; `None` for shared noise.
    pub(crate) probabilities: Option<Vec<f64>>,
}

/// What a mixture makes of one row.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Assignment {
    /// Its likeliest component, from 0.
    pub component: usize,
    /// The probability that it came from that one.
    pub probability: f64,
    /// The logarithm of its probability under the whole mixture, in nats.
    pub log_likelihood: f64,
}

impl Mixture {
    /// A mixture with a binary template for each weight. The weights must be positive and sum to 1, and the noise level
    /// above 0 and at most ½.
    pub fn with_shared_noise(weights: Vec<f64>, templates: BitMatrix, noise_level: f64) -> Result<Self, Error> {
        check_weights(&weights)?;
        let fits = templates.rows() == weights.len() && templates.columns() > 0;
        require(fits, "templates", "a row of at least one bit for each weight")?;
        require(noise_level > 0.0 && noise_level <= 0.5, "noise_level", "above 0 and at most 0.5")?;
        Ok(Self { weights, templates, noise_level, probabilities: None })
    }

    /// A mixture with a row of `probabilities`, each strictly between 0 and 1, for each weight.
    pub fn with_probabilities(weights: Vec<f64>, probabilities: Vec<f64>) -> Result<Self, Error> {
        check_weights(&weights)?;
        let fits = !probabilities.is_empty() && probabilities.len().is_multiple_of(weights.len());
        require(fits, "probabilities", "a row of at least one value for each weight")?;
        require(probabilities.iter().all(|&on| on > 0.0 && on < 1.0), "probabilities", "strictly between 0 and 1")?;
        let columns = probabilities.len() / weights.len();
        let templates = BitMatrix::from_fn(weights.len(), columns, |row, bit| probabilities[row * columns + bit] > 0.5);
        let flips = probabilities.chunks_exact(columns).map(|row| row.iter().map(|on| on.min(1.0 - on)).sum::<f64>());
        let noise_level = flips.zip(&weights).map(|(flips, weight)| flips * weight).sum::<f64>() / columns as f64;
        Ok(Self { weights, templates, noise_level, probabilities: Some(probabilities) })
    }

    /// The number of components, k.
    pub fn components(&self) -> usize {
        self.weights.len()
    }

    /// The bits of a row, d.
    pub fn columns(&self) -> usize {
        self.templates.columns()
    }

    /// The share of the rows that each component makes.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The likeliest row of each component.
    pub fn templates(&self) -> &BitMatrix {
        &self.templates
    }

    /// Which kind of noise it has.
    pub fn noise(&self) -> Noise {
        if self.probabilities.is_some() { Noise::PerBit } else { Noise::Shared }
    }

    /// q̂: the mean share of a row's bits that differ from its template.
    pub fn noise_level(&self) -> f64 {
        self.noise_level
    }

    /// The probability that each bit is ON, for one component after the other.
    pub fn probabilities(&self) -> Vec<f64> {
        let columns = self.columns();
        let flip = self.noise_level;
        let shared = |at: usize| if self.templates.get(at / columns, at % columns) { 1.0 - flip } else { flip };
        self.probabilities.clone().unwrap_or_else(|| (0..self.components() * columns).map(shared).collect())
    }

    /// The likeliest component of each row.
    pub fn predict<'a>(&self, rows: impl Into<BitRows<'a>>) -> Result<Vec<Assignment>, Error> {
        self.collect(rows.into(), |logs, assignments| {
            let (component, log_likelihood) = normalise(logs);
            assignments.push(Assignment { component, probability: logs[component], log_likelihood });
        })
    }

    /// The probability of each component, for one row after the other. Those under 10⁻¹² of a row's best are 0.
    pub fn responsibilities<'a>(&self, rows: impl Into<BitRows<'a>>) -> Result<Vec<f64>, Error> {
        self.collect(rows.into(), |logs, shares| {
            normalise(logs);
            shares.extend_from_slice(logs);
        })
    }

    /// The log-likelihood of all the rows together, in nats.
    pub fn log_likelihood<'a>(&self, rows: impl Into<BitRows<'a>>) -> Result<f64, Error> {
        Ok(self.collect(rows.into(), |logs, all| all.push(normalise(logs).1))?.into_iter().sum())
    }

    /// The Bayesian information criterion on these rows; lower is better. A real parameter costs ln(rows). A bit of a
    /// binary template costs 2 ln 2, since more rows cannot make it more precise.
    pub fn bic<'a>(&self, rows: impl Into<BitRows<'a>>) -> Result<f64, Error> {
        let rows = rows.into();
        Ok(self.penalty(rows.rows()) - 2.0 * self.log_likelihood(rows)?)
    }

    /// What [`bic`](Self::bic) charges for the parameters, given so many rows.
    pub fn penalty(&self, rows: usize) -> f64 {
        let components = self.components() as f64;
        let price = (rows.max(1) as f64).ln();
        let bits = components * self.columns() as f64;
        match self.noise() {
            Noise::Shared => 2.0 * LN_2 * bits + components * price,
            Noise::PerBit => (bits + components - 1.0) * price,
        }
    }

    /// Draws rows, and says which component each came from.
    pub fn sample(&self, rows: usize, random: &mut impl Rng) -> Result<(BitMatrix, Vec<usize>), Error> {
        let running = |sum: &mut f64, weight: &f64| {
            *sum += weight;
            Some(*sum)
        };
        let bounds: Vec<f64> = self.weights[..self.components() - 1].iter().scan(0.0, running).collect();
        let draws = (0..rows).map(|_| random.random::<f64>());
        let sources: Vec<usize> = draws.map(|draw| bounds.partition_point(|&bound| bound <= draw)).collect();
        let columns = self.columns();
        let drawn = if let Some(on) = &self.probabilities {
            BitMatrix::from_fn(rows, columns, |row, bit| random.random_bool(on[sources[row] * columns + bit]))
        } else {
            let mut clean = self.templates.view().select(&sources)?;
            clean.add_noise(self.noise_level, random)?;
            clean
        };
        Ok((drawn, sources))
    }

    /// The E-step: all that a round of EM needs to know of these rows.
    pub fn statistics<'a>(&self, rows: impl Into<BitRows<'a>>) -> Result<Statistics, Error> {
        Statistics::gather(&self.scorer(), rows.into())
    }

    pub(crate) fn scorer(&self) -> Scorer<'_> {
        match &self.probabilities {
            None => Scorer::binary(&self.weights, &self.templates, self.noise_level),
            Some(probabilities) => Scorer::bernoulli(&self.weights, probabilities),
        }
    }

    /// What `read` makes of each row's log-probabilities with the components, in order.
    pub(crate) fn collect<Item: Send>(
        &self,
        rows: BitRows,
        read: impl Fn(&mut [f64], &mut Vec<Item>) + Sync,
    ) -> Result<Vec<Item>, Error> {
        let scorer = self.scorer();
        let mut all = Vec::new();
        scorer.check(rows)?;
        let work = |chunk: BitRows| {
            let mut items = Vec::with_capacity(chunk.rows());
            scorer.for_each_row(chunk, |_, logs| read(logs, &mut items)).map(|()| items)
        };
        for_chunks(rows, work, |items| {
            all.extend(items);
            Ok(())
        })?;
        Ok(all)
    }

    /// The mixture of components taken from others of its kind, each with a weight in any unit.
    pub(crate) fn assembled(&self, components: &[(&Self, usize, f64)]) -> Result<Self, Error> {
        let total: f64 = components.iter().map(|component| component.2).sum();
        let weights = components.iter().map(|component| component.2 / total).collect();
        let mut templates = BitMatrix::with_columns(self.columns());
        let mut probabilities = Vec::new();
        for &(source, index, _) in components {
            templates.push_words(source.templates.view().slice(index..index + 1).words())?;
            if let Some(all) = &source.probabilities {
                probabilities.extend_from_slice(&all[index * self.columns()..][..self.columns()]);
            }
        }
        match self.noise() {
            Noise::Shared => Self::with_shared_noise(weights, templates, self.noise_level),
            Noise::PerBit => Self::with_probabilities(weights, probabilities),
        }
    }
}

fn check_weights(weights: &[f64]) -> Result<(), Error> {
    let is_distribution =
        weights.iter().all(|&weight| weight > 0.0) && (weights.iter().sum::<f64>() - 1.0).abs() < 1e-6;
    require(is_distribution, "weights", "positive, with a sum of 1")
}
