//! The 18 sketches, which are the channels of an image, and pictures made of them.

use aog::bits::BitImage;

use crate::plot::{Drawing, INK, MUTED, Segment, Style};

/// A stroke within a cell.
pub(crate) struct Sketch {
    /// Its character in a design.
    pub(crate) code: u8,
    pub(crate) name: &'static str,
    /// A chain of cubic curves, or of straight lines if it has fewer than four points, in a cell of 10 by 10.
    points: &'static [(f64, f64)],
}

const fn sketch(code: u8, name: &'static str, points: &'static [(f64, f64)]) -> Sketch {
    Sketch { code, name, points }
}

/// In the order of the channels.
#[rustfmt::skip]
pub(crate) const SKETCHES: [Sketch; 18] = [
    sketch(b'-', "horizontal", &[(0., 5.), (10., 5.)]),
    sketch(b'|', "vertical", &[(5., 0.), (5., 10.)]),
    sketch(b'/', "rising", &[(0., 10.), (10., 0.)]),
    sketch(b'\\', "falling", &[(0., 0.), (10., 10.)]),
    sketch(b'a', "bend NW", &[(2., 10.), (2., 6.), (5., 5.), (10., 5.)]),
    sketch(b'b', "bend NE", &[(8., 10.), (8., 6.), (5., 5.), (0., 5.)]),
    sketch(b'c', "bend SW", &[(2., 0.), (2., 4.), (5., 5.), (10., 5.)]),
    sketch(b'd', "bend SE", &[(8., 0.), (8., 4.), (5., 5.), (0., 5.)]),
    sketch(b'^', "point up", &[(0., 10.), (5., 3.), (10., 10.)]),
    sketch(b'v', "point down", &[(0., 0.), (5., 7.), (10., 0.)]),
    sketch(b'<', "point left", &[(10., 0.), (3., 5.), (10., 10.)]),
    sketch(b'>', "point right", &[(0., 0.), (7., 5.), (0., 10.)]),
    sketch(b'(', "arc left", &[(8., 0.), (4., 3.), (4., 7.), (8., 10.)]),
    sketch(b')', "arc right", &[(2., 0.), (6., 3.), (6., 7.), (2., 10.)]),
    sketch(b'n', "arc up", &[(0., 8.), (3., 4.), (7., 4.), (10., 8.)]),
    sketch(b'u', "arc down", &[(0., 2.), (3., 6.), (7., 6.), (10., 2.)]),
    sketch(b'o', "ring", &[(1.7, 5.), (1.7, 0.6), (8.3, 0.6), (8.3, 5.), (8.3, 9.4), (1.7, 9.4), (1.7, 5.)]),
    sketch(b'*', "spot", &[(4.3, 5.), (4.3, 4.1), (5.7, 4.1), (5.7, 5.), (5.7, 5.9), (4.3, 5.9), (4.3, 5.)]),
];

/// The width of a stroke, as a share of a cell.
const STROKE: f64 = 0.17;

/// An image in black within a frame, with cells of this size.
pub(crate) fn picture(image: &BitImage, cell: f64) -> Drawing {
    let mut drawing = frame(image, cell);
    trace(&mut drawing, image, cell, INK);
    drawing
}

/// The empty frame of an image.
pub(crate) fn frame(image: &BitImage, cell: f64) -> Drawing {
    let mut drawing = Drawing::new(cell * (image.width() + 1) as f64, cell * (image.height() + 1) as f64);
    drawing.rectangle((0.0, 0.0), drawing.size(), Style::stroke(MUTED, 0.7).filled([255; 3], 1.0));
    drawing
}

/// Where the top-left corner of a cell lies in a frame.
pub(crate) fn corner((row, column): (usize, usize), cell: f64) -> (f64, f64) {
    ((column as f64 + 0.5) * cell, (row as f64 + 0.5) * cell)
}

/// Draws every ON bit of an image into its frame.
pub(crate) fn trace(drawing: &mut Drawing, image: &BitImage, cell: f64, colour: [u8; 3]) {
    let mut path = Vec::new();
    for (channel, sketch) in SKETCHES.iter().enumerate() {
        for row in 0..image.height() {
            path.extend(
                image.channel(channel).ones(row).flat_map(|column| sketch.path(corner((row, column), cell), cell)),
            );
        }
    }
    drawing.path(path, Style::stroke(colour, STROKE * cell));
}

impl Sketch {
    /// A cubic curve if it has four points, or else straight lines.
    fn path(&self, (left, top): (f64, f64), cell: f64) -> Vec<Segment> {
        let places: Vec<_> = self.points.iter().map(|(x, y)| (left + x * cell / 10.0, top + y * cell / 10.0)).collect();
        let mut path = vec![Segment::Move(places[0])];
        match places[1..].as_chunks() {
            ([], corners) => path.extend(corners.iter().copied().map(Segment::Line)),
            (curves, _) => path.extend(curves.iter().copied().map(Segment::Cubic)),
        }
        path
    }
}
