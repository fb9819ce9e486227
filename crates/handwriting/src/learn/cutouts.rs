//! Connected strokes, lifted off a page without its rulings, so that they can be pasted elsewhere.

use std::collections::BTreeMap;

use aog_vision::{Point, Rect, pieces};
use ndarray::{Array2, s};

use super::plane::{FINE, Plane, centre, spans};
use super::rulings::without_rulings;

/// All lengths are in model pixels.
pub(super) struct Cutout {
    pub(super) plane: Plane,
    /// Its box on the page.
    pub(super) source: Rect,
    /// The same in the plane.
    pub(super) bounds: Rect,
    /// Some of the ink in that box.
    pub(super) points: Vec<Point>,
}

/// The connected components of a page. Boxes are in samples.
pub(super) struct Strokes {
    ink: Array2<f32>,
    /// The stroke that each sample lies on, from 1.
    numbers: Array2<usize>,
    /// Each one's box and area.
    extents: Vec<(Rect, usize)>,
}

impl Strokes {
    pub(super) fn new(ink: &Array2<f32>) -> Self {
        /// In model pixels: far longer than a symbol.
        const RULING: f32 = 100.0;
        const LEAST_INK: f32 = 0.4;

        let ink = without_rulings(ink.view(), (RULING * FINE) as usize);
        let numbers = pieces(ink.mapv(|tone| tone >= LEAST_INK).view());
        let mut extents = vec![(Rect::default(), 0); numbers.iter().max().unwrap_or(&0) + 1];
        for ((y, x), &number) in numbers.indexed_iter().filter(|it| *it.1 > 0) {
            let (bounds, area) = &mut extents[number];
            let [start, _, end, _] = bounds.corners();
            let own = centre(x, y);
            *bounds = Rect::around(if *area == 0 { [own; 3] } else { [start, end, own] });
            *area += 1;
        }
        Self { ink, numbers, extents }
    }

    /// Places on the strokes, in model pixels.
    pub(super) fn places(&self) -> Vec<Point> {
        let on = self
            .numbers
            .slice(s![..;4, ..;4])
            .into_iter()
            .zip(ndarray::indices(self.numbers.slice(s![..;4, ..;4]).dim()));
        on.filter(|(number, _)| **number > 0).map(|(_, (y, x))| centre(4 * x, 4 * y) * FINE.recip()).collect()
    }

    /// The strokes of the symbol in a box of model pixels, without the neighbours that reach into it.
    pub(super) fn symbol(&self, bounds: Rect) -> Option<Cutout> {
        /// A stroke that runs on beyond the box, as a note's stem does, is kept for so many model pixels.
        const APRON: f32 = 10.0;

        let bounds = bounds.stretched(FINE, FINE);
        let (rows, columns) = spans(bounds, self.numbers.dim());
        let mut inside = BTreeMap::<usize, usize>::new();
        for &number in self.numbers.slice(s![rows, columns]).iter().filter(|&&number| number > 0) {
            *inside.entry(number).or_default() += 1;
        }
        let all: usize = inside.values().sum();
        inside.retain(|&number, area| 2 * *area >= self.extents[number].1 || 4 * *area >= all);
        self.cut(bounds, APRON * FINE, &inside.into_keys().collect::<Vec<_>>())
    }

    /// Each stroke of about a symbol's length.
    pub(super) fn marks(&self) -> Vec<Cutout> {
        /// In model pixels.
        const LENGTHS: std::ops::Range<f32> = 6.0..64.0;

        let boxes = self.extents.iter().map(|(bounds, _)| bounds.grown(0.5)).enumerate();
        let wanted = boxes.filter(|(_, bounds)| LENGTHS.contains(&(bounds.width.max(bounds.height) / FINE)));
        wanted.filter_map(|(number, bounds)| self.cut(bounds, 0.0, &[number])).collect()
    }

    fn cut(&self, bounds: Rect, apron: f32, own: &[usize]) -> Option<Cutout> {
        /// Blank samples around a cutout.
        const RIM: usize = 3;
        const MOST_POINTS: usize = 100;
        /// With fewer it is a speck.
        const LEAST_POINTS: usize = 8;

        let (rows, columns) = spans(bounds.grown(apron), self.numbers.dim());
        let corner = Point::new(columns.start as f32 - RIM as f32, rows.start as f32 - RIM as f32);
        let mut ink = Array2::zeros((rows.len() + 2 * RIM, columns.len() + 2 * RIM));
        let mut points = Vec::new();
        let samples = rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y)));
        for (x, y) in samples.filter(|&(x, y)| own.contains(&self.numbers[[y, x]])) {
            // With the faint rim of the stroke.
            for (right, down) in (0..9).map(|at| (at % 3, at / 3)) {
                let near = self.ink.get(((y + down).wrapping_sub(1), (x + right).wrapping_sub(1)));
                ink[[y - rows.start + down + RIM - 1, x - columns.start + right + RIM - 1]] = *near.unwrap_or(&0.0);
            }
            if bounds.holds(centre(x, y)) {
                points.push((centre(x, y) - corner) * FINE.recip());
            }
        }
        let in_pixels = |bounds: Rect| bounds.stretched(FINE.recip(), FINE.recip());
        (points.len() >= LEAST_POINTS).then(|| Cutout {
            plane: Plane::new(&ink),
            source: in_pixels(bounds),
            bounds: in_pixels(Rect { x: bounds.x - corner.x, y: bounds.y - corner.y, ..bounds }),
            points: points.iter().step_by(points.len().div_ceil(MOST_POINTS)).copied().collect(),
        })
    }
}
