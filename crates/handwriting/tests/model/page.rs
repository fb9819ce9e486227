//! Ruled pages of marks, each in a hand of its own.

use aog_handwriting::vision::{Annotation, Example, Image, Point, Rect};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SQUARES: usize = 12;
const SQUARE: f32 = 56.0;

/// The corners of each stroke, on a lattice of three by three. The first two are classes.
const SHAPES: [(&str, &[usize]); 6] = [
    ("zed", &[0, 2, 6, 8]),
    ("flag", &[6, 0, 2, 5, 3]),
    ("", &[0, 2, 7]),
    ("", &[6, 0, 8, 2]),
    ("", &[2, 0, 6, 8]),
    ("", &[0, 3, 5, 2, 8]),
];

/// With the box of every symbol.
pub(crate) fn page(seed: u64, zoom: f32, has_symbols: bool) -> Example {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut objects = Vec::new();
    let mut strokes = Vec::new();
    for index in 0..SQUARES * SQUARES {
        let (label, corners) = SHAPES[if has_symbols { (index + index / SQUARES) % 6 } else { 2 + index % 4 }];
        let middle = Point::new((index % SQUARES) as f32 + 0.5, (index / SQUARES) as f32 + 0.5) * SQUARE;
        let [wide, high, slant] = [9.0..14.0, 13.0..19.0, -4.0..4.0].map(|range| random.random_range(range));
        let mut point = |&corner: &usize| {
            let [x, y] = [corner % 3, corner / 3].map(|step| step as f32 - 1.0 + random.random_range(-0.2..0.2));
            middle + Point::new(wide * x + slant * y, high * y)
        };
        let points: Vec<Point> = corners.iter().map(&mut point).collect();
        let bounds = Rect::around(points.iter().copied()).grown(2.0).stretched(zoom, zoom);
        objects.extend((!label.is_empty()).then(|| Annotation::from_box(label, bounds).unwrap()));
        strokes.push(points);
    }
    let side = (SQUARES as f32 * SQUARE * zoom) as usize;
    let image = Image::from_fn(side, side, |x, y| {
        let at = Point::new(x as f32 + 0.5, y as f32 + 0.5) * zoom.recip();
        let distance = |ends: &[Point]| {
            let way = ends[1] - ends[0];
            (at - ends[0] - way * ((at - ends[0]).dot(way) / way.dot(way)).clamp(0.0, 1.0)).length()
        };
        let own = &strokes[(at.y / SQUARE) as usize * SQUARES + (at.x / SQUARE) as usize];
        let depth = own.windows(2).map(|ends| 1.8 - distance(ends)).fold(0.5 - (at.y % 25.0 - 9.0).abs(), f32::max);
        [(235.0 - 200.0 * (depth * zoom + 0.5).clamp(0.0, 1.0)) as u8; 3]
    });
    Example::new("page", image, objects)
}
