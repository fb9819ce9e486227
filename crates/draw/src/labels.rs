//! A photo with its labels on it, to see whether they were read as they were meant.

use std::collections::BTreeMap;

use aog_vision::{Annotation, Example, Keypoints, Point, Rect};
use image::{Rgba, RgbaImage};

use crate::Error;
use crate::markup::{Text, put};
use crate::palette::Colour;
use crate::raster::{fitted, jpeg_address, png_address};
use crate::render::render_png;

/// Bounds on the picture's longer side: names must be legible on a small photo, and a scan must not take seconds.
const SIDES: [u32; 2] = [640, 2000];
const FILL_OPACITY: u8 = 120;
const IGNORED: Colour = Colour([0x9a; 3]);
const TEXT_HEIGHT: f32 = 13.0;
/// The mean width of a letter of the embedded font, in text heights.
const LETTER_WIDTH: f32 = 0.62;

/// A PNG of an example's photo with its boxes, masks and keypoints, or with the classes of its pixels.
///
/// Each class has the colour of its place in `classes`. Hidden points are hollow, and ignored regions grey and dashed.
pub fn labels_png(example: &Example, classes: &[&str]) -> Result<Vec<u8>, Error> {
    let image = &example.image;
    let side = (image.width().max(image.height()) as u32).clamp(SIDES[0], SIDES[1]);
    let (width, height) = fitted(image, side);
    let colours: BTreeMap<&str, Colour> = classes.iter().copied().zip((0..).map(Colour::of_branch)).collect();
    let colour = |object: &Annotation| {
        let class = object.label.split('/').next().unwrap_or_default();
        colours.get(class).copied().unwrap_or(Colour::of_branch(0))
    };
    let ignored = example.ignored.iter().map(|region| (region, IGNORED));
    let marks: Vec<_> = ignored.chain(example.objects.iter().map(|object| (object, colour(object)))).collect();

    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-size="{TEXT_HEIGHT}">"#
    );
    for address in [jpeg_address(image, side), png_address(&fills(example, &marks, (width, height)))] {
        put!(svg, r#"<image width="{width}" height="{height}" preserveAspectRatio="none" href="{address}"/>"#);
    }
    let (across, down) = (width as f32 / image.width() as f32, height as f32 / image.height() as f32);
    for &(mark, colour) in marks.iter().filter(|(mark, _)| !mark.label.is_empty() || mark.mask.is_none()) {
        let bounds @ Rect { x, y, width, height } = mark.bounds.stretched(across, down);
        let dashes = if colour == IGNORED { "5 4" } else { "none" };
        put!(svg, r#"<g stroke="{colour}" stroke-width="2" fill="none">"#);
        put!(svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" stroke-dasharray="{dashes}"/>"#);
        mark.keypoints.iter().for_each(|keypoints| figure(&mut svg, &keypoints.stretched(across, down)));
        svg.push_str("</g>");
        let name = if colour == IGNORED { format!("ignored {}", mark.label) } else { mark.label.clone() };
        tag(&mut svg, name.trim_end(), Point::new(bounds.x, bounds.y - TEXT_HEIGHT - 3.0), colour);
    }
    for (row, (class, _)) in example.scene.iter().flat_map(|scene| scene.shares()).enumerate() {
        tag(&mut svg, &class.name, Point::new(0.0, row as f32 * (TEXT_HEIGHT + 3.0)), Colour(class.colour));
    }
    render_png(&(svg + "</svg>"), 1.0)
}

fn fills(example: &Example, marks: &[(&Annotation, Colour)], (width, height): (u32, u32)) -> RgbaImage {
    let mut layer = RgbaImage::new(width, height);
    let paint = |[red, green, blue]: [u8; 3]| Rgba([red, green, blue, FILL_OPACITY]);
    if let Some(scene) = &example.scene {
        let labels = scene.labels.resized(width as usize, height as usize);
        for (x, y, pixel) in layer.enumerate_pixels_mut() {
            let class = labels.get(x as usize, y as usize).and_then(|class| scene.classes.get(class));
            *pixel = class.map_or(*pixel, |class| paint(class.colour));
        }
    }
    for (mask, Colour(colour)) in marks.iter().filter_map(|(mark, colour)| Some((mark.mask.as_ref()?, colour))) {
        let mask = mask.resized(width as usize, height as usize);
        mask.pixels().for_each(|(x, y)| layer.put_pixel(x as u32, y as u32, paint(*colour)));
    }
    layer
}

fn figure(svg: &mut String, keypoints: &Keypoints) {
    for bone in keypoints.skeleton().bones() {
        if let [Some(from), Some(to)] = bone.map(|end| keypoints.points()[end].map(|point| point.position)) {
            put!(svg, r#"<path d="M{} {}L{} {}"/>"#, from.x, from.y, to.x, to.y);
        }
    }
    for point in keypoints.points().iter().flatten() {
        let Point { x, y } = point.position;
        let fill = if point.visible { "white" } else { "none" };
        put!(svg, r#"<circle cx="{x}" cy="{y}" r="3.5" fill="{fill}" stroke-width="1.5"/>"#);
    }
}

/// A name on a strip of its colour, kept in view at the top and the left.
fn tag(svg: &mut String, name: &str, corner: Point, colour: Colour) {
    let (x, y) = (corner.x.max(0.0), corner.y.max(0.0));
    let (width, height) = (name.chars().count() as f32 * LETTER_WIDTH * TEXT_HEIGHT + 6.0, TEXT_HEIGHT + 3.0);
    let ink = if colour.0.map(u32::from).iter().sum::<u32>() > 450 { "black" } else { "white" };
    put!(svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#);
    put!(svg, r#"<text x="{}" y="{}" fill="{ink}">{}</text>"#, x + 3.0, y + TEXT_HEIGHT - 1.0, Text(name));
}
