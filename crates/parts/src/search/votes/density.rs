//! How densely terminals lie around a place, from a summed-area table. Running text gives votes for every shape, but
//! a symbol has paper around it.

use aog_vision::Rect;

pub(super) struct Density {
    /// For each corner of a cell, the terminals above it and to its left.
    sums: Vec<u32>,
    width: usize,
}

impl Density {
    pub(super) fn new(cells: &[u8], width: usize) -> Self {
        let mut sums = vec![0; (width + 1) * (cells.len() / width + 1)];
        for (y, row) in cells.chunks_exact(width).enumerate() {
            let (above, own) = sums[y * (width + 1)..].split_at_mut(width + 1);
            let mut left = 0;
            for ((sum, above), cell) in own[1..].iter_mut().zip(&above[1..]).zip(row) {
                left += cell.count_ones();
                *sum = above + left;
            }
        }
        Self { sums, width }
    }

    /// The terminals a cell in a ring of this width around a box.
    pub(super) fn around(&self, bounds: Rect, width: f32) -> f32 {
        let outer = bounds.grown(width);
        (self.within(outer) as f32 - self.within(bounds) as f32) / (outer.area() - bounds.area())
    }

    fn within(&self, bounds: Rect) -> u32 {
        let stride = self.width + 1;
        let [first, second, third, fourth] = bounds.corners().map(|corner| {
            self.sums
                [(corner.y as usize).min(self.sums.len() / stride - 1) * stride + (corner.x as usize).min(self.width)]
        });
        first + third - second - fourth
    }
}
