//! The drawing of an AND/OR graph: a card for each part, with a picture of each of its types.

mod layout;

use aog_vision::{PartSketch, Point};

use self::layout::{Placed, TITLE_HEIGHT};
use crate::Error;
use crate::markup::{Text, put};
use crate::palette::Colour;
use crate::raster::jpeg_address;
use crate::render::render_png;

const MARGIN: f32 = 28.0;
const LEGEND_HEIGHT: f32 = 44.0;
const LEGEND_WIDTH: f32 = 900.0;
const CLASS_GAP: f32 = 48.0;
const GATE_RADIUS: f32 = 7.0;
const INK: &str = "#1f2733";
/// Pixels for each unit of the drawing, in its pictures and in the PNG, so that both bear a closer look.
const DENSITY: f32 = 1.5;

/// Draws the graphs of one or more classes, one below the other, as a self-contained SVG document.
pub fn sketch_svg(classes: &[PartSketch]) -> String {
    let mut body = String::new();
    let mut width = LEGEND_WIDTH;
    let mut top = MARGIN + LEGEND_HEIGHT;
    legend(&mut body);
    for class in classes {
        let (root, extent) = layout::place(class, Point::new(MARGIN, top));
        draw_part(&mut body, &root, 0, Colour::ROOT);
        width = width.max(extent.x + 2.0 * MARGIN);
        top = top + extent.y + CLASS_GAP;
    }
    let (width, height) = (width.ceil(), (top - CLASS_GAP + MARGIN).ceil());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"'DejaVu Sans', Verdana, sans-serif\" font-size=\"11\" fill=\"{INK}\">\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>{body}</svg>\n"
    )
}

/// The drawing of [`sketch_svg`] as the bytes of a PNG file. It needs no system fonts.
pub fn sketch_png(classes: &[PartSketch]) -> Result<Vec<u8>, Error> {
    render_png(&sketch_svg(classes), DENSITY)
}

#[derive(Clone, Copy)]
enum Gate {
    And,
    Or,
}

fn legend(svg: &mut String) {
    let entries = [
        (0.0, Gate::Or, "OR: a parse picks one of the part's types, pictured from type 0 on"),
        (460.0, Gate::And, "AND: each type is made of parts that follow"),
    ];
    for (offset, kind, meaning) in entries {
        let centre = Point::new(MARGIN + offset, MARGIN + GATE_RADIUS);
        gate(svg, kind, centre, Colour::ROOT);
        put!(svg, r#"<text x="{}" y="{}" font-size="12">{meaning}</text>"#, centre.x + 14.0, centre.y + 4.0);
    }
}

fn draw_part(svg: &mut String, part: &Placed, depth: usize, colour: Colour) {
    for (index, child) in part.children.iter().enumerate() {
        let colour = colour.of_child(depth, index);
        put!(svg, r#"<path d="{}" fill="none" stroke="{colour}" stroke-width="1.5"/>"#, edge(part, child));
        draw_part(svg, child, depth + 1, colour);
    }
    card(svg, part, colour);
    gate(svg, Gate::Or, part.inlet, colour);
    if !part.children.is_empty() {
        gate(svg, Gate::And, part.outlet, colour);
    }
}

fn edge(parent: &Placed, child: &Placed) -> String {
    let (from, to) = (parent.outlet, child.inlet);
    match parent.rail {
        Some(rail) => {
            let bend = from.x + 16.0;
            let turn = to.x - 6.0;
            format!("M{} {}C{bend} {1} {bend} {rail} {} {rail}H{turn}q6 0 6 6V{}", from.x, from.y, bend + 16.0, to.y)
        }
        None => {
            let bend = (from.x + to.x) / 2.0;
            format!("M{} {}C{bend} {1} {bend} {3} {} {}", from.x, from.y, to.x, to.y)
        }
    }
}

fn card(svg: &mut String, part: &Placed, colour: Colour) {
    let aog_vision::Rect { x, y, width, height } = part.card;
    put!(svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="7" "#);
    put!(svg, r#"fill="{colour}" fill-opacity="0.1" stroke="{colour}"/>"#);
    put!(svg, r#"<text x="{}" y="{}">{}</text>"#, x + layout::PADDING, y + TITLE_HEIGHT - 6.0, Text(&part.title));
    for (picture, frame) in part.sketch.pictures.iter().zip(&part.frames) {
        let address = jpeg_address(picture, (frame.width.max(frame.height) * DENSITY) as u32);
        put!(svg, r#"<image x="{}" y="{}" width="{}" height="{}" "#, frame.x, frame.y, frame.width, frame.height);
        put!(svg, r#"href="{address}"/>"#);
    }
}

/// A disc with the logical sign, drawn as a path because few fonts have it.
fn gate(svg: &mut String, kind: Gate, Point { x, y }: Point, colour: Colour) {
    let colour = colour.to_string();
    let white = "#fff".to_owned();
    let (disc, sign, stroke) = match kind {
        Gate::And => (&colour, &white, "m-3 2.5l3-6 3 6"),
        Gate::Or => (&white, &colour, "m-3-2.5l3 6 3-6"),
    };
    put!(svg, r#"<circle cx="{x}" cy="{y}" r="{GATE_RADIUS}" fill="{disc}" stroke="{colour}" stroke-width="1.5"/>"#);
    put!(svg, r#"<path d="M{x} {y}{stroke}" fill="none" stroke="{sign}" stroke-width="1.5" stroke-linejoin="round"/>"#);
}
