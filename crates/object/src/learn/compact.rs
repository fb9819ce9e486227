//! Shrinking photos to what training can use, so that a folder of camera photos fits in memory.

use aog_vision::{Example, Image};

use super::LEAST_AREA;
use crate::model::OBJECT_SIZE;

/// Pixels per model pixel that are kept: the finest view, for segmenting, has 1.5, and jitter asks a little more.
const DETAIL: f32 = 3.0;
/// The mean side, in pixels, that an image without objects keeps.
const BACKGROUND_SIDE: f32 = 800.0;

/// Shrinks an example's photo and masks as far as its smallest object allows without loss to training.
pub fn compact(mut example: Example) -> Example {
    let frame = (example.image.width() * example.image.height()) as f32;
    let sizes = example.objects.iter().map(|object| match &object.mask {
        Some(mask) => (mask.area() as f32 / (mask.width() * mask.height()).max(1) as f32 * frame).sqrt(),
        None => object.bounds.area().sqrt(),
    });
    let mut sizes: Vec<f32> = sizes.collect();
    sizes.sort_by(f32::total_cmp);
    // A slip of the mouse is left out of training, and must not keep the photo at its full size.
    let least = sizes.iter().find(|&&size| size * size >= LEAST_AREA as f32).or(sizes.first());
    let factor = least.map_or(frame.sqrt() / BACKGROUND_SIDE, |least| least / (DETAIL * OBJECT_SIZE));
    let before = (example.image.width() as f32, example.image.height() as f32);
    let image = shrunk(example.image, factor);
    let (width, height) = (image.width(), image.height());
    for object in example.objects.iter_mut().chain(&mut example.ignored) {
        let (across, down) = (width as f32 / before.0, height as f32 / before.1);
        object.bounds = object.bounds.stretched(across, down);
        object.keypoints = object.keypoints.as_ref().map(|keypoints| keypoints.stretched(across, down));
        if let Some(mask) = object.mask.as_mut().filter(|mask| mask.width() > 2 * width) {
            *mask = mask.resized(width, height);
        }
    }
    let mut compacted = Example::new(example.name, image, example.objects);
    compacted.ignored = example.ignored;
    compacted
}

/// Shrinks a large image that holds no object.
pub fn compact_image(image: Image) -> Image {
    let factor = ((image.width() * image.height()) as f32).sqrt() / BACKGROUND_SIDE;
    shrunk(image, factor)
}

fn shrunk(image: Image, factor: f32) -> Image {
    // Resampling blurs a little, which is worth it only for a real saving.
    if factor < 2.0 { image } else { image.shrunk(factor) }
}
