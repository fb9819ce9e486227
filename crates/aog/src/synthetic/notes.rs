//! Ruled pages of handwritten signs.

use aog_vision::{Annotation, Example, Image, Point};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::canvas::{self, Canvas, Colour, Stroke};

/// The side of the square that each sign has to itself.
const SQUARE: usize = 56;
/// The corners of each sign's one stroke, on a lattice of three by three. The first is the `zed`.
const SIGNS: [&[usize]; 5] = [&[0, 2, 6, 8], &[6, 0, 2, 5, 3], &[6, 0, 8, 2], &[0, 3, 5, 2, 8], &[0, 7, 2]];

/// A grey page with so many rows and columns of signs, no two alike. Every fifth is a `zed`, and has a box.
pub fn notes(seed: u64, side: usize) -> Example {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let pixels = side.max(1) * SQUARE;
    let mut canvas = Canvas::new(pixels, pixels);
    let mut objects = Vec::new();
    for index in 0..side * side {
        let middle = Point::new((index % side) as f32 + 0.5, (index / side) as f32 + 0.5) * SQUARE as f32;
        let [wide, high, slant, radius] = [8.0..15.0, 11.0..19.0, -6.0..6.0, 2.4..3.2].map(|it| rng.random_range(it));
        let point = |&corner: &usize| {
            let [x, y] = [corner % 3, corner / 3].map(|step| step as f32 - 1.0 + rng.random_range(-0.35..0.35));
            middle + Point::new(wide * x + slant * y, high * y)
        };
        let sign = (index + 2 * (index / side)) % SIGNS.len();
        let points: Vec<Point> = SIGNS[sign].iter().map(point).collect();
        let strokes = || points.windows(2).map(|ends| Stroke::new(ends[0], ends[1], (radius, radius), Colour::DARK));
        strokes().for_each(|stroke| canvas.stroke(stroke));
        objects.extend(Annotation::from_box("zed", canvas::bounds(strokes())).ok().filter(|_| sign == 0));
    }
    let written = canvas.develop(rng);
    let page =
        Image::from_fn(
            pixels,
            pixels,
            |x, y| if written.pixel(x, y)[0] < 128 || y % 25 == 9 { [40; 3] } else { [180; 3] },
        );
    Example::new(format!("notes {seed}"), page, objects)
}
