//! Learns the whitening of edgelets: a ZCA filter, from the regularised covariance of ordinary patches.

use aog_numeric::{Pca, mean, par_map};
use aog_vision::{Image, Pyramid, hog};
use ndarray::{Array1, Array2, Array3, Array4, Axis};

use crate::error::Error;
use crate::features::edgelets::{CHANNELS, cover, measure, mirrored};
use crate::features::scales::scales;
use crate::features::whitening::{FILTER, Whitening};

impl Whitening {
    /// Measures the images at several scales, each as it is and mirrored, so that whitening and mirroring commute.
    pub(crate) fn learn(images: &[&Image]) -> Result<Self, Error> {
        const MOST_IMAGES: usize = 40;
        const MOST_PATCHES: usize = 12_000;
        /// Keeps the noise of plain regions from being raised to the level of edges.
        const ENERGY_FLOOR: f32 = 0.3;
        /// This share of the mean variance is added to all, so that faint directions are not blown up.
        const RIDGE: f32 = 0.2;

        let chosen: Vec<&Image> = images.iter().copied().step_by(images.len().div_ceil(MOST_IMAGES).max(1)).collect();
        let features = hog::Parameters::default();
        let measured = |image: &&Image| -> Vec<Array3<f32>> {
            let pyramid = Pyramid::new(image);
            let views = scales(image).into_iter().step_by(3).map(|scale| cover(image, scale, 0.0));
            views.map(|(pose, size)| measure(&pyramid, &features, &pose, size)).collect()
        };
        let maps: Vec<Array3<f32>> = par_map(&chosen, measured).into_iter().flatten().collect();
        let windows = || maps.iter().flat_map(|map| map.windows((CHANNELS, FILTER, FILTER)));
        let step = windows().count().div_ceil(MOST_PATCHES).max(1);
        let patches: Vec<Array3<f32>> =
            windows().step_by(step).flat_map(|patch| [patch.to_owned(), mirrored(patch)]).collect();
        let centre = Array1::from_shape_fn(CHANNELS, |channel| {
            mean(patches.iter().map(|patch| patch.index_axis(Axis(0), channel).mean().unwrap_or(0.0)))
        });
        let samples: Vec<f32> =
            patches.iter().flat_map(|patch| patch.indexed_iter().map(|(at, value)| value - centre[at.0])).collect();

        let samples = Array2::from_shape_vec((patches.len(), CHANNELS * FILTER * FILTER), samples)
            .map_err(|_| Error::Learning("a patch has the wrong size".into()))?;
        let Pca { variances, axes, .. } = Pca::new(samples.view());
        let ridge = RIDGE * mean(variances.iter().copied()) + 1e-5;
        let gains = Array1::from_iter(variances.iter().map(|variance| (variance + ridge).sqrt().recip()));
        // The rows of the covariance's inverse root that belong to the patch's middle cell.
        let filters = Array4::from_shape_fn((CHANNELS, CHANNELS, FILTER, FILTER), |(out, channel, y, x)| {
            let column = |channel: usize, y: usize, x: usize| axes.column((channel * FILTER + y) * FILTER + x);
            (&column(out, FILTER / 2, FILTER / 2) * &gains).dot(&column(channel, y, x))
        });
        Self::new(centre, filters, features, ENERGY_FLOOR)
    }
}
