//! A photo with its labels on it, to see whether they were read as they were meant.

use std::collections::BTreeMap;

use aog_vision::conventions::natural_order;
use aog_vision::{Annotation, Example, Point, Rect};
use image::{Rgba, RgbaImage};

use crate::Error;
use crate::canvas::{Drawing, Label, Shape, Style, place, text_width};
use crate::crowd::{is_crowd, is_on_rim};
use crate::landmarks;
use crate::palette::Colour;
use crate::raster::fitted;

/// Bounds on the picture's longer side: names must be legible on a small photo, and a scan must not take seconds.
const SIDES: [u32; 2] = [640, 2000];
/// A photo is enlarged until its landmarks lie so many pixels apart, which leaves room for their numbers.
const LEAST_SPACING: f32 = 20.0;
const FILL_OPACITY: u8 = 120;
const IGNORED: Colour = Colour([0x9a; 3]);
const DENIED: Colour = Colour([0xd0, 0x10, 0x10]);
const TEXT_HEIGHT: f32 = 13.0;

/// A PNG of an example's photo with its boxes, masks and keypoints, or with the classes of its pixels.
///
/// Each class has the colour of its place in `classes`. Landmarks are numbered, and hidden ones square. Ignored regions
/// are grey and dashed, and counter-examples red and crossed out.
pub fn labels_png(example: &Example, classes: &[&str]) -> Result<Vec<u8>, Error> {
    let image = &example.image;
    let longer = image.width().max(image.height()) as f32;
    let spacings = example.objects.iter().flat_map(|object| &object.keypoints).map(landmarks::spacing);
    let zoom = spacings.map(|spacing| LEAST_SPACING / spacing).fold(1.0, f32::max);
    let side = ((longer * zoom) as u32).clamp(SIDES[0], SIDES[1]);
    let (width, height) = fitted(image, side);
    let colours: BTreeMap<&str, Colour> = classes.iter().copied().zip((0..).map(Colour::of_class)).collect();
    let colour = |object: &Annotation| {
        let class = object.label.split('/').next().unwrap_or_default();
        colours.get(class).copied().unwrap_or(Colour::of_branch(0))
    };
    let ignored = example.ignored.iter().map(|region| (region, IGNORED));
    let marks: Vec<_> = ignored.chain(example.objects.iter().map(|object| (object, colour(object)))).collect();

    let whole = Rect::new(0.0, 0.0, width as f32, height as f32);
    let mut drawing = Drawing::new(0.0, 0.0).on_sheet((whole.width, whole.height), 1.0);
    drawing.add(Shape::Photo(image.clone(), whole));
    drawing.add(Shape::Pixels(fills(example, &marks, (width, height)), whole, true));
    let (across, down) = (width as f32 / image.width() as f32, height as f32 / image.height() as f32);
    // Boxes and names would hide a crowd of masks.
    let is_masked = |object: &Annotation| object.mask.is_some() && object.keypoints.is_none();
    let is_crowd = example.objects.iter().all(is_masked) && is_crowd(image, example.objects.iter().map(|it| it.bounds));
    if is_crowd {
        let mut counts = BTreeMap::new();
        example.objects.iter().for_each(|it| counts.entry(&it.label).or_insert((0, colour(it))).0 += 1);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by(|one, other| natural_order(one.0, other.0));
        for (row, (label, (count, colour))) in counts.into_iter().enumerate() {
            tag(&mut drawing, &format!("{label} × {count}"), Point::new(0.0, row as f32 * (TEXT_HEIGHT + 3.0)), colour);
        }
    }
    let named = &marks[..if is_crowd { example.ignored.len() } else { marks.len() }];
    for &(mark, colour) in named.iter().filter(|(mark, _)| !mark.label.is_empty() || mark.mask.is_none()) {
        let bounds = mark.bounds.stretched(across, down);
        // A box runs through the outer landmarks, and must not hide them.
        let width = if mark.keypoints.is_some() { 0.7 } else { 2.0 };
        let pen = Style::stroke(colour.0, width).square((colour == IGNORED).then_some([5.0, 4.0]));
        rectangle(&mut drawing, bounds, pen);
        if let Some(keypoints) = &mark.keypoints {
            let [ink, halo] = colour.legible_on(u8::MAX);
            landmarks::draw(&mut drawing, &keypoints.stretched(across, down), ink, halo, TEXT_HEIGHT);
        }
        let name = if colour == IGNORED { format!("ignored {}", mark.label) } else { mark.label.clone() };
        let clearance = if mark.keypoints.is_some() { 1.5 * TEXT_HEIGHT } else { 0.0 };
        tag(&mut drawing, name.trim_end(), Point::new(bounds.x, bounds.y - clearance - TEXT_HEIGHT - 3.0), colour);
    }
    for denied in example.placed_counter_examples() {
        cross_out(&mut drawing, denied.bounds.stretched(across, down), &denied.label);
    }
    for (row, (class, _)) in example.scene.iter().flat_map(|scene| scene.shares()).enumerate() {
        tag(&mut drawing, &class.name, Point::new(0.0, row as f32 * (TEXT_HEIGHT + 3.0)), Colour(class.colour));
    }
    drawing.png()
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
        for (x, y) in mask.pixels() {
            let mut paint = paint(*colour);
            // A solid rim parts objects that touch.
            paint[3] = if is_on_rim(&mask, (x, y)) { u8::MAX } else { FILL_OPACITY };
            layer.put_pixel(x as u32, y as u32, paint);
        }
    }
    layer
}

fn cross_out(drawing: &mut Drawing, bounds: Rect, label: &str) {
    rectangle(drawing, bounds, Style::stroke(DENIED.0, 2.0).square(Some([5.0, 4.0])));
    let corners = bounds.corners().map(place);
    [0, 1].into_iter().for_each(|from| drawing.line([corners[from], corners[from + 2]], Style::stroke(DENIED.0, 1.0)));
    let name = format!("not {}", if label.is_empty() { "an object" } else { label });
    tag(drawing, &name, Point::new(bounds.x, bounds.y - TEXT_HEIGHT - 3.0), DENIED);
}

/// A name on a strip of its colour, kept in view at the top and the left.
pub(crate) fn tag(drawing: &mut Drawing, name: &str, corner: Point, Colour(colour): Colour) {
    let (x, y) = (corner.x.max(0.0), corner.y.max(0.0));
    let (width, height) = tag_size(name);
    let ink = if colour.map(u32::from).iter().sum::<u32>() > 450 { [0; 3] } else { [0xff; 3] };
    rectangle(drawing, Rect::new(x, y, width, height), Style::fill(colour, 1.0));
    drawing.add(Shape::Text(Label::new(name, (x + 3.0, y + TEXT_HEIGHT - 1.0), TEXT_HEIGHT, ink)));
}

pub(crate) fn tag_size(name: &str) -> (f32, f32) {
    ((text_width(name, TEXT_HEIGHT.into()) as f32 + 6.0).ceil(), TEXT_HEIGHT + 3.0)
}

fn rectangle(drawing: &mut Drawing, Rect { x, y, width, height }: Rect, style: Style) {
    drawing.rectangle((x.into(), y.into()), (width.into(), height.into()), style);
}
