//! Boxes of cells.

use aog_bits::BitImage;

use crate::error::Error;

/// A box of cells. It may overhang its image, where all bits count as OFF.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    /// The row and column of its top-left cell.
    pub corner: (isize, isize),
    /// Its height and width.
    pub size: (usize, usize),
}

impl Window {
    /// A box from its top-left cell and its size.
    pub const fn new(corner: (isize, isize), size: (usize, usize)) -> Self {
        Self { corner, size }
    }

    /// The box of another size that has the same centre cell.
    pub(crate) fn resized(self, size: (usize, usize)) -> Self {
        let change = |old: usize, new: usize| (old / 2) as isize - (new / 2) as isize;
        Self { size, ..self.moved((change(self.size.0, size.0), change(self.size.1, size.1))) }
    }

    pub(crate) fn moved(self, (down, right): (isize, isize)) -> Self {
        Self { corner: (self.corner.0 + down, self.corner.1 + right), ..self }
    }

    pub(crate) fn grown(self, margin: usize) -> Self {
        self.resized((self.size.0 + 2 * margin, self.size.1 + 2 * margin))
    }

    /// Whether it holds a cell of the image, and is at most twice as large, which bounds the memory of a crop.
    pub(crate) fn suits(self, image: &BitImage) -> bool {
        let suits = |start: isize, length: usize, side: usize| {
            (1..=2 * side).contains(&length) && (1 - length as isize..side as isize).contains(&start)
        };
        suits(self.corner.0, self.size.0, image.height()) && suits(self.corner.1, self.size.1, image.width())
    }

    pub(crate) fn crop(self, image: &BitImage) -> Result<BitImage, Error> {
        let mut crop = BitImage::zeros((image.channels(), self.size.0, self.size.1))?;
        crop.paste(image, (-self.corner.0, -self.corner.1))?;
        Ok(crop)
    }
}

/// The channel, row and column of each ON bit, in that order.
pub(crate) fn ones(image: &BitImage) -> impl Iterator<Item = (usize, usize, usize)> + '_ {
    let rows = image.view();
    let height = image.height();
    (0..rows.rows()).flat_map(move |row| rows.ones(row).map(move |column| (row / height, row % height, column)))
}

/// An image that is ON at these channels, rows and columns, all of which lie within the shape.
pub(crate) fn from_ones(
    shape: (usize, usize, usize),
    ones: impl IntoIterator<Item = (usize, usize, usize)>,
) -> Result<BitImage, Error> {
    let stride = shape.2.div_ceil(64);
    let mut words = vec![0; shape.0 * shape.1 * stride];
    for (channel, row, column) in ones {
        words[(channel * shape.1 + row) * stride + column / 64] |= 1 << (column % 64);
    }
    Ok(BitImage::from_words(shape, words)?)
}

/// Every move of up to `reach` cells along each axis.
pub(crate) fn moves(reach: usize) -> impl Iterator<Item = (isize, isize)> {
    let steps = -(reach as isize)..=reach as isize;
    steps.clone().flat_map(move |down| steps.clone().map(move |right| (down, right)))
}
