//! The numbers that decide which terminals an image has.

use crate::Error;
use crate::error::require;

/// The parameters of every kind of terminal. A model stores them, so that it reads images as it did in training.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Filters {
    /// Gabor filters see this many pixels across a cell, and sketch filters at least as many where the image has them.
    pub pixels_a_cell: f32,
    /// Fainter marks than this, in grey levels, are the grain of a blank page.
    pub least_contrast: f32,
    /// The least slope of a blurred stroke's edge, in inks a pixel. A stroke one pixel wide reaches 0.17.
    pub least_slope: f32,
    /// In a block of many pixels a thin stroke is faint; but below this slope lie shading and compression.
    pub faintest_slope: f32,
    /// An edge must stand so many standard deviations above speckle.
    pub speckle_deviations: f32,
    /// An edge counts for each direction with which it has this cosine.
    pub direction_cosine: f32,
    /// Of the Gabor filters, in pixels.
    pub wavelength: f32,
    /// The standard deviation of their envelope.
    pub envelope: f32,
    /// A response is compared with the mean of those within about so many pixels, so that light and contrast cancel.
    pub surround: f32,
    /// It must beat that mean by this factor.
    pub salience: f32,
    /// Less energy is the noise of a flat patch.
    pub least_energy: f32,
    /// A pixel keeps the orientations that have this share of its strongest.
    pub rival_share: f32,
}

impl Default for Filters {
    fn default() -> Self {
        Self {
            pixels_a_cell: 2.0,
            least_contrast: 40.0,
            least_slope: 0.09,
            faintest_slope: 0.03,
            // One bare pixel in 1,000 then passes.
            speckle_deviations: 3.7,
            // cos 33.75°: an edge between two directions counts for both, so that a slight turn loses nothing.
            direction_cosine: 0.8315,
            // 2.5 cells, under an envelope of one cell.
            wavelength: 5.0,
            envelope: 2.0,
            surround: 6.0,
            salience: 1.3,
            least_energy: 0.003,
            rival_share: 0.7,
        }
    }
}

impl Filters {
    /// Checks that every number is in a range that keeps the work of a reading bounded.
    pub fn check(&self) -> Result<(), Error> {
        let shares =
            [self.least_slope, self.faintest_slope, self.direction_cosine, self.least_energy, self.rival_share];
        let lengths = [self.envelope, self.surround, self.salience, self.speckle_deviations];
        let is_sound = shares.iter().all(|share| (1e-6..=1.0).contains(share))
            && lengths.iter().all(|length| (0.1..=32.0).contains(length))
            && (1.0..=8.0).contains(&self.pixels_a_cell)
            && (2.0..=64.0).contains(&self.wavelength)
            && (1.0..=255.0).contains(&self.least_contrast);
        require(is_sound, "filters", "in range")
    }
}
