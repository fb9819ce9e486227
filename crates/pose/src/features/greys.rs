//! A pyramid of grey levels. It holds bytes, since building one of floats would take as long as the search.

use aog_vision::{Image, Point, Rect};

use super::vectorised;

pub(crate) struct Greys {
    /// The whole pixels of the image that it holds.
    pub(crate) frame: Rect,
    levels: Vec<Level>,
}

pub(crate) struct Level {
    corner: Point,
    /// Its pixels for each of the image.
    density: f32,
    width: usize,
    height: usize,
    pixels: Vec<u8>,
}

impl Greys {
    /// Of the part of an image that lies in an area, and of at least one pixel.
    pub(crate) fn new(image: &Image, area: Rect) -> Self {
        let [start, _, end, _] = area.corners();
        let span = |start: f32, end: f32, side: usize| {
            let start = (start as usize).min(side - 1);
            start..(end.ceil() as usize).clamp(start + 1, side)
        };
        let columns = span(start.x, end.x, image.width());
        let rows = span(start.y, end.y, image.height());
        let mut pixels = Vec::with_capacity(columns.len() * rows.len());
        let mut scratch = Vec::new();
        for y in rows.clone() {
            pixels.extend_from_slice(vectorised!(image.grey_span(y, columns.clone(), &mut scratch)));
        }
        Self::of_pixels(Point::new(columns.start as f32, rows.start as f32), columns.len(), pixels)
    }

    /// From rows of `width` pixels, at least one.
    pub(crate) fn of_pixels(corner: Point, width: usize, pixels: Vec<u8>) -> Self {
        let height = pixels.len() / width;
        let base = Level { corner, density: 1.0, width, height, pixels };
        let halved = |level: &Level| (level.width.min(level.height) > 4).then(|| vectorised!(level.halved()));
        Self {
            frame: Rect::new(corner.x, corner.y, width as f32, height as f32),
            levels: std::iter::successors(Some(base), halved).collect(),
        }
    }

    /// The coarsest level whose pixels are no larger than this.
    pub(crate) fn level(&self, spacing: f32) -> &Level {
        &self.levels[(spacing.log2() as usize).min(self.levels.len() - 1)]
    }

    /// Rows of upright cells under a tent filter, with the border repeated.
    pub(crate) fn window(&self, corner: Point, cell: f32, width: usize, height: usize) -> Vec<f32> {
        let level = self.level(cell);
        let start = (corner - level.corner) * level.density;
        let columns = tents(start.x, cell * level.density, width);
        let rows = tents(start.y, cell * level.density, height);
        vectorised!(level.filtered(&columns, &rows))
    }
}

/// The first of four pixels, and their weights.
type Tent = (isize, [f32; 4]);

fn tents(start: f32, step: f32, count: usize) -> Vec<Tent> {
    let reach = step.clamp(1.0, 2.0);
    let tent = |index: usize| {
        let middle = start + (index as f32 + 0.5) * step - 0.5;
        let first = middle.floor() - 1.0;
        let weights = [0.0, 1.0, 2.0, 3.0].map(|tap| (reach - (first + tap - middle).abs()).max(0.0));
        let total: f32 = weights.iter().sum();
        (first as isize, weights.map(|weight| weight / total))
    };
    (0..count).map(tent).collect()
}

impl Level {
    #[inline(always)]
    fn row(&self, y: isize) -> &[u8] {
        &self.pixels[y.clamp(0, self.height as isize - 1) as usize * self.width..][..self.width]
    }

    #[inline(always)]
    fn halved(&self) -> Self {
        let width = self.width.div_ceil(2);
        let height = self.height.div_ceil(2);
        let mut pixels = vec![0; width * height];
        for (y, out) in pixels.chunks_exact_mut(width).enumerate() {
            let upper = self.row(2 * y as isize);
            let lower = self.row(2 * y as isize + 1);
            out[width - 1] = upper[self.width - 1].midpoint(lower[self.width - 1]);
            let sum = |pair: [u8; 2]| (u16::from_le_bytes(pair) & 255) + (u16::from_le_bytes(pair) >> 8);
            for ((mean, &above), &below) in out.iter_mut().zip(upper.as_chunks().0).zip(lower.as_chunks().0) {
                *mean = ((sum(above) + sum(below) + 2) / 4) as u8;
            }
        }
        Self { corner: self.corner, density: 0.5 * self.density, width, height, pixels }
    }

