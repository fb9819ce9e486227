//! A pattern as a weighted sum of image bits.

use crate::error::{at_most, same};
use crate::{BitImage, Error};

/// A channel, row and column of a template.
pub(crate) type Place = (usize, usize, usize);
/// What an image bit can add to a count, or to its change from one row of positions to the next.
pub(crate) const WEIGHTS: [i8; 4] = [1, -1, 2, -2];
/// The places of each of the [`WEIGHTS`].
pub(crate) type Sum = [Vec<Place>; WEIGHTS.len()];

/// A pattern prepared for counting how well it matches at every position of an image.
///
/// A position is where the pattern's top-left corner lies, and the pattern stays wholly inside the image. Counts run
/// over all channels. At most 65,535 bits of a pattern may count, so that a `u16` holds any result.
///
/// ```
/// use aog_bits::{BitImage, Template};
///
/// let image = BitImage::from_bytes((1, 1, 5), &[1, 1, 0, 1, 0], 1)?;
/// let pattern = BitImage::from_bytes((1, 1, 2), &[1, 0], 1)?;
/// let mut counts = [0; 4];
/// Template::hits(&pattern)?.count_into(&image, &mut counts)?;
/// assert_eq!(counts, [1, 1, 0, 1]);
/// Template::hamming(&pattern)?.count_into(&image, &mut counts)?;
/// assert_eq!(counts, [1, 0, 2, 0]);
/// # Ok::<(), aog_bits::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Template {
    shape: (usize, usize, usize),
    /// The count at a position, less that on a blank image.
    pub(crate) whole: Sum,
    /// The count one row down less the count here, if that takes fewer places. It does for all but sparse patterns,
    /// since a bit that equals the one above it drops out.
    pub(crate) step: Option<Sum>,
    /// The (channel, column) pairs in which any bit counts, in order.
    pub(crate) strands: Vec<(usize, usize)>,
}

impl Template {
    /// Counts the pattern's ON bits that are ON in the image too.
    pub fn hits(pattern: &BitImage) -> Result<Self, Error> {
        Self::weighted(pattern, pattern.count_ones(), |(channel, row, column)| pattern.get(channel, row, column).into())
    }

    /// Counts the bits in which pattern and image differ.
    pub fn hamming(pattern: &BitImage) -> Result<Self, Error> {
        Self::masked(pattern, &BitImage::zeros(pattern.shape())?.inverted())
    }

    /// Counts the bits in which pattern and image differ, among those that are ON in `mask`.
    pub fn masked(pattern: &BitImage, mask: &BitImage) -> Result<Self, Error> {
        pattern.same_shape(mask)?;
        Self::weighted(pattern, mask.count_ones(), |(channel, row, column)| {
            i8::from(mask.get(channel, row, column)) * if pattern.get(channel, row, column) { -1 } else { 1 }
        })
    }

    /// `weight` is −1, 0 or 1, and 0 outside the pattern. It is not 0 at `counted` places.
    fn weighted(pattern: &BitImage, counted: usize, weight: impl Fn(Place) -> i8) -> Result<Self, Error> {
        at_most("the number of a template's bits that count", u16::MAX.into(), counted)?;
        let (channels, height, width) = pattern.shape();
        let mut whole = Sum::default();
        let mut step = Sum::default();
        for (channel, row) in (0..channels).flat_map(|channel| (0..=height).map(move |row| (channel, row))) {
            for column in 0..width {
                let place = (channel, row, column);
                let above = row.checked_sub(1).map_or(0, |row| weight((channel, row, column)));
                for (sum, weight) in [(&mut whole, weight(place)), (&mut step, above - weight(place))] {
                    if let Some(index) = WEIGHTS.iter().position(|&listed| listed == weight) {
                        sum[index].push(place);
                    }
                }
            }
        }
        let is_shorter = step.iter().map(Vec::len).sum::<usize>() < counted;
        let mut strands: Vec<_> = whole.iter().flatten().map(|&(channel, _, column)| (channel, column)).collect();
        strands.sort_unstable();
        strands.dedup();
        Ok(Self { shape: pattern.shape(), whole, step: is_shorter.then_some(step), strands })
    }

    /// The number of bits that count, which no count exceeds.
    pub fn greatest(&self) -> usize {
        self.whole.iter().map(Vec::len).sum()
    }

    /// The places read for each position below the first row.
    pub(crate) fn taps(&self) -> usize {
        self.step.as_ref().unwrap_or(&self.whole).iter().map(Vec::len).sum()
    }

    /// The count on a blank image: one for each place where an ON bit lowers it.
    pub(crate) fn on_blank(&self) -> usize {
        let [_, lowering, ..] = &self.whole;
        lowering.len()
    }

    /// The rows and columns of positions in an image, which must have the pattern's channels and be no smaller.
    pub fn positions(&self, image: &BitImage) -> Result<(usize, usize), Error> {
        let (channels, height, width) = self.shape;
        same("the number of channels", channels, image.channels())?;
        at_most("the template's height", image.height(), height)?;
        at_most("the template's width", image.width(), width)?;
        Ok((image.height() - height + 1, image.width() - width + 1))
    }
}
