//! The drawing of an AND/OR graph: a card for each part, with a picture of each of its types.

mod layout;

use aog_vision::{Image, PartSketch, Point, Rect};

use self::layout::{PADDING, Placed, TITLE_HEIGHT};
use crate::Error;
use crate::canvas::{Drawing, INK, Label, Segment, Shape, Style};
use crate::palette::Colour;
use crate::portrait::{Portrait, gallery};

const MARGIN: f32 = 28.0;
const GATE_RADIUS: f32 = 7.0;
const LINE_WIDTH: f64 = 1.5;

/// Draws the graphs of one or more classes, one below the other, as a self-contained SVG document.
pub fn sketch_svg(classes: &[PartSketch]) -> String {
    model_svg(&[], classes)
}

/// The drawing of [`sketch_svg`] as the bytes of a PNG file. It needs no system fonts.
pub fn sketch_png(classes: &[PartSketch]) -> Result<Vec<u8>, Error> {
    model_png(&[], classes)
}

/// Draws what classes look like, in rows, and below them any graphs as [`sketch_svg`] does.
pub fn model_svg(portraits: &[Portrait], graphs: &[PartSketch]) -> String {
    draw(portraits, graphs).svg()
}

/// The drawing of [`model_svg`] as the bytes of a PNG file.
pub fn model_png(portraits: &[Portrait], graphs: &[PartSketch]) -> Result<Vec<u8>, Error> {
    draw(portraits, graphs).png()
}

fn draw(portraits: &[Portrait], graphs: &[PartSketch]) -> Drawing {
    const CLASS_GAP: f32 = 48.0;
    /// About that of a laptop's screen.
    const GALLERY_WIDTH: f64 = 1200.0;
    /// Pixels for each unit of the drawing, in its pictures and in the PNG, so that both bear a closer look.
    const DENSITY: f32 = 1.5;
    let mut drawing = Drawing::new(0.0, 0.0);
    let gallery = gallery(portraits, GALLERY_WIDTH);
    drawing.place(&gallery, at(MARGIN, MARGIN));
    let mut width = gallery.size().0 as f32 + 2.0 * MARGIN;
    let mut bottom = if portraits.is_empty() { 0.0 } else { MARGIN + gallery.size().1 as f32 };
    if !graphs.is_empty() {
        let extent = legend(&mut drawing, bottom);
        width = width.max(extent.x);
        bottom += extent.y - CLASS_GAP;
    }
    for class in graphs {
        let (root, extent) = layout::place(class, Point::new(MARGIN, bottom + CLASS_GAP));
        draw_part(&mut drawing, &root, 0, Colour::ROOT);
        width = width.max(extent.x + 2.0 * MARGIN);
        bottom += extent.y + CLASS_GAP;
    }
    drawing.on_sheet((width, bottom + MARGIN), DENSITY)
}

#[derive(Clone, Copy)]
enum Gate {
    And,
    Or,
}

/// Returns the width and the height that it takes.
fn legend(drawing: &mut Drawing, top: f32) -> Point {
    let entries = [
        (0.0, Gate::Or, "OR: a parse picks one of the part's types, pictured from type 0 on"),
        (460.0, Gate::And, "AND: each type is made of parts that follow"),
    ];
    for (offset, kind, meaning) in entries {
        let centre = Point::new(MARGIN + offset, top + MARGIN + GATE_RADIUS);
        gate(drawing, kind, centre, Colour::ROOT);
        drawing.add(Shape::Text(Label::new(meaning, (centre.x + 14.0, centre.y + 4.0), 12.0, INK)));
    }
    Point::new(900.0, MARGIN + 44.0)
}

