//! Rows of bits that own their words, in a `BitVec`.

use bitvec::prelude::{BitVec, Lsb0};
use fearless_simd::Level;
use rand::Rng;

use crate::error::same;
use crate::kernels::pack::pack;
use crate::words::{SPARE, trim};
use crate::{BitRows, Error, noise};

/// Rows of bits. Each row starts a new 64-bit word, its first bit is the word's lowest, and its unused bits are zero.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BitMatrix {
    /// The rows, then [`SPARE`] words of zeros.
    bits: BitVec<u64, Lsb0>,
    rows: usize,
    columns: usize,
}

impl BitMatrix {
    /// A matrix without rows, to push rows of this many bits onto.
    pub fn with_columns(columns: usize) -> Self {
        Self::zeros(0, columns)
    }

    pub(crate) fn zeros(rows: usize, columns: usize) -> Self {
        Self { bits: BitVec::from_vec(vec![0; rows * columns.div_ceil(64) + SPARE]), rows, columns }
    }

    /// A matrix whose bits are `bit(row, column)`, asked for row by row.
    pub fn from_fn(rows: usize, columns: usize, mut bit: impl FnMut(usize, usize) -> bool) -> Self {
        let mut words = Vec::with_capacity(rows.saturating_mul(columns.div_ceil(64)).saturating_add(SPARE));
        for row in 0..rows {
            words.extend((0..columns).step_by(64).map(|start| {
                (0..64.min(columns - start)).fold(0, |word, place| word | u64::from(bit(row, start + place)) << place)
            }));
        }
        Self::adopt(rows, columns, words)
    }

    /// A matrix of packed words, laid out as [`BitRows::words`] gives them. Bits beyond the last column are dropped.
    pub fn from_words(rows: usize, columns: usize, mut words: Vec<u64>) -> Result<Self, Error> {
        same("the number of words", rows.saturating_mul(columns.div_ceil(64)), words.len())?;
        trim(&mut words, columns);
        Ok(Self::adopt(rows, columns, words))
    }

    fn adopt(rows: usize, columns: usize, mut words: Vec<u64>) -> Self {
        words.reserve_exact(SPARE);
        words.extend([0; SPARE]);
        Self { bits: BitVec::from_vec(words), rows, columns }
    }

    /// A matrix from a byte for each bit, row by row. A bit is ON if its byte is at least `threshold`.
    pub fn from_bytes(rows: usize, columns: usize, bytes: &[u8], threshold: u8) -> Result<Self, Error> {
        same("the number of bytes", rows.saturating_mul(columns), bytes.len())?;
        let mut matrix = Self::zeros(rows, columns);
        pack(Level::new(), bytes, columns, threshold, matrix.words_mut());
        Ok(matrix)
    }

    /// Adds a row of packed words. Bits beyond the last column are dropped.
    pub fn push_words(&mut self, words: &[u64]) -> Result<(), Error> {
        let columns = self.columns;
        same("the number of words in a row", columns.div_ceil(64), words.len())?;
        self.push_with(|row| {
            row.copy_from_slice(words);
            trim(row, columns);
        });
        Ok(())
    }

    /// Adds a row with a byte for each bit, which is ON if the byte is at least `threshold`.
    pub fn push_bytes(&mut self, bytes: &[u8], threshold: u8) -> Result<(), Error> {
        same("the length of a row", self.columns, bytes.len())?;
        self.push_with(|row| pack(Level::new(), bytes, bytes.len(), threshold, row));
        Ok(())
    }

    fn push_with(&mut self, fill: impl FnOnce(&mut [u64])) {
        // Growing the words is far quicker than growing the bits, and neither conversion copies.
        let mut words = std::mem::take(&mut self.bits).into_vec();
        let start = words.len() - SPARE;
        let stride = self.columns.div_ceil(64);
        words.resize(words.len() + stride, 0);
        fill(&mut words[start..start + stride]);
        self.bits = BitVec::from_vec(words);
        self.rows = self.rows.saturating_add(1);
    }

    /// Removes all rows and keeps their memory, for data that comes in chunks.
    pub fn clear(&mut self) {
        self.bits.truncate(64 * SPARE);
        self.bits.fill(false);
        self.rows = 0;
    }

    /// Flips each bit independently with this probability.
    pub fn add_noise(&mut self, probability: f64, random: &mut impl Rng) -> Result<(), Error> {
        let columns = self.columns;
        noise::flip(self.words_mut(), probability, random)?;
        trim(self.words_mut(), columns);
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
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> bool {
        self.view().get(row, column)
    }

    /// All rows, borrowed.
    #[inline]
    pub fn view(&self) -> BitRows<'_> {
        BitRows { padded: self.bits.as_raw_slice(), rows: self.rows, columns: self.columns }
    }

    /// The caller must leave unused bits zero.
    #[inline]
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.bits.as_raw_mut_slice()[..self.rows * self.columns.div_ceil(64)]
    }
}

impl BitRows<'_> {
    /// A copy of the chosen rows, in the order given.
    pub fn select(self, chosen: &[usize]) -> Result<BitMatrix, Error> {
        let rows = chosen.iter().map(|&row| self.row_words(row)).collect::<Result<Vec<_>, _>>()?;
        BitMatrix::from_words(chosen.len(), self.columns, rows.concat())
    }
}

impl Default for BitMatrix {
    fn default() -> Self {
        Self::with_columns(0)
    }
}

impl<'a> From<&'a BitMatrix> for BitRows<'a> {
    fn from(matrix: &'a BitMatrix) -> Self {
        matrix.view()
    }
}
