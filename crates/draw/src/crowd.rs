//! Many small objects, such as cells: too small to show their parts, and so drawn as outlines.

use std::collections::{BTreeMap, BTreeSet};

use aog_vision::{Detection, Image, Mask, Point, Rect};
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
        let mask = match (&object.mask, object.corners) {
            (Some(mask), _) => mask.resized(columns, rows),
            (None, Some(corners)) => {
                let shrunk = |at: Point| {
                    Point::new(at.x * width as f32 / image.width() as f32, at.y * height as f32 / image.height() as f32)
                };
                turned_box(columns, rows, corners.map(shrunk))
            }
            (None, None) => Mask::from_box(columns, rows, bounds),
        };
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

fn turned_box(width: usize, height: usize, corners: [Point; 4]) -> Mask {
    let [start, _, end, _] = Rect::around(corners).corners();
    let depths = depths(corners);
    let is_inside = |x, y| depths(Point::new(x as f32 + 0.5, y as f32 + 0.5)).iter().all(|&depth| depth >= 0.0);
    Mask::from_window(
        width,
        height,
        start.x as usize..end.x.ceil() as usize,
        start.y as usize..end.y.ceil() as usize,
        is_inside,
    )
}

/// How far a place lies inside each side of a turned box, be that mirrored or not.
pub(crate) fn depths(corners: [Point; 4]) -> impl Fn(Point) -> [f32; 4] {
    let sides = [0, 1, 2, 3].map(|side| corners[(side + 1) % 4] - corners[side]);
    let inwards = sides.map(|side| side * (sides[0].cross(sides[1]).signum() / side.length()));
    move |place| [0, 1, 2, 3].map(|side| inwards[side].cross(place - corners[side]))
}

pub(crate) fn is_on_rim(mask: &Mask, (x, y): (usize, usize)) -> bool {
    let neighbours = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
    !neighbours.into_iter().all(|(x, y)| mask.get(x, y))
}