fn draw_part(drawing: &mut Drawing, part: &Placed, depth: usize, colour: Colour) {
    for (index, child) in part.children.iter().enumerate() {
        let colour = colour.of_child(depth, index);
        drawing.path(edge(part, child), Style::stroke(colour.0, LINE_WIDTH));
        draw_part(drawing, child, depth + 1, colour);
    }
    card(drawing, part, colour);
    gate(drawing, Gate::Or, part.inlet, colour);
    if !part.children.is_empty() {
        gate(drawing, Gate::And, part.outlet, colour);
    }
}

fn at(x: f32, y: f32) -> (f64, f64) {
    (x.into(), y.into())
}

fn edge(parent: &Placed, child: &Placed) -> Vec<Segment> {
    let (from, to) = (parent.outlet, child.inlet);
    let swing = |end: Point| {
        let bend = from.x.midpoint(end.x);
        vec![Segment::Move(at(from.x, from.y)), Segment::Cubic([at(bend, from.y), at(bend, end.y), at(end.x, end.y)])]
    };
    let Some(rail) = parent.rail else { return swing(to) };
    let mut path = swing(Point::new(from.x + 32.0, rail));
    path.extend(round_corner(Point::new(to.x, rail), Point::new(6.0, 0.0), Point::new(0.0, 6.0)));
    path.push(Segment::Line(at(to.x, to.y)));
    path
}

/// A line that stops `before` short of a corner, and a quarter of a circle that ends `after` beyond it.
fn round_corner(corner: Point, before: Point, after: Point) -> [Segment; 2] {
    /// Control points this share of the radius from the corner bring a cubic closest to a circle.
    const CONTROL: f32 = 0.448;
    let points = [corner - before, corner - before * CONTROL, corner + after * CONTROL, corner + after];
    let [start, curve @ ..] = points.map(|point| at(point.x, point.y));
    [Segment::Line(start), Segment::Cubic(curve)]
}

fn card(drawing: &mut Drawing, part: &Placed, colour: Colour) {
    const RADIUS: f32 = 7.0;
    let Rect { x, y, .. } = part.card;
    let sides = [(0.0, -RADIUS), (RADIUS, 0.0), (0.0, RADIUS), (-RADIUS, 0.0)].map(|(x, y)| Point::new(x, y));
    let mut outline = vec![Segment::Move(at(x, y + RADIUS))];
    for (index, corner) in part.card.corners().into_iter().enumerate() {
        outline.extend(round_corner(corner, sides[index], sides[(index + 1) % 4]));
    }
    outline.push(Segment::Close);
    drawing.path(outline, Style::stroke(colour.0, 1.0).filled(colour.0, 0.1));
    drawing.add(Shape::Text(Label::new(&part.title, (x + PADDING, y + TITLE_HEIGHT - 6.0), 11.0, INK)));
    for (picture, &frame) in part.sketch.pictures.iter().zip(&part.frames) {
        drawing.add(Shape::Photo(picture.clone(), centred(picture, frame)));
    }
}

/// The largest rectangle of a picture's shape in the middle of a frame.
fn centred(picture: &Image, frame: Rect) -> Rect {
    let Rect { width, height, .. } = picture.bounds();
    let size = Point::new(width, height) * (frame.width / width).min(frame.height / height);
    let corner = frame.centre() - size * 0.5;
    Rect::new(corner.x, corner.y, size.x, size.y)
}

/// A disc with the logical sign, drawn as a path because few fonts have it.
fn gate(drawing: &mut Drawing, kind: Gate, Point { x, y }: Point, Colour(colour): Colour) {
    const WHITE: [u8; 3] = [0xff; 3];
    let (disc, sign, down) = match kind {
        Gate::And => (colour, WHITE, -1.0),
        Gate::Or => (WHITE, colour, 1.0),
    };
    drawing.circle(at(x, y), GATE_RADIUS.into(), Style::stroke(colour, LINE_WIDTH).filled(disc, 1.0));
    let wedge = [at(x - 3.0, y - 2.5 * down), at(x, y + 3.5 * down), at(x + 3.0, y - 2.5 * down)];
    drawing.line(wedge, Style::stroke(sign, LINE_WIDTH));
}
