//! Shrinking photos to what training can use, so that many fit in memory.

use aog_vision::{Example, Image};

use crate::features::frame::MOST_PIXELS;

/// Shrinks a large photo and its labels as [`train`](crate::train) would. Its objects and ignored regions are dropped.
pub fn compact(example: Example) -> Example {
    compacted(&example)
}

/// The same for an image without labels, such as a background.
pub fn compact_image(image: Image) -> Image {
    compacted_image(&image)
}

/// Doing it twice changes nothing more.
pub(super) fn compacted(Example { name, image, scene, .. }: &Example) -> Example {
    let mut small = Example::new(name.clone(), compacted_image(image), Vec::new());
    small.scene.clone_from(scene);
    if let Some(scene) = small.scene.as_mut().filter(|_| small.image.bounds() != image.bounds()) {
        scene.labels = scene.labels.resized(small.image.width(), small.image.height());
    }
    small
}

pub(super) fn compacted_image(image: &Image) -> Image {
    shrinking(image).map_or_else(|| image.clone(), |factor| image.shrunk(factor))
}

/// The factor by which an image is shrunk, if it is.
pub(super) fn shrinking(image: &Image) -> Option<f32> {
    let (width, height) = (image.width() as f32, image.height() as f32);
    // Resampling blurs a little, which is worth it only for a real saving.
    Some((width * height / MOST_PIXELS as f32).sqrt().min(width.min(height))).filter(|&factor| factor > 1.5)
}
