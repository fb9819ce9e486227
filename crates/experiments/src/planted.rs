//! Noisy copies of known templates, for a learner to find again.

use anyhow::Result;
use aog::bits::BitMatrix;
use aog::mixture::Mixture;
use rand_chacha::ChaCha8Rng;

pub(crate) struct Planted {
    pub(crate) templates: BitMatrix,
    pub(crate) rows: BitMatrix,
    labels: Vec<usize>,
}

impl Planted {
    /// Draws `count` rows from templates of equal weight, and flips each bit with the probability `noise`.
    pub(crate) fn new(templates: BitMatrix, noise: f64, count: usize, random: &mut ChaCha8Rng) -> Result<Self> {
        let weights = vec![1.0 / templates.rows() as f64; templates.rows()];
        let (rows, labels) = Mixture::with_shared_noise(weights, templates.clone(), noise)?.sample(count, random)?;
        Ok(Self { templates, rows, labels })
    }

    /// The majority vote of each template's own rows, which a learner without labels cannot expect to beat.
    pub(crate) fn vote(&self) -> Result<BitMatrix> {
        let mut votes = BitMatrix::with_columns(self.rows.columns());
        for template in 0..self.templates.rows() {
            let members: Vec<_> = (0..self.labels.len()).filter(|&row| self.labels[row] == template).collect();
            let mut counts = vec![0; self.rows.columns()];
            self.rows.view().count_chosen_into(&members, &mut counts)?;
            let bits: Vec<_> = counts.iter().map(|&count| u8::from(2 * count as usize > members.len())).collect();
            votes.push_bytes(&bits, 1)?;
        }
        Ok(votes)
    }

    /// Whether every template is among those found, with every bit right.
    pub(crate) fn is_recovered(&self, found: &BitMatrix) -> bool {
        let has = |template| (0..found.rows()).any(|row| found.view().slice(row..row + 1) == template);
        (0..self.templates.rows()).all(|row| has(self.templates.view().slice(row..row + 1)))
    }
}
