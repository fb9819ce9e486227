//! Takes out of edgelets what their neighbours predict in any photo.
//!
//! An edgelet that merely continues a long line or a texture says little. After whitening, the cells of an ordinary
//! photo are about uncorrelated and of unit variance, so a template's response over its norm counts standard
//! deviations, and the mean of some aligned patches is their linear discriminant against ordinary photos.
//!
//! The idea is that of whitened HOG (Hariharan, Malik and Ramanan). We whiten each cell from its 5 × 5 neighbourhood,
//! once for all templates, and then divide by the local energy.

use aog_vision::filters::{Bank, Padded};
use aog_vision::{hog, plane};
use ndarray::{Array1, Array2, Array3, Array4};

use super::edgelets::CHANNELS;
use crate::error::Error;

/// The side of the filter, in cells.
pub(crate) const FILTER: usize = 5;

#[derive(Debug, Clone)]
pub(crate) struct Whitening {
    /// Each channel's mean.
    pub(crate) centre: Array1<f32>,
    /// (whitened channel, channel, row, column).
    pub(crate) filters: Array4<f32>,
    /// Those of the edgelets that it was learned on.
    pub(crate) features: hog::Parameters,
    pub(crate) energy_floor: f32,
    bank: Bank,
}

impl Whitening {
    pub(crate) fn new(
        centre: Array1<f32>,
        filters: Array4<f32>,
        features: hog::Parameters,
        energy_floor: f32,
    ) -> Result<Self, Error> {
        let fits = centre.len() == CHANNELS && filters.dim() == (CHANNELS, CHANNELS, FILTER, FILTER);
        let bank = Bank::new(filters.view()).filter(|_| fits);
        Ok(Self {
            centre,
            filters,
            features,
            energy_floor,
            bank: bank.ok_or(Error::InvalidModel("its whitening has the wrong size"))?,
        })
    }

    /// Whitens a map. Cells that are not inside the image carry no evidence.
    pub(crate) fn apply(&self, mut map: Array3<f32>, is_inside: impl Fn(usize, usize) -> bool) -> Array3<f32> {
        let (_, rows, columns) = map.dim();
        let inside = Array2::from_shape_fn((rows, columns), |(y, x)| f32::from(is_inside(x, y)));
        for (mut plane, centre) in map.outer_iter_mut().zip(&self.centre) {
            plane.zip_mut_with(&inside, |value, inside| *value = (*value - centre) * inside);
        }
        let padded = Padded::new(map.view(), FILTER / 2);
        let mut map = self.bank.respond(&padded, 1, (0, 0), (rows, columns)).unwrap_or(map);
        // Dividing by the energy nearby keeps busy regions from fitting every template.
        let mut energy = Array2::<f32>::zeros((rows, columns));
        map.outer_iter().for_each(|plane| energy.zip_mut_with(&plane, |sum, value| *sum += value * value));
        let gain = plane::blur(energy.view(), 1.0)
            .mapv_into(|energy| (energy / CHANNELS as f32 + self.energy_floor).sqrt().recip());
        map *= &(gain * inside);
        map
    }
}
