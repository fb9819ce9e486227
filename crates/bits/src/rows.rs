//! Borrowed rows of bits.

use std::ops::Range;

use bitvec::prelude::{BitSlice, Lsb0};
use bitvec::view::BitView;

use crate::Error;
use crate::words::{Ones, SPARE};

/// Consecutive rows of a [`BitMatrix`](crate::BitMatrix), borrowed.
#[derive(Debug, Clone, Copy)]
pub struct BitRows<'a> {
    /// The rows, then [`SPARE`] words that mean nothing.
    pub(crate) padded: &'a [u64],
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

impl<'a> BitRows<'a> {
    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of bits in a row.
    pub fn columns(self) -> usize {
        self.columns
    }

    /// The words of all rows, one row after the other.
    #[inline]
    pub fn words(self) -> &'a [u64] {
        &self.padded[..self.padded.len() - SPARE]
    }

    /// A bit; outside the rows, false.
    #[inline]
    pub fn get(self, row: usize, column: usize) -> bool {
        column < self.columns && row < self.rows && self.padded.view_bits::<Lsb0>()[64 * row * self.stride() + column]
    }

    /// The bits of a row, if there is such a row.
    pub fn row(self, row: usize) -> Option<&'a BitSlice<u64, Lsb0>> {
        Some(&self.row_words(row).ok()?.view_bits()[..self.columns])
    }

    /// Those of the rows in `range` that exist.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        let end = range.end.min(self.rows);
        let stride = self.stride();
        let start = range.start.min(end);
        Self { padded: &self.padded[start * stride..end * stride + SPARE], rows: end - start, ..self }
    }

    /// The columns that are ON in a row, in order; none if there is no such row.
    #[inline]
    pub fn ones(self, row: usize) -> impl Iterator<Item = usize> + 'a {
        Ones::new(self.slice(row..row.saturating_add(1)).words())
    }

    /// A byte for each bit, 0 or 1, row by row.
    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = vec![0; self.rows * self.columns];
        for (row, bytes) in bytes.chunks_exact_mut(self.columns.max(1)).enumerate() {
            for (bytes, word) in bytes.chunks_mut(64).zip(&self.padded[row * self.stride()..]) {
                bytes.iter_mut().enumerate().for_each(|(place, byte)| *byte = (word >> place & 1) as u8);
            }
        }
        bytes
    }

    /// The number of words in a row.
    #[inline]
    pub(crate) fn stride(self) -> usize {
        self.columns.div_ceil(64)
    }

    pub(crate) fn row_words(self, row: usize) -> Result<&'a [u64], Error> {
        (row < self.rows).then(|| self.slice(row..row + 1).words()).ok_or(Error::NoSuchRow { row, rows: self.rows })
    }
}

impl PartialEq for BitRows<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.columns, self.words()) == (other.rows, other.columns, other.words())
    }
}

impl Eq for BitRows<'_> {}
