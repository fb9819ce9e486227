//! The shapes that a drawing is made of.

use aog_vision::{Image, Point, Rect};
use image::RgbaImage;

use super::style::{Align, Style};

pub(crate) fn place(point: Point) -> (f64, f64) {
    (point.x.into(), point.y.into())
}

/// A step of a path, to a place (x, y).
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Segment {
    /// Lifts the pen, and puts it down here.
    Move((f64, f64)),
    /// A straight line.
    Line((f64, f64)),
    /// A cubic Bézier curve: two control points, and its end.
    Cubic([(f64, f64); 3]),
    /// A straight line back to where the pen was put down.
    Close,
}

#[derive(Debug, Clone)]
pub(crate) enum Shape {
    Path(Vec<Segment>, Style),
    /// A centre and a radius.
    Circle((f64, f64), f64, Style),
    Text(Label),
    /// Stretched over a rectangle, and stored as a JPEG.
    Photo(Image, Rect),
    /// The same without loss. If its pixels come out large, they stay sharp where the flag says so.
    Pixels(RgbaImage, Rect, bool),
    /// Shapes that are moved by an offset.
    Group((f64, f64), Vec<Shape>),
}

/// One line of text.
#[derive(Debug, Clone)]
pub(crate) struct Label {
    pub(crate) text: String,
    /// A point of the baseline, about which upright text is turned.
    pub(crate) anchor: (f64, f64),
    pub(crate) size: f64,
    pub(crate) align: Align,
    pub(crate) colour: [u8; 3],
    pub(crate) reads_upwards: bool,
    /// The colour of a rim around its glyphs, which parts them from any ground.
    pub(crate) halo: Option<[u8; 3]>,
}

impl Label {
    /// The width of the pen that draws a halo, as a share of the text's size.
    pub(super) const HALO: f64 = 0.2;

    /// Level text whose baseline starts at a point.
    pub(crate) fn new(text: &str, (x, y): (f32, f32), size: f32, colour: [u8; 3]) -> Self {
        let anchor = (x.into(), y.into());
        Self {
            text: text.to_owned(),
            anchor,
            size: size.into(),
            align: Align::Left,
            colour,
            reads_upwards: false,
            halo: None,
        }
    }
}
