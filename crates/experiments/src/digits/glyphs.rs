//! Generated digits: strokes of our own design, written by an unsteady hand.

use std::ops::Range;

use aog::vision::Point;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{CLASSES, Digit, SIDE};

/// The control points of each digit's strokes, in pixels right and down from the middle. Corners get rounded, so a
/// sharp one is where two strokes meet.
const DESIGNS: [&[&[(i8, i8)]]; 10] = [
    &[&[(0, -9), (-6, -8), (-6, 9), (6, 9), (6, -8), (0, -9)]],
    &[&[(0, -9), (0, 0), (0, 9)]],
    &[&[(-5, -5), (-2, -10), (6, -8), (4, 0), (-6, 8)], &[(-6, 8), (0, 7), (6, 8)]],
    &[&[(-5, -7), (3, -10), (6, -3), (-2, 0)], &[(-2, 0), (7, 1), (4, 10), (-6, 7)]],
    &[&[(-3, -9), (-7, 2), (-4, 3), (6, 2)], &[(4, -8), (3, 9)]],
    &[&[(6, -9), (-4, -8)], &[(-4, -8), (-5, -1)], &[(-5, -1), (6, -2), (6, 9), (-6, 8)]],
    &[&[(3, -9), (-4, -4), (-6, 9), (5, 9), (6, 0), (-4, 2)]],
    &[&[(-6, -8), (6, -8)], &[(6, -8), (1, 0), (-2, 9)]],
    &[&[(0, -9), (-7, -7), (0, 0), (7, 6), (0, 10), (-7, 6), (0, 0), (7, -7), (0, -9)]],
    &[&[(5, -6), (0, -10), (-7, -6), (-4, 2), (5, -2)], &[(5, -6), (4, 2), (2, 9)]],
];

/// So many digits of each class.
pub(crate) fn generate(each: usize, random: &mut ChaCha8Rng) -> Vec<Digit> {
    (0..each).flat_map(|_| CLASSES).map(|class| glyph(class, random)).collect()
}

fn glyph(class: u8, random: &mut ChaCha8Rng) -> Digit {
    /// How far a control point strays, in pixels each way.
    const JITTER: f32 = 1.6;
    /// Pixels to the right for each pixel up. Most writers lean forwards.
    const SLANTS: Range<f32> = -0.2..0.45;
    const WIDTHS: Range<f32> = 0.7..1.15;
    const PEN_RADII: Range<f32> = 0.8..1.6;
    /// Rounds of corner cutting: enough to look smooth at this size.
    const ROUNDINGS: usize = 2;
    let [slant, width, radius] = [SLANTS, WIDTHS, PEN_RADII].map(|range| random.random_range(range));
    let mut place = |&(x, y): &(i8, i8)| {
        let [x, y] = [x, y].map(|along| f32::from(along) + random.random_range(-JITTER..JITTER));
        Point::new(width * x - slant * y, y) + Point::new(0.5, 0.5) * SIDE as f32
    };
    let mut segments = Vec::new();
    for stroke in DESIGNS[usize::from(class)] {
        let line = (0..ROUNDINGS).fold(stroke.iter().map(&mut place).collect(), |line: Vec<_>, _| cut_corners(&line));
        segments.extend(line.windows(2).map(|ends| (ends[0], ends[1])));
    }
    let grey = std::array::from_fn(|at| {
        let pixel = Point::new((at % SIDE) as f32 + 0.5, (at / SIDE) as f32 + 0.5);
        let nearest = segments.iter().map(|&segment| distance(pixel, segment)).fold(f32::INFINITY, f32::min);
        (255.0 * (radius + 0.5 - nearest).clamp(0.0, 1.0)) as u8
    });
    Digit { class, grey }
}

/// One round of Chaikin's smoothing, which keeps both ends.
fn cut_corners(line: &[Point]) -> Vec<Point> {
    let inner = line.windows(2).flat_map(|ends| [0.25, 0.75].map(|share| ends[0] + (ends[1] - ends[0]) * share));
    line.first().copied().into_iter().chain(inner).chain(line.last().copied()).collect()
}

fn distance(point: Point, (from, to): (Point, Point)) -> f32 {
    let axis = to - from;
    let offset = point - from;
    (offset - axis * (offset.dot(axis) / axis.dot(axis).max(f32::EPSILON)).clamp(0.0, 1.0)).length()
}
