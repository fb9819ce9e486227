//! Shrinking photos to what training can use, so that a folder of camera photos fits in memory.

use std::borrow::Cow;

use aog_numeric::sort_by_number;
use aog_vision::{Annotation, Example, Image};

use crate::error::LEAST_AREA;
use crate::level::OBJECT_SIZE;

/// Pixels per model pixel that are kept: the finest view, for segmenting, has 1.5, and jitter asks a little more.
const DETAIL: f32 = 3.0;
/// The mean side, in pixels, that an image without objects keeps.
const BACKGROUND_SIDE: f32 = 800.0;
/// Resampling blurs a little, which is worth it only for a real saving.
const LEAST_FACTOR: f32 = 2.0;

/// Shrinks an example's photo and masks as far as its smallest object allows without loss to training.
///
/// [`train`](super::train) does so itself. Calling this as each photo is read only saves memory.
pub fn compact(example: Example) -> Example {
    if let Cow::Owned(compacted) = compacted(&example) { compacted } else { example }
}

/// Shrinks a large image that holds no object, as [`train`](super::train) does.
pub fn compact_image(image: Image) -> Image {
    if let Cow::Owned(compacted) = compacted_image(&image) { compacted } else { image }
}

pub(super) fn compacted(example: &Example) -> Cow<'_, Example> {
    let frame = (example.image.width() * example.image.height()) as f32;
    let sizes = example.objects.iter().map(|object| match &object.mask {
        Some(mask) => (mask.area() as f32 / (mask.width() * mask.height()).max(1) as f32 * frame).sqrt(),
        None => object.bounds.area().sqrt(),
    });
    let mut sizes: Vec<f32> = sizes.collect();
    sort_by_number(&mut sizes, |&value| value);
    // A slip of the mouse is left out of training, and must not keep the photo at its full size.
    let least = sizes.iter().find(|&&size| size * size >= LEAST_AREA as f32).or(sizes.first());
    let factor = least.map_or(frame.sqrt() / BACKGROUND_SIDE, |least| least / (DETAIL * OBJECT_SIZE));
    if factor < LEAST_FACTOR {
        return Cow::Borrowed(example);
    }
    let image = example.image.shrunk(factor);
    let (width, height) = (image.width(), image.height());
    let (across, down) = (width as f32 / example.image.width() as f32, height as f32 / example.image.height() as f32);
    let shrunk = |object: &Annotation| {
        let mut object = object.clone();
        object.bounds = object.bounds.stretched(across, down);
        object.keypoints = object.keypoints.map(|keypoints| keypoints.stretched(across, down));
        object.mask = object.mask.map(|mask| if mask.width() > 2 * width { mask.resized(width, height) } else { mask });
        object
    };
    let mut compacted = Example::new(&example.name, image, example.objects.iter().map(shrunk).collect());
    compacted.ignored = example.ignored.iter().map(shrunk).collect();
    compacted.counter_examples = example.counter_examples.iter().map(shrunk).collect();
    compacted.is_complete = example.is_complete;
    compacted.scene = example.scene.clone();
    compacted.shrunk_by = example.shrunk_by * factor;
    Cow::Owned(compacted)
}

pub(super) fn compacted_image(image: &Image) -> Cow<'_, Image> {
    let factor = image.bounds().area().sqrt() / BACKGROUND_SIDE;
    if factor < LEAST_FACTOR { Cow::Borrowed(image) } else { Cow::Owned(image.shrunk(factor)) }
}
