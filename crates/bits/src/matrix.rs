use bitvec::prelude::{BitVec, Lsb0};
use rand::{Rng, RngExt};

use crate::error::same;
use crate::{BitRows, Error};

/// Rows of bits. Each row starts a new 64-bit word, its first bit is the word's lowest, and its unused bits are zero.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BitMatrix {
    bits: BitVec<u64, Lsb0>,
    rows: usize,
    columns: usize,
}

impl BitMatrix {
    /// A matrix without rows, to push rows of this many bits onto.
    pub fn with_columns(columns: usize) -> Self {
        Self { bits: BitVec::new(), rows: 0, columns }
    }

    /// A matrix whose bits are `bit(row, column)`, asked for row by row.
    pub fn from_fn(rows: usize, columns: usize, mut bit: impl FnMut(usize, usize) -> bool) -> Self {
        let mut words = vec![0; rows * columns.div_ceil(64)];
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            words[row * columns.div_ceil(64) + column / 64] |= u64::from(bit(row, column)) << (column % 64);
        }
        Self { bits: BitVec::from_vec(words), rows, columns }
    }

    /// Adds a row of packed words. Bits beyond the last column are dropped.
    pub fn push_words(&mut self, words: &[u64]) -> Result<(), Error> {
        same("the number of words in a row", self.columns.div_ceil(64), words.len())?;
        let mut all = std::mem::take(&mut self.bits).into_vec();
        all.extend_from_slice(words);
        if let Some(last) = all.last_mut().filter(|_| !self.columns.is_multiple_of(64)) {
            *last &= (1 << (self.columns % 64)) - 1;
        }
        (self.bits, self.rows) = (BitVec::from_vec(all), self.rows + 1);
        Ok(())
    }

    /// Adds a row with a byte for each bit, which is ON if the byte is at least `threshold`.
    pub fn push_bytes(&mut self, bytes: &[u8], threshold: u8) -> Result<(), Error> {
        same("the length of a row", self.columns, bytes.len())?;
        self.push_words(Self::from_fn(1, bytes.len(), |_, column| bytes[column] >= threshold).view().words())
    }

    /// Flips each bit independently with this probability.
    pub fn add_noise(&mut self, probability: f64, random: &mut impl Rng) -> Result<(), Error> {
        if !(0.0..=1.0).contains(&probability) {
            return Err(Error::Probability(probability));
        }
        *self = Self::from_fn(self.rows, self.columns, |row, column| {
            self.get(row, column) ^ random.random_bool(probability)
        });
        Ok(())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of bits in a row.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// A bit; outside the matrix, false.
    pub fn get(&self, row: usize, column: usize) -> bool {
        self.view().get(row, column)
    }

    /// All rows, borrowed.
    pub fn view(&self) -> BitRows<'_> {
        BitRows { words: self.bits.as_raw_slice(), rows: self.rows, columns: self.columns }
    }
}

impl<'a> From<&'a BitMatrix> for BitRows<'a> {
    fn from(matrix: &'a BitMatrix) -> Self {
        matrix.view()
    }
}
