//! Shortens descriptors to unit vectors whose scalar product says how alike two blobs are.

use ndarray::{Array1, Array2, ArrayView1, Axis, s};

use super::describe::reflected;
use super::{Blob, Finder, Frame, RAW};
use crate::Error;
use crate::statistics::principal_axes;

/// The length of a shortened descriptor.
pub(crate) const LENGTH: usize = 40;
const MOST_SAMPLES: usize = 10_000;
/// Each axis is divided by this power of its variance. At a half, the noisiest would count in full.
const WHITENING: f32 = 0.35;

/// The principal axes of descriptors, each divided by its spread.
#[derive(Debug, Clone)]
pub(crate) struct Projection {
    /// Of the blobs that it was learned on.
    pub(crate) finder: Finder,
    pub(crate) centre: Array1<f32>,
    /// (axis, raw feature).
    pub(crate) axes: Array2<f32>,
}

/// The interest points of one image.
#[derive(Debug, Clone)]
pub(crate) struct Points {
    pub(crate) frames: Vec<Frame>,
    /// A row for each.
    pub(crate) descriptors: Array2<f32>,
}

impl Projection {
    pub(crate) fn learn(finder: Finder, images: &[Vec<Blob>]) -> Result<Self, Error> {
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
        let (variances, axes) = principal_axes(samples.as_slice().unwrap_or_default(), RAW)?;
        let mut axes = axes.slice_move(s![..LENGTH, ..]);
        for (mut axis, variance) in axes.outer_iter_mut().zip(variances) {
            axis *= (variance + 1e-6).powf(-WHITENING);
        }
        Ok(Self { finder, centre, axes })
    }

    /// The points as they are, or as they lie in the plane whose x axis is reversed.
    pub(crate) fn apply(&self, blobs: &[Blob], mirrored: bool) -> Points {
        let raw = blobs.iter().map(|blob| if mirrored { reflected(&blob.descriptor) } else { blob.descriptor });
        let mut descriptors = (Array2::from(raw.collect::<Vec<_>>()) - &self.centre).dot(&self.axes.t());
        for mut row in descriptors.outer_iter_mut() {
            row /= row.dot(&row).sqrt().max(1e-12);
        }
        let frames = blobs.iter().map(|blob| if mirrored { blob.frame.reflected() } else { blob.frame }).collect();
        Points { frames, descriptors }
    }
}

impl Points {
    /// How alike each point is to a descriptor, from −1 to 1.
    pub(crate) fn likeness(&self, descriptor: ArrayView1<f32>) -> Array1<f32> {
        self.descriptors.dot(&descriptor)
    }
}
