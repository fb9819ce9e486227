//! How the pixels of each value of a mask lie.

use std::collections::BTreeMap;

use crate::region::{self, Run};
use crate::turn::Size;

#[derive(Default)]
pub(super) struct Tally {
    pub(super) pixels: usize,
    pub(super) interior: usize,
    pub(super) on_border: usize,
    /// The least and the greatest column and row.
    corners: Option<[(usize, usize); 2]>,
}

impl Tally {
    /// Whether its pixels lie together, as an object's do and those of a shade do not.
    pub(super) fn is_compact(&self) -> bool {
        const LEAST_PIXELS: usize = 4;
        /// Of its box. A ring of one shade around a disc has less, unless it is under ten pixels wide.
        const LEAST_SHARE: f64 = 0.4;
        let [(left, top), (right, bottom)] = self.corners.unwrap_or_default();
        let area = (right + 1 - left) * (bottom + 1 - top);
        self.pixels >= LEAST_PIXELS && self.pixels as f64 >= LEAST_SHARE * area as f64
    }
}

pub(super) fn tallies(values: &[u32], (width, height): Size) -> BTreeMap<u32, Tally> {
    let mut tallies = BTreeMap::<_, Tally>::new();
    for (value, Run { row, columns }) in region::runs(values, width, |value| value) {
        let tally = tallies.entry(value).or_default();
        tally.pixels += columns.len();
        let [(left, top), (right, _)] = tally.corners.unwrap_or([(columns.start, row); 2]);
        tally.corners = Some([(left.min(columns.start), top), (right.max(columns.end - 1), row)]);
        if row == 0 || row + 1 == height {
            tally.on_border += columns.len();
        } else {
            let at = |x: usize, y: usize| values[y * width + x];
            let inner = columns.start + 1..columns.end - 1;
            tally.interior += inner.filter(|&x| at(x, row - 1) == value && at(x, row + 1) == value).count();
            tally.on_border += usize::from(columns.start == 0) + usize::from(columns.end == width);
        }
    }
    tallies
}
