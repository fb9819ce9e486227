//! A binary mask.

use std::ops::Range;

use crate::Rect;
use crate::conventions::nearest;

/// The pixels of an image that belong to an object.
///
/// Only the object's box is stored, so many small objects in a large image cost little.
#[derive(Clone, PartialEq, Eq)]
pub struct Mask {
    width: usize,
    height: usize,
    columns: Range<usize>,
    rows: Range<usize>,
    inside: Vec<bool>,
}

impl Mask {
    /// A mask without an object.
    pub fn empty(width: usize, height: usize) -> Self {
        Self { width, height, columns: 0..0, rows: 0..0, inside: Vec::new() }
    }

    /// Asks `is_object` about every column and row.
    pub fn from_fn(width: usize, height: usize, is_object: impl FnMut(usize, usize) -> bool) -> Self {
        Self::from_window(width, height, 0..width, 0..height, is_object)
    }

    /// Asks `is_object` about the given columns and rows only; all other pixels are ground.
    pub fn from_window(
        width: usize,
        height: usize,
        columns: Range<usize>,
        rows: Range<usize>,
        mut is_object: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let first = columns.start;
        Self::from_rows(width, height, columns, rows, &mut |y, row| {
            (first..).zip(row).for_each(|(x, on)| *on = is_object(x, y))
        })
    }

    /// The same a row at a time: `fill` gets its number, and the place for its columns.
    pub(crate) fn from_rows(
        width: usize,
        height: usize,
        columns: Range<usize>,
        rows: Range<usize>,
        fill: &mut dyn FnMut(usize, &mut [bool]),
    ) -> Self {
        let mut row = vec![false; (columns.start..columns.end.min(width)).len()];
        let mut runs = Vec::new();
        for y in rows.start..rows.end.min(height) {
            fill(y, &mut row);
            add_runs(&row, (columns.start, y), &mut runs);
        }
        Self::from_runs(width, height, &runs)
    }

    /// The pixels of these rows and columns that lie in the image. They may overlap, and come in any order.
    pub fn from_runs(width: usize, height: usize, runs: &[(usize, Range<usize>)]) -> Self {
        let runs = runs.iter().map(|(y, columns)| (*y, columns.start..columns.end.min(width)));
        let runs = runs.filter(|(y, columns)| *y < height && !columns.is_empty());
        let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        let spans = runs.clone().map(|(y, columns)| (columns, y..y + 1));
        let (columns, rows) = spans.reduce(|a, b| (join(a.0, b.0), join(a.1, b.1))).unwrap_or_default();
        let mut inside = vec![false; columns.len() * rows.len()];
        for (y, run) in runs {
            inside[(y - rows.start) * columns.len() + run.start - columns.start..][..run.len()].fill(true);
        }
        Self { width, height, columns, rows, inside }
    }

    /// The pixels whose middles lie in a box.
    pub fn from_box(width: usize, height: usize, bounds: Rect) -> Self {
        let [start, _, end, _] = bounds.corners();
        let [left, top, right, bottom] = [start.x, start.y, end.x, end.y].map(|edge| edge.round() as usize);
        Self::from_runs(width, height, &(top..bottom.min(height)).map(|y| (y, left..right)).collect::<Vec<_>>())
    }

