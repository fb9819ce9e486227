//! EXIF orientation, as it applies to labels that were drawn on the stored pixels.

use aog_vision::{LabelMap, Mask};
use image::metadata::Orientation;

/// Width and height.
pub(crate) type Size = (usize, usize);

/// From a photo as it is stored to the upright one: the axes are swapped first, and then each may be reversed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Turn {
    pub(crate) swaps: bool,
    pub(crate) reverses_x: bool,
    pub(crate) reverses_y: bool,
}

impl Turn {
    pub(crate) const NONE: Self = Self { swaps: false, reverses_x: false, reverses_y: false };

    pub(crate) fn of(orientation: Orientation) -> Self {
        let tag = orientation.to_exif();
        Self { swaps: tag > 4, reverses_x: matches!(tag, 2 | 3 | 6 | 7), reverses_y: matches!(tag, 3 | 4 | 7 | 8) }
    }

    pub(crate) fn pair<T>(self, (x, y): (T, T)) -> (T, T) {
        if self.swaps { (y, x) } else { (x, y) }
    }

    /// The same for coordinates whose y counts from the bottom.
    pub(crate) fn after_flip(self) -> Self {
        Self { reverses_x: self.reverses_x ^ self.swaps, reverses_y: self.reverses_y ^ !self.swaps, ..self }
    }

    pub(crate) fn mask(self, mask: Mask) -> Mask {
        if self == Self::NONE {
            return mask;
        }
        let size = self.pair((mask.width(), mask.height()));
        let bounds = mask.bounds().unwrap_or_default();
        let (columns, rows) = self.pair(((bounds.x, bounds.width), (bounds.y, bounds.height)));
        let span = |(start, length): (f32, f32), is_reversed: bool, side: usize| {
            let start = if is_reversed { side.saturating_sub((start + length) as usize) } else { start as usize };
            start..start + length as usize
        };
        let columns = span(columns, self.reverses_x, size.0);
        let rows = span(rows, self.reverses_y, size.1);
        Mask::from_window(size.0, size.1, columns, rows, |x, y| {
            let (x, y) = self.stored_pixel((x, y), size);
            mask.get(x, y)
        })
    }

    pub(crate) fn labels(self, labels: LabelMap) -> LabelMap {
        if self == Self::NONE {
            return labels;
        }
        let size = self.pair((labels.width(), labels.height()));
        LabelMap::from_fn(size.0, size.1, |x, y| {
            let (x, y) = self.stored_pixel((x, y), size);
            labels.get(x, y)
        })
    }

    pub(crate) fn stored_pixel(self, (x, y): (usize, usize), (width, height): Size) -> (usize, usize) {
        self.pair((if self.reverses_x { width - 1 - x } else { x }, if self.reverses_y { height - 1 - y } else { y }))
    }
}
