//! A photo at the size that the model works at.

use aog_vision::conventions::nearest;
use aog_vision::{Image, Point, Pose, Pyramid, lab};
use ndarray::Array3;

/// Larger photos are shrunk to about this many pixels. Time and memory grow with it.
pub(crate) const MOST_PIXELS: usize = 70_000;
/// Smaller ones are enlarged, so that descriptors have room.
pub(crate) const LEAST_PIXELS: usize = 4096;
/// A sliver is squeezed to this ratio of its sides, so that it keeps some height.
const LONGEST: f32 = 16.0;

/// CIE L\*a\*b\* planes of about so many pixels.
pub(crate) fn planes(image: &Image, pixels: usize) -> Array3<f32> {
    let (width, height) = (image.width() as f32, image.height() as f32);
    if width.max(height) > LONGEST * width.min(height) {
        let aspect = (width / height).clamp(LONGEST.recip(), LONGEST);
        let [across, down] = [aspect, aspect.recip()].map(|ratio| (pixels as f32 * ratio).sqrt() as usize);
        let pixel = |x, y| image.pixel(nearest(x, across, image.width()), nearest(y, down, image.height()));
        return view(&Image::from_fn(across, down, pixel), 1.0);
    }
    view(image, (width * height / pixels as f32).sqrt())
}

fn view(image: &Image, scale: f32) -> Array3<f32> {
    // Resampling blurs, and a few percent of size are not worth that.
    let scale = if (scale - 1.0).abs() < 0.05 { 1.0 } else { scale };
    let [width, height] = [image.width(), image.height()].map(|side| (side as f32 / scale).round() as usize);
    let corner = image.bounds().centre() - Point::new(width as f32, height as f32) * (0.5 * scale);
    lab(Pyramid::new(image).view(&Pose { origin: corner, ..Pose::scaled(scale) }, width, height).view())
}
