use std::ops::Range;

use crate::error::same;
use crate::{BitMatrix, Error};

/// Consecutive rows of a [`BitMatrix`], borrowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BitRows<'a> {
    pub(crate) words: &'a [u64],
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
    pub fn words(self) -> &'a [u64] {
        self.words
    }

    /// A bit; outside the rows, false.
    pub fn get(self, row: usize, column: usize) -> bool {
        row < self.rows
            && column < self.columns
            && self.words[row * self.columns.div_ceil(64) + column / 64] >> (column % 64) & 1 == 1
    }

    /// Those of the rows in `range` that exist.
    pub fn slice(self, range: Range<usize>) -> Self {
        let (end, stride) = (range.end.min(self.rows), self.columns.div_ceil(64));
        let start = range.start.min(end);
        Self { words: &self.words[start * stride..end * stride], rows: end - start, ..self }
    }

    /// The columns that are ON in a row, in order; none if there is no such row.
    pub fn ones(self, row: usize) -> impl Iterator<Item = usize> + 'a {
        self.slice(row..row.saturating_add(1)).words.iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros() as usize)
        })
    }

    /// A copy of the chosen rows, in the order given.
    pub fn select(self, chosen: &[usize]) -> Result<BitMatrix, Error> {
        let mut matrix = BitMatrix::with_columns(self.columns);
        chosen.iter().try_for_each(|&row| matrix.push_words(self.row_words(row)?))?;
        Ok(matrix)
    }

    /// Writes the Hamming distance from row `i` of these to row `j` of `others` to `distances[i * others.rows() + j]`.
    pub fn hamming_into(self, others: BitRows, distances: &mut [u32]) -> Result<(), Error> {
        same("the length of a row", self.columns, others.columns)?;
        same("the number of distances", self.rows.saturating_mul(others.rows), distances.len())?;
        for (index, distance) in distances.iter_mut().enumerate() {
            let (a, b) = (self.row_words(index / others.rows)?, others.row_words(index % others.rows)?);
            *distance = a.iter().zip(b).map(|(a, b)| (a ^ b).count_ones()).sum();
        }
        Ok(())
    }

    /// Writes, for each column, in how many of the chosen rows it is ON.
    pub fn count_chosen_into(self, chosen: &[usize], counts: &mut [u32]) -> Result<(), Error> {
        same("the number of counts", self.columns, counts.len())?;
        counts.fill(0);
        for &row in chosen {
            self.row_words(row)?;
            self.ones(row).for_each(|column| counts[column] += 1);
        }
        Ok(())
    }

    fn row_words(self, row: usize) -> Result<&'a [u64], Error> {
        (row < self.rows).then(|| self.slice(row..row + 1).words).ok_or(Error::NoSuchRow { row, rows: self.rows })
    }
}
