//! What a class looks like: pictures of it, or the mean shape of its landmarks.

mod edges;

use aog_vision::{Image, Keypoint, Keypoints, PartSketch, Point, Rect};

use crate::canvas::{Align, Drawing, MUTED, PALETTE, Style, place, text_width};
use crate::landmarks::{self, numbers};

/// The looks of a class that are shown. The commonest come first.
const MOST_LOOKS: usize = 3;
const GAP: f64 = 6.0;

/// What a class looks like, for [`model_svg`](crate::model_svg) and a [report](crate::ReportSettings).
#[derive(Debug, Clone)]
pub struct Portrait {
    pub(crate) label: String,
    /// It has these or shapes.
    pictures: Vec<Image>,
    shapes: Vec<Keypoints>,
}

impl Portrait {
    /// From the pictures of the whole, among its parts.
    pub fn of_sketch(sketch: &PartSketch) -> Self {
        let pictures = sketch.pictures.iter().take(MOST_LOOKS).cloned().collect();
        Self { label: sketch.node.clone(), pictures, shapes: Vec::new() }
    }

    /// From the mean shape of each look.
    pub fn of_shapes(label: &str, shapes: &[Keypoints]) -> Self {
        Self {
            label: label.to_owned(),
            pictures: Vec::new(),
            shapes: shapes.iter().take(MOST_LOOKS).cloned().collect(),
        }
    }

    /// From points on the edges of each look. Where each has the direction in which the ink lies, that is filled in.
    pub fn of_edges(label: &str, looks: &[Vec<(Point, Option<Point>)>]) -> Self {
        let pictures = looks.iter().take(MOST_LOOKS).map(|look| edges::picture(look)).collect();
        Self { label: label.to_owned(), pictures, shapes: Vec::new() }
    }

    /// Its first look alone, to stand beside what was found.
    pub(crate) fn example(&self) -> Option<Drawing> {
        /// About the size at which a report shows it.
        const SIDE: f32 = 170.0;
        let pictured = || self.pictures.first().map(|it| picture(it, SIDE.into()));
        self.shapes.first().map(|it| shape(it, SIDE, false)).or_else(pictured)
    }

    /// Its looks side by side under its name, and the names of its landmarks.
    pub(crate) fn drawing(&self) -> Drawing {
        /// Thirty symbols of this size fill a screen.
        const PICTURE_SIDE: f64 = 96.0;
        /// The numbers of a face's points stay apart at this size.
        const SHAPE_SIDE: f32 = 520.0;
        let pictures = self.pictures.iter().map(|it| picture(it, PICTURE_SIDE));
        let shapes = self.shapes.iter().map(|it| shape(it, SHAPE_SIDE / (self.shapes.len() as f32).sqrt(), true));
        let mut looks: Vec<_> = pictures.chain(shapes).collect();
        looks.extend(self.shapes.first().and_then(key));
        Drawing::grid(&looks, looks.len(), GAP).titled(&self.label)
    }
}

/// In the middle of a square.
fn picture(image: &Image, side: f64) -> Drawing {
    let mut drawing = Drawing::new(side, side);
    let [width, height] = [image.width(), image.height()].map(|length| length as f64);
    let size = (width * side / width.max(height), height * side / width.max(height));
    drawing.smooth_image(image, (0.5 * (side - size.0), 0.5 * (side - size.1)), size);
    drawing
}

fn shape(mean: &Keypoints, side: f32, is_large: bool) -> Drawing {
    /// Beyond so many points, a small drawing has no room for their numbers.
    const MOST_NUMBERED: usize = 24;
    let size = if is_large { 13.0 } else { 10.0 };
    let margin = 1.9 * size;
    let bounds = Rect::around(mean.points().iter().flatten().map(|point| point.position));
    let scale = (side - 2.0 * margin) / bounds.width.max(bounds.height).max(1.0);
    let extent = Point::new(bounds.width, bounds.height) * scale + Point::new(2.0, 2.0) * margin;
    let moved = |point: Keypoint| Keypoint::new((point.position - bounds.centre()) * scale + extent * 0.5, true);
    let points: Vec<_> = mean.points().iter().map(|point| point.map(moved)).collect();
    let mut drawing = Drawing::new(extent.x.into(), extent.y.into());
    if is_large || points.len() <= MOST_NUMBERED {
        let placed = Keypoints::new(mean.skeleton().clone(), points);
        placed.iter().for_each(|placed| landmarks::draw(&mut drawing, placed, PALETTE[0], [0xff; 3], size));
    } else {
        let dot = Style::fill(PALETTE[0], 1.0);
        points.iter().flatten().for_each(|point| drawing.circle(place(point.position), 2.0, dot));
    }
    drawing
}

/// The name of each number, unless they are the same.
fn key(shape: &Keypoints) -> Option<Drawing> {
    const SIZE: f64 = 11.0;
    const LINE: f64 = 15.0;
    const ROWS: usize = 30;
    const NUMBER_WIDTH: f64 = 28.0;
    let names = shape.skeleton().names();
    let numbers = Some(numbers(shape.skeleton())).filter(|numbers| numbers != names)?;
    let pitch = names.iter().map(|name| text_width(name, SIZE)).fold(0.0, f64::max) + NUMBER_WIDTH + GAP;
    let mut drawing = Drawing::new(pitch * names.len().div_ceil(ROWS) as f64, LINE * names.len().min(ROWS) as f64);
    for (index, (name, number)) in names.iter().zip(&numbers).enumerate() {
        let x = pitch * (index / ROWS) as f64 + NUMBER_WIDTH;
        let y = LINE * ((index % ROWS) as f64 + 0.5);
        drawing.text(number, (x - GAP, y), SIZE, Align::Right);
        drawing.text(name, (x, y), SIZE, Align::Left);
    }
    Some(drawing)
}

/// Portraits in framed rows of about this width.
pub(crate) fn gallery(portraits: &[Portrait], width: f64) -> Drawing {
    const SPACE: f64 = 10.0;
    let mut sheet = Drawing::new(0.0, 0.0);
    let mut corner = (0.0, 0.0);
    let mut extent = (0.0_f64, 0.0_f64);
    for portrait in portraits.iter().map(Portrait::drawing) {
        let size = (portrait.size().0 + GAP, portrait.size().1 + GAP);
        if corner.0 > 0.0 && corner.0 + size.0 > width {
            corner = (0.0, extent.1 + SPACE);
        }
        sheet.rectangle(corner, size, Style::stroke(MUTED, 0.6));
        sheet.place(&portrait, (corner.0 + 0.5 * GAP, corner.1 + GAP));
        extent = (extent.0.max(corner.0 + size.0), extent.1.max(corner.1 + size.1));
        corner.0 += size.0 + SPACE;
    }
    sheet.on_sheet((extent.0 as f32, extent.1 as f32), 1.0)
}
