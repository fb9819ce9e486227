//! Hamming distances between rows.

use fearless_simd::Level;

use crate::error::{at_most, same};
use crate::kernels::hamming;
use crate::{BitRows, Error};

impl BitRows<'_> {
    /// Writes the Hamming distance from row `i` of these to row `j` of `others` to `distances[i * others.rows() + j]`.
    ///
    /// For one row against many, [`slice`](Self::slice) either side down to that row.
    pub fn hamming_into(self, others: BitRows, distances: &mut [u32]) -> Result<(), Error> {
        same("the length of a row", self.columns, others.columns)?;
        at_most("the length of a row", u32::MAX as usize, self.columns)?;
        same("the number of distances", self.rows.saturating_mul(others.rows), distances.len())?;
        hamming::all_pairs(Level::new(), self, others, distances);
        Ok(())
    }
}
