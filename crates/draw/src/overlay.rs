//! Masks painted in the colours of their parts.

use aog_vision::{Detection, Findings, Image, Part, Point};
use image::{Rgba, RgbaImage};

use crate::palette::Colour;

/// Leaves the photo visible beneath the paint.
const FILL_OPACITY: u8 = 145;
const OUTLINE: Rgba<u8> = Rgba([255, 255, 255, 235]);

/// The photo with each accepted object outlined, and its pixels tinted by the part that they are nearest to.
pub fn overlay(image: &Image, findings: &Findings) -> Image {
    let layer = layer(image, &findings.objects, (image.width() as u32, image.height() as u32));
    Image::from_fn(image.width(), image.height(), |x, y| {
        let (paint, photo) = (layer.get_pixel(x as u32, y as u32).0.map(u32::from), image.pixel(x, y).map(u32::from));
        [0, 1, 2].map(|channel| ((paint[channel] * paint[3] + photo[channel] * (255 - paint[3]) + 127) / 255) as u8)
    })
}

/// The paint alone, on a clear layer of any size that covers the image.
pub(crate) fn layer(image: &Image, objects: &[Detection], (width, height): (u32, u32)) -> RgbaImage {
    let mut layer = RgbaImage::new(width, height);
    let step = Point::new(image.width() as f32 / width as f32, image.height() as f32 / height as f32);
    // The best object is painted last, on top.
    for object in objects.iter().rev() {
        let Some(mask) = object.mask.as_ref().map(|mask| mask.resized(width as usize, height as usize)) else {
            continue;
        };
        let leaves = leaves(&object.parse);
        for (x, y) in mask.pixels() {
            let neighbours = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
            let paint = if neighbours.into_iter().all(|(x, y)| mask.get(x, y)) {
                let place = Point::new((x as f32 + 0.5) * step.x, (y as f32 + 0.5) * step.y);
                let Colour([red, green, blue]) = nearest_colour(&leaves, place);
                Rgba([red, green, blue, FILL_OPACITY])
            } else {
                OUTLINE
            };
            layer.put_pixel(x as u32, y as u32, paint);
        }
    }
    layer
}

/// The childless parts below the root, each with its colour.
pub(crate) fn leaves(root: &Part) -> Vec<(&Part, Colour)> {
    let mut open: Vec<_> = root.children.iter().zip((0..).map(Colour::of_branch)).collect();
    let mut leaves = Vec::new();
    while let Some((part, colour)) = open.pop() {
        if part.children.is_empty() {
            leaves.push((part, colour));
        }
        open.extend(part.children.iter().map(|child| (child, colour)));
    }
    leaves
}

fn nearest_colour(leaves: &[(&Part, Colour)], place: Point) -> Colour {
    let distances = leaves.iter().map(|&(leaf, colour)| ((leaf.position - place).dot(leaf.position - place), colour));
    distances.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(Colour::of_branch(0), |(_, colour)| colour)
}
