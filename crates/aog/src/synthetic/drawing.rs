//! Noisy black-and-white scans of schematic drawings.

use aog_vision::{Annotation, Example, Image, Point, Pose, Rect};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::canvas::{self, Canvas, Colour, Stroke};
use super::symbols::{Line, Symbol};

/// What a [`drawing`] shows. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct DrawingSettings {
    /// The sheet's width and height. Each symbol needs 100 × 100 pixels; those without room are left out.
    pub size: (usize, usize),
    /// The kinds of symbol on it.
    pub symbols: Vec<Symbol>,
    /// How many of each kind are drawn.
    pub each: usize,
    /// How many of each kind are labelled, if not all.
    pub labelled: Option<usize>,
    /// Whether the mark in a labelled symbol is labelled too, as in `lamp/cross`.
    pub part_boxes: bool,
    /// Whether symbols stand at any of the four right angles, and not only upright.
    pub quarter_turns: bool,
    /// Lines that run across the sheet, and through any symbol in their way.
    pub wires: usize,
    /// The probability that the scanner flips a pixel.
    pub noise: f32,
}

impl Default for DrawingSettings {
    fn default() -> Self {
        Self {
            size: (800, 600),
            symbols: Symbol::ALL.to_vec(),
            each: 4,
            labelled: None,
            part_boxes: false,
            quarter_turns: false,
            wires: 10,
            noise: 0.04,
        }
    }
}

/// A sheet of boxed symbols, black on white. The seed decides their places and slight differences, and the wires.
///
/// ```
/// use aog::synthetic::{DrawingSettings, Symbol, drawing};
///
/// let mut settings = DrawingSettings::default();
/// (settings.symbols, settings.labelled) = (vec![Symbol::Lamp, Symbol::Terminal], Some(3));
/// let sheet = drawing(7, &settings);
/// assert_eq!(sheet.objects.iter().filter(|object| object.label == "lamp").count(), 3);
/// ```
pub fn drawing(seed: u64, settings: &DrawingSettings) -> Example {
    /// The side of the square that each symbol has to itself.
    const CELL: usize = 100;

    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let (width, height) = (settings.size.0.max(1), settings.size.1.max(1));
    let mut canvas = Canvas::new(width, height);
    let mut cells: Vec<_> =
        (0..height / CELL).flat_map(|row| (0..width / CELL).map(move |column| (column, row))).collect();
    cells.shuffle(rng);
    let mut objects = Vec::new();
    let copies =
        (0..settings.each.min(cells.len())).flat_map(|copy| settings.symbols.iter().map(move |&kind| (copy, kind)));
    for ((copy, symbol), (column, row)) in copies.zip(cells) {
        let centre = Point::new(column as f32 + 0.5, row as f32 + 0.5) * CELL as f32;
        let labels = place(&mut canvas, symbol, centre, settings.quarter_turns, rng);
        if settings.labelled.is_none_or(|labelled| copy < labelled) {
            objects.extend(labels.into_iter().filter(|label| settings.part_boxes || !label.is_part()));
        }
    }
    (0..settings.wires).for_each(|_| wire(&mut canvas, rng));
    let clean = canvas.develop(rng);
    let scan = Image::from_fn(width, height, |x, y| {
        let is_ink = (clean.pixel(x, y)[0] < 128) != (rng.random::<f32>() < settings.noise);
        [if is_ink { 0 } else { 255 }; 3]
    });
    Example::new(format!("drawing {seed}"), scan, objects)
}

/// Draws a symbol, and returns its box and that of its mark.
fn place(canvas: &mut Canvas, symbol: Symbol, centre: Point, turns: bool, rng: &mut ChaCha8Rng) -> Vec<Annotation> {
    /// Half the width of a symbol: drawn by hand, no two are quite the same.
    const RADII: std::ops::Range<f32> = 25.0..27.0;
    /// How far a symbol may be from the middle of its cell, and still stay clear of its neighbours.
    const SHIFT: f32 = 12.0;
    /// How far a mark may be from the middle of its frame, in pixels.
    const SLIP: f32 = 2.0;
    /// How far a symbol may be from its nominal turn, in degrees.
    const TILT: f32 = 1.5;

    let angle = 90.0 * f32::from(rng.random_range(0..if turns { 4u8 } else { 1 })) + rng.random_range(-TILT..TILT);
    let mut pose = Pose { origin: centre + offset(SHIFT, rng), scale: rng.random_range(RADII), angle, mirrored: false };
    let frame = trace(canvas, &[symbol.frame()], &pose, rng);
    let mut labels = Vec::from_iter(Annotation::from_box(symbol.label(), frame));
    if let Some((name, lines)) = symbol.mark() {
        pose.origin = pose.origin + offset(SLIP, rng);
        labels.extend(Annotation::from_box(format!("{}/{name}", symbol.label()), trace(canvas, &lines, &pose, rng)));
    }
    labels
}

fn wire(canvas: &mut Canvas, rng: &mut ChaCha8Rng) {
    /// The share of wires that run straight to their end instead of around a corner.
    const SLANTED_WIRES: f64 = 0.25;

    let mut anywhere =
        || Point::new(rng.random::<f32>() * canvas.width as f32, rng.random::<f32>() * canvas.height as f32);
    let (from, to) = (anywhere(), anywhere());
    let line = if rng.random_bool(SLANTED_WIRES) { vec![from, to] } else { vec![from, Point::new(from.x, to.y), to] };
    trace(canvas, &[line], &Pose::scaled(1.0), rng);
}

/// Draws lines with one pen, and returns the box around their ink.
fn trace(canvas: &mut Canvas, lines: &[Line], pose: &Pose, rng: &mut ChaCha8Rng) -> Rect {
    /// Half the width of the pen.
    const PEN_RADII: std::ops::Range<f32> = 1.0..1.5;

    let radius = rng.random_range(PEN_RADII);
    let stroke =
        |ends: &[Point]| Stroke::new(pose.to_image(ends[0]), pose.to_image(ends[1]), (radius, radius), Colour::DARK);
    let strokes = || lines.iter().flat_map(|line| line.windows(2)).map(stroke);
    strokes().for_each(|stroke| canvas.stroke(stroke));
    canvas::bounds(strokes())
}

fn offset(reach: f32, rng: &mut ChaCha8Rng) -> Point {
    Point::new(rng.random_range(-reach..reach), rng.random_range(-reach..reach))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_boxes_of_a_clean_sheet_hold_all_its_ink() {
        let settings =
            DrawingSettings { wires: 0, noise: 0.0, part_boxes: true, quarter_turns: true, ..Default::default() };
        let sheet = drawing(3, &settings);
        let (parts, symbols): (Vec<_>, Vec<_>) = sheet.objects.iter().partition(|object| object.is_part());
        assert_eq!((symbols.len(), parts.len()), (28, 24));
        let ink = aog_vision::Mask::from_fn(800, 600, |x, y| sheet.image.pixel(x, y) == [0; 3]);
        let is_boxed = |(x, y): (usize, usize)| {
            symbols.iter().any(|symbol| symbol.bounds.iou(&Rect::new(x as f32, y as f32, 1.0, 1.0)) > 0.0)
        };
        assert!(ink.area() > 28 * 300 && ink.pixels().all(is_boxed));
        assert!(sheet == drawing(3, &settings) && sheet.image != drawing(4, &settings).image);
    }
}