    #[inline(always)]
    fn filtered(&self, columns: &[Tent], rows: &[Tent]) -> Vec<f32> {
        let mut cells = vec![0.0; columns.len() * rows.len()];
        // Beyond these, all four taps read the border.
        let held = |first: isize| first.clamp(-3, self.width as isize - 1);
        let left = held(columns[0].0);
        let mut line = vec![0.0; (held(columns[columns.len() - 1].0) + 4 - left) as usize];
        let before = left.min(0).unsigned_abs();
        let from = left.max(0) as usize;
        let count = (line.len() - before).min(self.width - from);
        let starts: Vec<usize> = columns.iter().map(|tent| (held(tent.0) - left) as usize).collect();
        for (&(top, weights), out) in rows.iter().zip(cells.chunks_exact_mut(columns.len())) {
            let span = |down: isize| &self.row(top.saturating_add(down))[from..][..count];
            let spans = [span(0), span(1), span(2), span(3)];
            for (x, sum) in line[before..][..count].iter_mut().enumerate() {
                let term = |tap: usize| weights[tap] * f32::from(spans[tap][x]);
                *sum = term(0) + term(1) + term(2) + term(3);
            }
            let ends = [line[before], line[before + count - 1]];
            line[..before].fill(ends[0]);
            line[before + count..].fill(ends[1]);
            for ((cell, &start), (_, weights)) in out.iter_mut().zip(&starts).zip(columns) {
                let taps = &line[start..start + 4];
                *cell = (taps[0] * weights[0] + taps[2] * weights[2]) + (taps[1] * weights[1] + taps[3] * weights[3]);
            }
        }
        cells
    }

    /// By bilinear interpolation; `None` outside.
    #[inline(always)]
    pub(crate) fn at(&self, point: Point) -> Option<f32> {
        let Point { x, y } = (point - self.corner) * self.density - Point::new(0.5, 0.5);
        let column = x as i32;
        let row = y as i32;
        if x < 0.0 || y < 0.0 || column as usize + 1 >= self.width || row as usize + 1 >= self.height {
            return None;
        }
        let near = &self.pixels[row as usize * self.width + column as usize..][..self.width + 2];
        let across =
            |at: usize| f32::from(near[at]) + (f32::from(near[at + 1]) - f32::from(near[at])) * (x - column as f32);
        Some(across(0) + (across(self.width) - across(0)) * (y - row as f32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_is_read_at_the_right_place_on_every_level_and_its_border_repeats() {
        let greys =
            Greys::new(&Image::from_fn(75, 51, |x, y| [(2 * x + 2 * y) as u8; 3]), Rect::new(3.0, 2.0, 99.0, 99.0));
        for cell in [0.6, 1.0, 1.7, 2.0, 5.0] {
            let window = greys.window(Point::new(15.3, 12.0), cell, 6, 4);
            for (index, got) in window.into_iter().enumerate() {
                let at = Point::new(15.3, 12.0) + Point::new((index % 6) as f32 + 0.5, (index / 6) as f32 + 0.5) * cell;
                let wanted = 2.0 * (at.x + at.y - 1.0);
                assert!((got - wanted).abs() < 0.2 * cell, "{got} for {wanted} at {cell}");
                assert!((greys.level(cell).at(at).unwrap() - wanted).abs() < 0.01);
            }
        }
        assert_eq!(greys.window(Point::new(-40.0, -40.0), 1.0, 2, 1), [10.0; 2]);
        assert_eq!(greys.window(Point::new(400.0, 400.0), 1.0, 2, 1), [248.0; 2]);
    }
}
