//! Running a template over an image.

use fearless_simd::Level;

use super::pattern::Template;
use super::window::{Output, scan};
use crate::error::same;
use crate::{BitImage, Error};

impl Template {
    /// Writes the count at each of the [`positions`](Self::positions), row by row.
    pub fn count_into(&self, image: &BitImage, counts: &mut [u16]) -> Result<(), Error> {
        self.count_with(Level::new(), image, counts)
    }

    /// One channel with a bit for each position, ON where the count is `least` or more. No counts are stored.
    pub fn at_least(&self, image: &BitImage, least: usize) -> Result<BitImage, Error> {
        self.at_least_with(Level::new(), image, least)
    }

    /// One channel with a bit for each position, ON where the count is `most` or less. No counts are stored.
    pub fn at_most(&self, image: &BitImage, most: usize) -> Result<BitImage, Error> {
        Ok(self.at_least(image, most.saturating_add(1))?.inverted())
    }

    pub(super) fn count_with(&self, level: Level, image: &BitImage, counts: &mut [u16]) -> Result<(), Error> {
        let size = self.positions(image)?;
        same("the number of counts", size.0 * size.1, counts.len())?;
        scan(level, self, image, size, Output::Counts(counts));
        Ok(())
    }

    pub(super) fn at_least_with(&self, level: Level, image: &BitImage, least: usize) -> Result<BitImage, Error> {
        let size = self.positions(image)?;
        let mut words = vec![0; size.0 * size.1.div_ceil(64)];
        scan(level, self, image, size, Output::AtLeast(least, &mut words));
        BitImage::from_words((1, size.0, size.1), words)
    }
}
