//! Many small objects, such as cells: too small to show their parts, and so drawn as outlines.

use std::collections::{BTreeMap, BTreeSet};

use aog_vision::{Detection, Image, Mask, Rect};
use image::{Rgba, RgbaImage};

use crate::palette::Colour;

/// What the image's edge cuts is fainter.
const CUT_OPACITY: u8 = 130;

pub(crate) fn is_crowd(image: &Image, boxes: impl ExactSizeIterator<Item = Rect>) -> bool {
    /// Up to so many objects can each have a name and a tree.
    const FEW: usize = 8;
    /// Of the image's longer side.
    const SMALL_SHARE: f32 = 0.2;
    /// Below this length in pixels, the parts of even a few would hide them.
    const TINY: f32 = 40.0;
    let count = boxes.len();
    let small = SMALL_SHARE * image.width().max(image.height()) as f32;
    let small = if count > FEW { small } else { small.min(TINY) };
    2 * boxes.filter(|bounds| bounds.width.max(bounds.height) < small).count() > count
}

/// The same for what was found. Keypoints are drawn however small they are.
pub(crate) fn are_crowd(image: &Image, objects: &[Detection]) -> bool {
    objects.iter().all(|object| object.keypoints.is_none()) && is_crowd(image, objects.iter().map(|it| it.bounds))
}

/// A colour for each class that is among the objects.
pub(crate) fn classes(objects: &[Detection]) -> BTreeMap<&str, Colour> {
    let labels: BTreeSet<_> = objects.iter().map(|object| object.label.as_str()).collect();
    labels.into_iter().zip((0..).map(Colour::of_branch)).collect()
}

/// The rim of each object's mask or box in the colour of its class, on a clear layer of any size that covers the image.
pub(crate) fn outlines<'a>(
    image: &Image,
    objects: impl Iterator<Item = &'a Detection>,
    classes: &BTreeMap<&str, Colour>,
    (width, height): (u32, u32),
) -> RgbaImage {
    let mut layer = RgbaImage::new(width, height);
    let [columns, rows] = [width, height].map(|side| side as usize);
    for object in objects {
        let bounds =
            object.bounds.stretched(width as f32 / image.width() as f32, height as f32 / image.height() as f32);
        let mask =
            object.mask.as_ref().map_or_else(|| Mask::from_box(columns, rows, bounds), |it| it.resized(columns, rows));
        let Colour([red, green, blue]) = classes[object.label.as_str()];
        let paint = Rgba([red, green, blue, if object.cut { CUT_OPACITY } else { u8::MAX }]);
        mask.pixels()
            .filter(|&pixel| is_on_rim(&mask, pixel))
            .for_each(|(x, y)| layer.put_pixel(x as u32, y as u32, paint));
        // What is smaller than a pixel of the layer still shows.
        let middle = layer.get_pixel_mut_checked(bounds.centre().x as u32, bounds.centre().y as u32);
        middle.into_iter().filter(|_| mask.bounds().is_none()).for_each(|pixel| *pixel = paint);
    }
    layer
}

pub(crate) fn is_on_rim(mask: &Mask, (x, y): (usize, usize)) -> bool {
    let neighbours = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
    !neighbours.into_iter().all(|(x, y)| mask.get(x, y))
}
