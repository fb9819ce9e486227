//! In how many rows each column is ON.

use fearless_simd::Level;

use crate::error::{at_most, same};
use crate::kernels::count;
use crate::{BitRows, Error};

impl BitRows<'_> {
    /// Writes, for each column, in how many rows it is ON.
    pub fn count_into(self, counts: &mut [u32]) -> Result<(), Error> {
        self.count(0..self.rows, counts)
    }

    /// Writes, for each column, in how many of the chosen rows it is ON. A row chosen twice counts twice.
    pub fn count_chosen_into(self, chosen: &[usize], counts: &mut [u32]) -> Result<(), Error> {
        if let Some(&row) = chosen.iter().find(|&&row| row >= self.rows) {
            return Err(Error::NoSuchRow { row, rows: self.rows });
        }
        self.count(chosen.iter().copied(), counts)
    }

    fn count(self, chosen: impl ExactSizeIterator<Item = usize>, counts: &mut [u32]) -> Result<(), Error> {
        same("the number of counts", self.columns, counts.len())?;
        at_most("the number of rows to count", u32::MAX as usize, chosen.len())?;
        counts.fill(0);
        count::add_rows(Level::new(), self, chosen, counts);
        Ok(())
    }
}
