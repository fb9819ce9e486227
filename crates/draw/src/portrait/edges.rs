//! A picture from points on edges. Ink is filled in by the generalised winding number (Barill and others, "Fast winding
//! numbers for soups and clouds"), which bears gaps in an outline.

use aog_numeric::median;
use aog_vision::{Image, Point, Rect};

const SIDE: usize = 128;
/// The share of the picture's side that the edges span.
const FILLED: f32 = 0.88;
const PAPER: f32 = 255.0;
const INK: f32 = 35.0;

pub(super) fn picture(edges: &[(Point, Option<Point>)]) -> Image {
    /// In pixels of the picture.
    const LINE_WIDTH: f32 = 1.4;
    /// A winding number between these is the soft edge of the ink.
    const INKED: (f32, f32) = (0.3, 0.55);
    let bounds = Rect::around(edges.iter().map(|edge| edge.0));
    let scale = FILLED * SIDE as f32 / bounds.width.max(bounds.height).max(f32::EPSILON);
    let middle = Point::new(0.5, 0.5) * SIDE as f32;
    let edges: Vec<_> = edges.iter().map(|&(at, normal)| ((at - bounds.centre()) * scale + middle, normal)).collect();
    let spacing = spacing(&edges);
    let softness = (0.35 * spacing).powi(2);
    Image::from_fn(SIDE, SIDE, |x, y| {
        let place = Point::new(x as f32 + 0.5, y as f32 + 0.5);
        let mut winding = 0.0;
        let mut nearest = f32::MAX;
        for &(at, normal) in &edges {
            let way = place - at;
            match normal {
                Some(normal) => winding += way.dot(normal) / (way.dot(way) + softness),
                None => nearest = nearest.min(way.dot(way)),
            }
        }
        let filled = (winding * spacing / std::f32::consts::TAU - INKED.0) / (INKED.1 - INKED.0);
        let cover = filled.max(0.5 * LINE_WIDTH + 0.7 - nearest.sqrt()).clamp(0.0, 1.0);
        [(PAPER + (INK - PAPER) * cover) as u8; 3]
    })
}

/// The length of outline that a point stands for: the median distance to the next that faces the same way.
fn spacing(edges: &[(Point, Option<Point>)]) -> f32 {
    let next = |&(at, normal): &(Point, Option<Point>)| {
        let alike = edges.iter().filter(|other| other.1.zip(normal).is_none_or(|(one, other)| one.dot(other) > 0.0));
        alike.map(|other| (other.0 - at).length()).filter(|&way| way > 0.0).fold(SIDE as f32, f32::min)
    };
    median(edges.iter().map(next))
}
