//! Images with a bit for each channel of each pixel.

mod geometry;
mod logic;

use bitvec::prelude::{BitSlice, Lsb0};
use rand::Rng;

use crate::error::{at_most, same};
use crate::words::copy_bits;
use crate::{BitMatrix, BitRows, Error};

/// An image of bits. Shapes are (channels, rows, columns), none of them zero; the origin is the top-left corner.
///
/// It is stored as a [`BitMatrix`] with the rows of one channel after those of the other.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BitImage {
    matrix: BitMatrix,
    channels: usize,
}

impl BitImage {
    /// An image with every bit OFF.
    pub fn zeros(shape: (usize, usize, usize)) -> Result<Self, Error> {
        matrix_rows(shape).map(|_| Self::blank(shape))
    }

    /// An image whose bits are `bit(channel, row, column)`, asked for in that order.
    pub fn from_fn(
        shape: (usize, usize, usize),
        mut bit: impl FnMut(usize, usize, usize) -> bool,
    ) -> Result<Self, Error> {
        let (channels, height, width) = shape;
        let matrix =
            BitMatrix::from_fn(matrix_rows(shape)?, width, |row, column| bit(row / height, row % height, column));
        Ok(Self { matrix, channels })
    }

    /// An image from a byte for each bit, in (channel, row, column) order. A bit is ON if its byte is at least
    /// `threshold`.
    pub fn from_bytes(shape: (usize, usize, usize), bytes: &[u8], threshold: u8) -> Result<Self, Error> {
        Ok(Self { matrix: BitMatrix::from_bytes(matrix_rows(shape)?, shape.2, bytes, threshold)?, channels: shape.0 })
    }

    /// An image of packed words, laid out as in its [`view`](Self::view). Bits beyond the last column are dropped.
    pub fn from_words(shape: (usize, usize, usize), words: Vec<u64>) -> Result<Self, Error> {
        Ok(Self { matrix: BitMatrix::from_words(matrix_rows(shape)?, shape.2, words)?, channels: shape.0 })
    }

    /// The image that was [`flattened`](Self::flattened) into this row.
    pub fn from_row(shape: (usize, usize, usize), rows: BitRows, row: usize) -> Result<Self, Error> {
        same("the length of a row", matrix_rows(shape)? * shape.2, rows.columns())?;
        let words = rows.row_words(row)?;
        let mut image = Self::blank(shape);
        for (index, line) in image.lines_mut().enumerate() {
            copy_bits(words, index * shape.2, line, 0, shape.2);
        }
        Ok(image)
    }

    /// All bits as the one row of a matrix, in (channel, row, column) order, to compare or cluster whole images.
    pub fn flattened(&self) -> BitMatrix {
        let mut flat = BitMatrix::zeros(1, self.matrix.rows() * self.width());
        for (index, line) in self.lines().enumerate() {
            copy_bits(line, 0, flat.words_mut(), index * self.width(), self.width());
        }
        flat
    }

    /// The number of channels, rows and columns.
    pub fn shape(&self) -> (usize, usize, usize) {
        (self.channels, self.height(), self.width())
    }

    /// The number of channels.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.matrix.rows() / self.channels
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.matrix.columns()
    }

    /// A bit; outside the image, false.
    #[inline]
    pub fn get(&self, channel: usize, row: usize, column: usize) -> bool {
        self.channel(channel).get(row, column)
    }

    /// The number of ON bits.
    pub fn count_ones(&self) -> usize {
        self.view().words().iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The rows of one channel; none if there is no such channel.
    #[inline]
    pub fn channel(&self, channel: usize) -> BitRows<'_> {
        let channel = channel.min(self.channels);
        let height = self.height();
        self.view().slice(channel * height..(channel + 1) * height)
    }

    /// The rows of all channels, one channel after the other.
    #[inline]
    pub fn view(&self) -> BitRows<'_> {
        self.matrix.view()
    }

    /// Flips each bit independently with this probability.
    pub fn add_noise(&mut self, probability: f64, random: &mut impl Rng) -> Result<(), Error> {
        self.matrix.add_noise(probability, random)
    }

    pub(crate) fn same_shape(&self, other: &Self) -> Result<(), Error> {
        same("the number of channels", self.channels, other.channels)?;
        same("the height", self.height(), other.height())?;
        same("the width", self.width(), other.width())
    }

    /// For shapes that are known to be valid.
    fn blank((channels, height, width): (usize, usize, usize)) -> Self {
        Self { matrix: BitMatrix::zeros(channels * height, width), channels }
    }

    /// The words of each row of each channel.
    fn lines(&self) -> std::slice::ChunksExact<'_, u64> {
        self.view().words().chunks_exact(self.view().stride())
    }

    fn lines_mut(&mut self) -> std::slice::ChunksExactMut<'_, u64> {
        let stride = self.view().stride();
        self.matrix.words_mut().chunks_exact_mut(stride)
    }
}

/// The rows of all channels together, if an image can have this shape.
fn matrix_rows((channels, height, width): (usize, usize, usize)) -> Result<usize, Error> {
    let words = channels.saturating_mul(height).saturating_mul(width.div_ceil(64));
    at_most("the number of words in an image", BitSlice::<u64, Lsb0>::MAX_BITS / 64, words)?;
    if words == 0 { Err(Error::EmptyImage) } else { Ok(channels * height) }
}
