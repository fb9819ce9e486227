//! Masks and keypoints painted in the colours of their parts, and boxes in those of their classes.

use aog_vision::{Detection, Findings, Image, Point, Rect};
use image::{Pixel, Rgba, RgbaImage};

use crate::canvas::Drawing;
use crate::crowd::{are_crowd, classes, depths, is_on_rim, outlines};
use crate::labels::{tag, tag_size};
use crate::palette::{Colour, leaves, nearest_colour};
use crate::skeleton::Figure;

/// Leaves the photo visible beneath the paint.
const FILL_OPACITY: u8 = 145;
const OUTLINE: Rgba<u8> = Rgba([255, 255, 255, 235]);
/// The width of a box's line as a share of its mean side: bold enough to show when a whole sheet is seen at once.
const LINE_SHARE: f32 = 0.05;
/// In pixels. A smaller point could not be seen to be hollow.
const LEAST_RADIUS: f32 = 2.5;

/// The photo with each accepted object outlined, and its pixels tinted by the part that they are nearest to.
///
/// Keypoints are joined by their bones, and hidden ones are hollow. An object with neither a mask nor keypoints gets a
/// box, turned if it has corners, whose colour stands for its class. A scene is tinted by its classes. Many small objects are only outlined, and
/// counted in a corner.
pub fn overlay(image: &Image, findings: &Findings) -> Image {
    let layer =
        if are_crowd(image, &findings.objects) { counted(image, &findings.objects) } else { in_full(image, findings) };
    Image::from_fn(image.width(), image.height(), |x, y| {
        let paint = layer.get_pixel(x as u32, y as u32).0.map(u32::from);
        let photo = image.pixel(x, y).map(u32::from);
        [0, 1, 2].map(|channel| ((paint[channel] * paint[3] + photo[channel] * (255 - paint[3]) + 127) / 255) as u8)
    })
}

fn counted(image: &Image, objects: &[Detection]) -> RgbaImage {
    /// Up to this side an image has names of the usual size, and beyond it they grow.
    const USUAL_SIDE: f32 = 1000.0;
    let classes = classes(objects);
    let mut layer = outlines(image, objects.iter().rev(), &classes, (image.width() as u32, image.height() as u32));
    let density = (image.width().max(image.height()) as f32 / USUAL_SIDE).max(1.0);
    let mut top = 0;
    for (label, &colour) in &classes {
        let words = format!("{label} × {}", objects.iter().filter(|object| object.label == *label).count());
        let mut drawing = Drawing::new(0.0, 0.0).on_sheet(tag_size(&words), density);
        tag(&mut drawing, &words, Point::default(), colour);
        let Some(pixels) = drawing.pixels() else { continue };
        image::imageops::replace(&mut layer, &pixels, 0, top);
        top += i64::from(pixels.height());
    }
    layer
}

fn in_full(image: &Image, findings: &Findings) -> RgbaImage {
    let mut layer = layer(image, &findings.objects, (image.width() as u32, image.height() as u32));
    if let Some(scene) = &findings.scene {
        let painted = scene.labels.resized(image.width(), image.height()).painted(&scene.classes);
        for (paint, &[red, green, blue]) in layer.pixels_mut().zip(painted.rgb().as_chunks().0) {
            *paint = Rgba([red, green, blue, FILL_OPACITY]);
        }
    }
    let classes = classes(&findings.objects);
    for object in findings.objects.iter().rev().filter(|object| is_only_a_box(object)) {
        let colour = classes[object.label.as_str()];
        match object.corners {
            Some(corners) => turned_frame(&mut layer, corners, colour),
            None => frame(&mut layer, object.bounds, colour),
        }
    }
    findings.objects.iter().rev().filter_map(Figure::of).for_each(|figure| skeleton(&mut layer, &figure));
    layer
}

fn is_only_a_box(object: &Detection) -> bool {
    object.mask.is_none() && object.keypoints.is_none()
}

