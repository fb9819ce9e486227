//! Synthetic negatives: pages without an object, which training makes for itself.
//!
//! Some are scrambled from scraps around the marked objects. A scrap is under half an object wide, so unmarked copies
//! do no harm. The others show hatching and grids, and letters of no alphabet for drawings or the dead leaves model for
//! photos.

use aog_vision::terminals::TerminalKind;
use aog_vision::{Image, Point, Pose, Rect, luma};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::objects::Object;

const SCRAMBLED_PAGES: usize = 4;
/// The heights of the letters on each page of text, in cells.
const LETTERS: [[f32; 2]; 2] = [[12.0, 28.0], [20.0, 36.0]];

/// Pages on which a cell is `scale` pixels wide. In the objects' own images it is `cell`.
pub(super) fn pages(
    objects: &[&Object],
    kind: TerminalKind,
    cell: f32,
    scale: f32,
    random: &mut ChaCha8Rng,
) -> Vec<Image> {
    let mut pages: Vec<_> =
        (0..SCRAMBLED_PAGES).map(|_| Page::new(scale).scrambled(objects, kind, cell, random)).collect();
    pages.push(Page::new(scale).hatched(random));
    for heights in LETTERS {
        let page = Page::new(scale);
        pages.push(if kind == TerminalKind::Gabor { page.littered(random) } else { page.written(heights, random) });
    }
    pages
        .into_iter()
        .map(|page| Image::from_fn(page.width, page.height, |x, y| [page.greys[y * page.width + x]; 3]))
        .collect()
}

/// The grey level of a square of `side` pixels around a point.
pub(super) fn grey_at(image: &Image, at: Point, side: f32) -> f32 {
    if side <= 1.0 {
        return luma(image.pixel(at.x as usize, at.y as usize)).into();
    }
    let taps = side.ceil().clamp(1.0, 4.0) as usize;
    let offset = |tap: usize| side * ((tap as f32 + 0.5) / taps as f32 - 0.5);
    let grey =
        |tap: usize| luma(image.pixel((at.x + offset(tap % taps)) as usize, (at.y + offset(tap / taps)) as usize));
    (0..taps * taps).map(grey).map(f32::from).sum::<f32>() / (taps * taps) as f32
}

/// A grey image that is drawn on in cells.
struct Page {
    scale: f32,
    width: usize,
    height: usize,
    greys: Vec<u8>,
}

/// The columns and rows of a page, in cells.
const PAGE: (f32, f32) = (224.0, 128.0);
/// Half the width of a line, in cells.
const PEN: f32 = 0.9;

impl Page {
    fn new(scale: f32) -> Self {
        let [width, height] = [PAGE.0, PAGE.1].map(|cells| (cells * scale).ceil() as usize);
        Self { scale, width, height, greys: vec![u8::MAX; width * height] }
    }

    /// Gives each pixel of an area the grey that `paint` has for its middle, if any.
    fn fill(&mut self, area: Rect, paint: impl Fn(Point) -> Option<u8>) {
        let [start, _, end, _] = area.stretched(self.scale, self.scale).corners();
        for y in start.y as usize..(end.y.ceil() as usize).min(self.height) {
            for x in start.x as usize..(end.x.ceil() as usize).min(self.width) {
                let grey = &mut self.greys[y * self.width + x];
                *grey = paint(Point::new(x as f32 + 0.5, y as f32 + 0.5) * self.scale.recip()).unwrap_or(*grey);
            }
        }
    }

    fn stroke(&mut self, from: Point, to: Point, radius: f32, grey: u8) {
        let way = to - from;
        self.fill(Rect::around([from, to]).grown(radius), |at| {
            let along = ((at - from).dot(way) / way.dot(way).max(1e-6)).clamp(0.0, 1.0);
            ((at - from - way * along).length() <= radius).then_some(grey)
        });
    }

