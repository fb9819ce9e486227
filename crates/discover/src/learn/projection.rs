//! Learns the projection of descriptors: PCA with partial whitening.

use aog_numeric::Pca;
use ndarray::{Array1, Array2, Axis, s};

use crate::features::blobs::{Blob, BlobDetector};
use crate::features::projection::{LENGTH, Projection};
use crate::features::sift::{RAW, reflected};

const MOST_SAMPLES: usize = 10_000;
/// Each axis is divided by this power of its variance. At a half, the noisiest would count in full.
const WHITENING: f32 = 0.35;
impl Projection {
    pub(crate) fn learn(blob_detector: BlobDetector, images: &[Vec<Blob>]) -> Self {
        let step = images.iter().map(Vec::len).sum::<usize>().div_ceil(MOST_SAMPLES).max(1);
        let rows: Vec<_> = images
            .iter()
            .flatten()
            .step_by(step)
            .flat_map(|blob| [blob.descriptor, reflected(&blob.descriptor)])
            .collect();
        let mut samples = Array2::from(rows);
        let centre = samples.mean_axis(Axis(0)).unwrap_or_else(|| Array1::zeros(RAW));
        samples -= &centre;
        let Pca { variances, axes, .. } = Pca::new(samples.view());
        let mut axes = axes.slice_move(s![..LENGTH, ..]);
        for (mut axis, variance) in axes.outer_iter_mut().zip(variances) {
            axis *= (variance + 1e-6).powf(-WHITENING);
        }
        Self { blob_detector, centre, axes }
    }
}
