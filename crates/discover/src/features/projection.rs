//! Shortens descriptors to unit vectors whose scalar product says how alike two blobs are.

use ndarray::{Array1, Array2, ArrayView1};

use super::blobs::{Blob, BlobDetector};
use super::frame::Frame;
use super::sift::reflected;

/// The length of a shortened descriptor.
pub(crate) const LENGTH: usize = 40;

/// The principal axes of descriptors, each divided by its spread.
#[derive(Debug, Clone)]
pub(crate) struct Projection {
    /// Of the blobs that it was learned on.
    pub(crate) blob_detector: BlobDetector,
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
