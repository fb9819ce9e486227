//! Takes out of edgelets what their neighbours predict in any photo.
//!
//! An edgelet that merely continues a long line or a texture says little. After whitening, the cells of an ordinary
//! photo are about uncorrelated and of unit variance, so a template's response over its norm counts standard
//! deviations, and the mean of some aligned patches is their linear discriminant against ordinary photos.

use aog_vision::filters::{Bank, Padded};
use aog_vision::{Image, Pyramid, hog, plane};
use ndarray::{Array1, Array2, Array3, Array4, Axis};
use rayon::prelude::*;

use super::CHANNELS;
use super::sheet::{cover, measure, mirrored};
use crate::Error;
use crate::corpus::Photo;
use crate::statistics::{mean, principal_axes};

/// The side of the filter, in cells.
pub(crate) const FILTER: usize = 5;
const MOST_IMAGES: usize = 40;
const MOST_PATCHES: usize = 12_000;
/// Keeps the noise of plain regions from being raised to the level of edges.
const ENERGY_FLOOR: f32 = 0.3;
/// This share of the mean variance is added to all, so that faint directions are not blown up.
const RIDGE: f32 = 0.2;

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

    /// Measures the images at several scales, each as it is and mirrored, so that whitening and mirroring commute.
    pub(crate) fn learn(images: &[&Image]) -> Result<Self, Error> {
        let chosen: Vec<&Image> = images.iter().copied().step_by(images.len().div_ceil(MOST_IMAGES).max(1)).collect();
        let features = hog::Parameters::default();
        let measured = |image: &&Image| -> Vec<Array3<f32>> {
            let pyramid = Pyramid::new(image);
            let scales = Photo::scales(image);
            let views = scales.into_iter().step_by(3).map(|scale| cover(image, scale, 0.0));
            views.map(|(pose, size)| measure(&pyramid, &features, &pose, size)).collect()
        };
        let maps: Vec<Array3<f32>> = chosen.par_iter().flat_map_iter(measured).collect();
        let windows = || maps.iter().flat_map(|map| map.windows((CHANNELS, FILTER, FILTER)));
        let step = windows().count().div_ceil(MOST_PATCHES).max(1);
        let patches: Vec<Array3<f32>> =
            windows().step_by(step).flat_map(|patch| [patch.to_owned(), mirrored(patch)]).collect();
        let centre = Array1::from_shape_fn(CHANNELS, |channel| {
            mean(patches.iter().map(|patch| patch.index_axis(Axis(0), channel).mean().unwrap_or(0.0)))
        });
        let samples: Vec<f32> =
            patches.iter().flat_map(|patch| patch.indexed_iter().map(|(at, value)| value - centre[at.0])).collect();

        let (variances, axes) = principal_axes(&samples, CHANNELS * FILTER * FILTER)?;
        let ridge = RIDGE * mean(variances.iter().copied()) + 1e-5;
        let gains = Array1::from_iter(variances.iter().map(|variance| (variance + ridge).sqrt().recip()));
        // The rows of the covariance's inverse root that belong to the patch's middle cell.
        let filters = Array4::from_shape_fn((CHANNELS, CHANNELS, FILTER, FILTER), |(out, channel, y, x)| {
            let column = |channel: usize, y: usize, x: usize| axes.column((channel * FILTER + y) * FILTER + x);
            (&column(out, FILTER / 2, FILTER / 2) * &gains).dot(&column(channel, y, x))
        });
        Self::new(centre, filters, features, ENERGY_FLOOR)
    }

    /// Whitens a map. Cells that are not inside the image carry no evidence.
    pub(super) fn apply(&self, mut map: Array3<f32>, is_inside: impl Fn(usize, usize) -> bool) -> Array3<f32> {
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
