//! The M-step of EM: the mixture that sufficient statistics speak for.

use aog_bits::BitMatrix;

use crate::{Error, Mixture, Noise, Statistics};

/// Per-bit probabilities are estimated as if each component also had this many rows like the mean row, so that a bit
/// which it has never seen ON is not impossible.
const PRIOR_ROWS: f64 = 1.0;
/// The rows that an empty component is weighted as, since weights must be positive.
const LEAST_MASS: f64 = 1e-9;

impl Mixture {
    /// The M-step: the mixture of this kind that the statistics speak for.
    pub fn updated(&self, statistics: &Statistics) -> Result<Self, Error> {
        statistics.check_size(self.components(), self.columns())?;
        statistics.estimate(self.noise())
    }
}

impl Statistics {
    pub(crate) fn estimate(&self, noise: Noise) -> Result<Mixture, Error> {
        if self.rows == 0 {
            return Err(Error::NoRows);
        }
        let columns = self.columns();
        let total = self.masses.iter().map(|mass| mass.max(LEAST_MASS)).sum::<f64>();
        let weights = self.masses.iter().map(|mass| mass.max(LEAST_MASS) / total).collect();
        if noise == Noise::PerBit {
            return Mixture::with_probabilities(weights, self.smoothed_means(total));
        }
        let mut templates = BitMatrix::with_columns(columns);
        let mut flips = 0.0;
        let mut bytes = vec![0; columns];
        for (mass, ones) in self.by_component() {
            bytes.iter_mut().zip(ones).for_each(|(byte, &on)| *byte = u8::from(2.0 * on > mass));
            templates.push_bytes(&bytes, 1)?;
            flips += ones.iter().map(|&on| on.min(mass - on)).sum::<f64>();
        }
        // Half a flip where none was seen keeps every row possible.
        Mixture::with_shared_noise(weights, templates, (flips.max(0.5) / (total * columns as f64)).min(0.5))
    }

    fn smoothed_means(&self, total: f64) -> Vec<f64> {
        let mut usual = vec![0.5 / (total + 1.0); self.columns()];
        for (_, ones) in self.by_component() {
            usual.iter_mut().zip(ones).for_each(|(share, on)| *share += on / (total + 1.0));
        }
        let mut means = Vec::with_capacity(self.ones.len());
        for (mass, ones) in self.by_component() {
            let mean = |(on, usual): (&f64, &f64)| (on + PRIOR_ROWS * usual) / (mass + PRIOR_ROWS);
            means.extend(ones.iter().zip(&usual).map(mean).map(|mean| mean.min(1.0 - f64::EPSILON)));
        }
        means
    }
}
