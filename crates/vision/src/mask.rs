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
        let (columns, rows) = (columns.start..columns.end.min(width), rows.start..rows.end.min(height));
        let mut window = Vec::with_capacity(columns.len() * rows.len());
        let (mut left, mut right, mut top, mut bottom) = (usize::MAX, 0, usize::MAX, 0);
        for y in rows.clone() {
            let start = window.len();
            window.extend(columns.clone().map(|x| is_object(x, y)));
            let row = &window[start..];
            if let (Some(first), Some(last)) = (row.iter().position(|&on| on), row.iter().rposition(|&on| on)) {
                (left, right, top, bottom) = (left.min(first), right.max(last + 1), top.min(y), y + 1);
            }
        }
        if right == 0 {
            return Self::empty(width, height);
        }
        let mut inside = Vec::with_capacity((right - left) * (bottom - top));
        for y in top..bottom {
            inside.extend_from_slice(&window[(y - rows.start) * columns.len()..][left..right]);
        }
        Self { width, height, columns: columns.start + left..columns.start + right, rows: top..bottom, inside }
    }

    /// The pixels whose middles lie in a box.
    pub fn from_box(width: usize, height: usize, bounds: Rect) -> Self {
        let [start, _, end, _] = bounds.corners();
        let [left, top, right, bottom] = [start.x, start.y, end.x, end.y].map(|edge| edge.round() as usize);
        Self::from_window(width, height, left..right, top..bottom, |_, _| true)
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
        self.inside.iter().filter(|&&on| on).count()
    }

    /// The tight box around the object, if there is one.
    pub fn bounds(&self) -> Option<Rect> {
        let Self { columns, rows, .. } = self;
        (!self.inside.is_empty())
            .then(|| Rect::new(columns.start as f32, rows.start as f32, columns.len() as f32, rows.len() as f32))
    }

    /// The column and row of each object pixel, row by row.
    pub fn pixels(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let places = self.rows.clone().flat_map(|y| self.columns.clone().map(move |x| (x, y)));
        places.zip(&self.inside).filter_map(|(place, &on)| on.then_some(place))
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
        let masks: Vec<_> = masks.into_iter().filter(|mask| !mask.inside.is_empty()).collect();
        let span = |side: fn(&Self) -> &Range<usize>| {
            let start = masks.iter().map(|mask| side(mask).start).min().unwrap_or(0);
            start..masks.iter().map(|mask| side(mask).end).max().unwrap_or(0)
        };
        let (columns, rows) = (span(|mask| &mask.columns), span(|mask| &mask.rows));
        let place = |x: usize, y: usize| (y - rows.start) * columns.len() + x - columns.start;
        let mut inside = vec![false; columns.len() * rows.len()];
        masks.iter().flat_map(|mask| mask.pixels()).for_each(|(x, y)| inside[place(x, y)] = true);
        Self::from_window(width, height, columns.clone(), rows.clone(), |x, y| inside[place(x, y)])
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