    /// The width of the image that the mask lies on.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height of the image that the mask lies on.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Whether a pixel belongs to the object; false beyond the image.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> bool {
        self.columns.contains(&x)
            && self.rows.contains(&y)
            && self.inside[(y - self.rows.start) * self.columns.len() + x - self.columns.start]
    }

    /// The number of object pixels.
    pub fn area(&self) -> usize {
        self.runs().iter().map(|(_, columns)| columns.len()).sum()
    }

    /// The tight box around the object, if there is one.
    pub fn bounds(&self) -> Option<Rect> {
        let Self { columns, rows, .. } = self;
        (!self.inside.is_empty())
            .then(|| Rect::new(columns.start as f32, rows.start as f32, columns.len() as f32, rows.len() as f32))
    }

    /// The column and row of each object pixel, row by row.
    pub fn pixels(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.runs().into_iter().flat_map(|(y, columns)| columns.map(move |x| (x, y)))
    }

    /// The row and the columns of each unbroken run of object pixels, row by row.
    pub fn runs(&self) -> Vec<(usize, Range<usize>)> {
        let mut runs = Vec::new();
        for (y, row) in self.rows.clone().zip(self.inside.chunks_exact(self.columns.len().max(1))) {
            add_runs(row, (self.columns.start, y), &mut runs);
        }
        runs
    }

    /// The column and the rows of each unbroken run down the columns, column by column.
    pub fn column_runs(&self) -> Vec<(usize, Range<usize>)> {
        let width = self.columns.len().max(1);
        let ground = vec![false; width];
        let rows = || self.inside.chunks_exact(width);
        let pairs = [ground.as_slice()].into_iter().chain(rows()).zip(rows().chain([ground.as_slice()]));
        let (mut differs, mut changes) = (ground.clone(), Vec::new());
        for (y, (above, below)) in (self.rows.start..).zip(pairs) {
            differs
                .iter_mut()
                .zip(above.iter().zip(below))
                .for_each(|(differs, (above, below))| *differs = above != below);
            add_runs(&differs, (self.columns.start, y), &mut changes);
        }
        let mut ends: Vec<_> = changes.into_iter().flat_map(|(y, columns)| columns.map(move |x| (x, y))).collect();
        ends.sort_unstable();
        ends.as_chunks().0.iter().map(|&[(x, top), (_, bottom)]| (x, top..bottom)).collect()
    }

    /// The number of pixels that both masks hold.
    pub fn overlap(&self, other: &Self) -> usize {
        self.pixels().filter(|&(x, y)| other.get(x, y)).count()
    }

    /// Intersection over union; 0 for two empty masks.
    pub fn iou(&self, other: &Self) -> f64 {
        let both = self.overlap(other);
        both as f64 / (self.area() + other.area() - both).max(1) as f64
    }

    /// The pixels that any of the masks holds, on an image of the given size.
    pub fn union<'a>(width: usize, height: usize, masks: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::from_runs(width, height, &masks.into_iter().flat_map(Self::runs).collect::<Vec<_>>())
    }

    /// The same mask on an image of another size, by nearest neighbour.
    pub fn resized(&self, width: usize, height: usize) -> Self {
        if self.inside.is_empty() || width == 0 || height == 0 {
            return Self::empty(width, height);
        }
        let span = |old: &Range<usize>, from: usize, to: usize| old.start * to / from..(old.end * to).div_ceil(from);
        let (columns, rows) = (span(&self.columns, self.width, width), span(&self.rows, self.height, height));
        Self::from_window(width, height, columns, rows, |x, y| {
            self.get(nearest(x, width, self.width), nearest(y, height, self.height))
        })
    }
}

/// Adds those of a row that starts at this column and row.
fn add_runs(row: &[bool], (left, y): (usize, usize), runs: &mut Vec<(usize, Range<usize>)>) {
    // Whole blocks are passed over by one comparison.
    let end_of = |from: usize, value: bool| {
        let from = from + 16 * row[from..].as_chunks().0.iter().take_while(|&block| *block == [value; 16]).count();
        from + row[from..].iter().take_while(|&&on| on == value).count()
    };
    let mut start = end_of(0, false);
    while start < row.len() {
        let end = end_of(start, true);
        runs.push((y, left + start..left + end));
        start = end_of(end, false);
    }
}

impl std::fmt::Debug for Mask {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Mask({} pixels of {}×{})", self.area(), self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(columns: Range<usize>, rows: Range<usize>) -> Mask {
        Mask::from_fn(10, 8, |x, y| columns.contains(&x) && rows.contains(&y))
    }

    #[test]
    fn measures_agree_with_counting() {
        let (a, b) = (block(1..5, 2..4), block(3..9, 3..8));
        assert_eq!((a.area(), a.bounds(), a.overlap(&b)), (8, Some(Rect::new(1.0, 2.0, 4.0, 2.0)), 2));
        assert_eq!(a.iou(&b), 2.0 / 36.0);
        assert_eq!(Mask::union(10, 8, [&a, &b]), Mask::from_fn(10, 8, |x, y| a.get(x, y) || b.get(x, y)));
        assert_eq!(block(0..0, 0..0), Mask::empty(10, 8));
    }

    #[test]
    fn runs_along_rows_and_columns_hold_the_same_pixels() {
        let is_object = |x: usize, y: usize| y > 0 && x > 1 && (x * x + y) % 5 < 3;
        let mask = Mask::from_fn(10, 8, is_object);
        let wanted = (0..80).map(|at| (at % 10, at / 10)).filter(|&(x, y)| is_object(x, y));
        assert!(mask.pixels().eq(wanted));
        assert_eq!(Mask::from_runs(10, 8, &mask.runs()), mask);
        assert_eq!(Mask::from_runs(10, 8, &[(3, 8..14), (9, 0..5), (3, 7..9), (1, 12..13)]), block(7..10, 3..4));
        assert_eq!(mask.column_runs(), Mask::from_fn(8, 10, |y, x| is_object(x, y)).runs());
        assert_eq!(Mask::from_fn(90, 1, |x, _| (17..71).contains(&x)).runs(), [(0, 17..71)]);
    }

    #[test]
    fn resizing_takes_the_nearest_pixel() {
        let mask = Mask::from_fn(10, 8, |x, y| x > 2 && y < 7 && (x * y) % 3 > 0);
        for (width, height) in [(1, 1), (3, 5), (10, 8), (23, 17)] {
            let nearest = |at: usize, from: f64, to: usize| ((at as f64 + 0.5) * from / to as f64) as usize;
            let wanted =
                Mask::from_fn(width, height, |x, y| mask.get(nearest(x, 10.0, width), nearest(y, 8.0, height)));
            assert_eq!(mask.resized(width, height), wanted);
        }
    }
}