fn skeleton(layer: &mut RgbaImage, figure: &Figure) {
    let radius = figure.radius.max(LEAST_RADIUS);
    for &([from, to], colour) in &figure.bones {
        let axis = to - from;
        paint(layer, Rect::around([from, to]).grown(radius), colour, |place| {
            let along = ((place - from).dot(axis) / axis.dot(axis).max(f32::EPSILON)).clamp(0.0, 1.0);
            let is_in_joint = (place - from).length().min((place - to).length()) < radius - 0.5;
            if is_in_joint { -1.0 } else { 0.35 * radius - (place - from - axis * along).length() }
        });
    }
    for joint in &figure.joints {
        let area = Rect::around([joint.position]).grown(radius + 2.0);
        let hole = 0.6 * radius;
        let distance = |place: Point| (place - joint.position).length();
        paint(layer, area, Colour::LINK, |place| 0.5 - (distance(place) - radius - 0.4).abs());
        paint(layer, area, joint.colour, |place| {
            (radius - distance(place)).min(if joint.visible { radius } else { distance(place) - hole })
        });
    }
}

/// Lays a colour on a shape, given by how deep inside it each place is, with soft edges.
fn paint(layer: &mut RgbaImage, area: Rect, Colour([red, green, blue]): Colour, depth: impl Fn(Point) -> f32) {
    let [start, _, end, _] = area.corners();
    for y in start.y as u32..(end.y.ceil() as u32).min(layer.height()) {
        for x in start.x as u32..(end.x.ceil() as u32).min(layer.width()) {
            let cover = depth(Point::new(x as f32 + 0.5, y as f32 + 0.5)) + 0.5;
            layer.get_pixel_mut(x, y).blend(&Rgba([red, green, blue, (cover * 255.0) as u8]));
        }
    }
}

/// Draws the line just inside the part of a box that is in view.
fn frame(layer: &mut RgbaImage, bounds: Rect, Colour([red, green, blue]): Colour) {
    let bounds = bounds.intersection(&Rect::new(0.0, 0.0, layer.width() as f32, layer.height() as f32));
    let line = (LINE_SHARE * bounds.area().sqrt()).round().max(1.0) as u32;
    let [start, _, end, _] = bounds.corners();
    let [left, top, right, bottom] = [start.x, start.y, end.x, end.y].map(|edge| edge.round() as u32);
    for y in top..bottom.min(layer.height()) {
        for x in left..right.min(layer.width()) {
            if (x - left).min(y - top).min(right - 1 - x).min(bottom - 1 - y) < line {
                layer.put_pixel(x, y, Rgba([red, green, blue, u8::MAX]));
            }
        }
    }
}

/// Draws the line just inside a turned box. Its top is twice as bold, which shows how the part lies.
fn turned_frame(layer: &mut RgbaImage, corners: [Point; 4], colour: Colour) {
    let area = (corners[1] - corners[0]).cross(corners[3] - corners[0]).abs();
    let line = (0.5 * LINE_SHARE * area.sqrt()).max(1.0);
    let depths = depths(corners);
    paint(layer, Rect::around(corners).grown(1.0), colour, |place| {
        let [top, right, bottom, left] = depths(place);
        let sides = right.min(bottom).min(left);
        top.min(sides).min((2.0 * line - top).max(line - sides))
    });
}

/// The paint alone, on a clear layer of any size that covers the image.
fn layer(image: &Image, objects: &[Detection], (width, height): (u32, u32)) -> RgbaImage {
    let mut layer = RgbaImage::new(width, height);
    let step = Point::new(image.width() as f32 / width as f32, image.height() as f32 / height as f32);
    // The best object is painted last, on top.
    for object in objects.iter().rev() {
        let Some(mask) = object.mask.as_ref().map(|mask| mask.resized(width as usize, height as usize)) else {
            continue;
        };
        let leaves = leaves(&object.parse);
        for (x, y) in mask.pixels() {
            let paint = if !is_on_rim(&mask, (x, y)) {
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