    /// Scraps of the user's own images, which keep their strokes, noise and texture.
    fn scrambled(mut self, objects: &[&Object], kind: TerminalKind, cell: f32, random: &mut ChaCha8Rng) -> Self {
        /// The side of a scrap, in cells: well under an object's, so that no copy of one survives, be it marked or not.
        const SCRAP: f32 = 14.0;
        /// Scraps are cut within so many lengths of a marked object, since most of a sheet is blank.
        const NEIGHBOURHOOD: f32 = 1.5;

        let side = cell / self.scale;
        for scrap in squares(Rect::new(0.0, 0.0, PAGE.0, PAGE.1), SCRAP) {
            let Some(object) = objects.choose(random) else { break };
            let image = &object.example.image;
            let near = object.bounds.grown(NEIGHBOURHOOD * object.size()).intersection(&image.bounds());
            let mut place = |start: f32, length: f32| start + (length - SCRAP * cell).max(0.0) * random.random::<f32>();
            let origin = Point::new(place(near.x, near.width), place(near.y, near.height));
            // Staves and wires stay level. Scraps of a photo are turned, or those of tight crops would add up to
            // objects.
            let quarters = if kind == TerminalKind::Gabor { random.random_range(0..4u8) } else { 0 };
            let origin = origin + Point::new(0.5, 0.5) * (SCRAP * cell);
            let [along_x, along_y] = Pose { angle: 90.0 * f32::from(quarters), ..Pose::scaled(cell) }.axes();
            self.fill(scrap, |at| {
                let offset = at - scrap.centre();
                Some(grey_at(image, origin + along_x * offset.x + along_y * offset.y, side) as u8)
            });
        }
        self
    }

    /// Patches of parallel lines, grids and lattices.
    fn hatched(mut self, random: &mut ChaCha8Rng) -> Self {
        for patch in squares(Rect::new(0.0, 0.0, PAGE.0, PAGE.1), 0.5 * PAGE.1) {
            let families = random.random_range(1..=4);
            let pitch = random.random_range(4.0..16.0);
            let first = [0.0, 45.0, 90.0][random.random_range(0..3)];
            for family in 0..families {
                let (sin, cos) = f32::to_radians(first + 180.0 * family as f32 / families as f32).sin_cos();
                let across = Point::new(cos, sin) * f32::recip(pitch);
                let inked = 2.0 * PEN / pitch;
                self.fill(patch, |at| ((at.dot(across) + PAGE.0).fract() < inked).then_some(0));
            }
        }
        self
    }

    /// Rows of letters of no alphabet, each a few strokes between the points of a lattice.
    fn written(mut self, heights: [f32; 2], random: &mut ChaCha8Rng) -> Self {
        for (half, height) in heights.into_iter().enumerate() {
            for place in squares(Rect::new(half as f32 * 0.5 * PAGE.0, 0.0, 0.5 * PAGE.0, PAGE.1), 1.2 * height) {
                let strokes = random.random_range(2..=5);
                let mut point = || {
                    let [x, y] = [0.4, 0.5].map(|step| step * height * random.random_range(0..3u8) as f32);
                    Point::new(place.x + x + 2.0, place.y + y + 2.0)
                };
                let points: Vec<_> = (0..=strokes).map(|_| point()).collect();
                points.windows(2).for_each(|ends| self.stroke(ends[0], ends[1], PEN, 0));
            }
        }
        self
    }

    /// Dead leaves: shapes of all sizes that cover each other, most of them level or upright, as in photos.
    fn littered(mut self, random: &mut ChaCha8Rng) -> Self {
        const LEAVES: usize = 500;

        for leaf in 0..LEAVES {
            let radius = 1.0 + 40.0 / (1.0 + leaf as f32).sqrt() * random.random::<f32>();
            let from = Point::new(PAGE.0 * random.random::<f32>(), PAGE.1 * random.random::<f32>());
            let degrees: f32 = [0.0, 90.0, random.random_range(0.0..180.0)][random.random_range(0..3)];
            let (sin, cos) = degrees.to_radians().sin_cos();
            self.stroke(from, from + Point::new(cos, sin) * random.random_range(0.0..40.0), radius, random.random());
        }
        self
    }
}

/// Squares that cover an area, row by row.
fn squares(area: Rect, side: f32) -> impl Iterator<Item = Rect> {
    let [columns, rows] = [area.width, area.height].map(|length| (length / side).ceil() as usize);
    let square = move |at: usize| (area.x + side * (at % columns) as f32, area.y + side * (at / columns) as f32);
    (0..columns * rows).map(square).map(move |(x, y)| Rect::new(x, y, side, side).intersection(&area))
}
