//! Shrinking photos to what training can use, so that many fit in memory.

use aog_vision::{Example, Image};

use crate::frame::MOST_PIXELS;

/// Shrinks a large photo and its labels to what training can use. Its objects and ignored regions are dropped.
pub fn compact(mut example: Example) -> Example {
    let before = example.image.bounds();
    example.image = compact_image(example.image);
    if let Some(scene) = example.scene.as_mut().filter(|_| example.image.bounds() != before) {
        scene.labels = scene.labels.resized(example.image.width(), example.image.height());
    }
    example.objects.clear();
    example.ignored.clear();
    example
}

/// The same for an image without labels, such as a background.
pub fn compact_image(image: Image) -> Image {
    let (width, height) = (image.width() as f32, image.height() as f32);
    let factor = (width * height / MOST_PIXELS as f32).sqrt().min(width.min(height));
    // Resampling blurs a little, which is worth it only for a real saving.
    if factor > 1.5 { image.shrunk(factor) } else { image }
}
