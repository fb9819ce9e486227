//! The scales at which edgelets are measured.

use aog_vision::Image;

use super::edgelets::OBJECT_SIZE;

pub(crate) const SCALES_PER_OCTAVE: f32 = 5.0;
/// Enlarged more than this, an image shows no more edges.
pub(crate) const LEAST_SCALE: f32 = 0.4;
/// The least size of an object that learning looks for, as a share of the image's mean side.
const LEAST_SHARE: f32 = 0.25;
/// The scales, in image pixels per model pixel, from an object that fills the image down to the least that is learned
/// from.
pub(crate) fn scales(image: &Image) -> Vec<f32> {
    let greatest = image.bounds().area().sqrt() / OBJECT_SIZE;
    let scales = (0..).map(|step| 1.1 * greatest * (-step as f32 / SCALES_PER_OCTAVE).exp2());
    scales.take_while(|&scale| scale >= (LEAST_SHARE * greatest).max(LEAST_SCALE)).collect()
}
