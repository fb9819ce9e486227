//! Correlation of several templates at once with a feature map.

use fearless_simd::{Level, Simd, dispatch, f32x8, f32x16, prelude::*};
use ndarray::{Array3, ArrayView3, ArrayView4, s};

/// Templates scored together. With two rows of eight cells, their twelve sums fill AVX2's registers.
const BUNDLE: usize = 6;
const LANES: usize = 8;
/// A tile has two rows, or four with AVX-512, and may start on a map's last row.
const SPARE_ROWS: usize = 3;

/// A feature map set in a margin of zeros, so that templates may hang over its border.
#[derive(Debug, Clone)]
pub struct Padded {
    values: Array3<f32>,
    margin: usize,
}

impl Padded {
    /// Surrounds `features` with `margin` cells of zeros.
    pub fn new(features: ArrayView3<f32>, margin: usize) -> Self {
        let (channels, rows, columns) = features.dim();
        let mut values = Array3::zeros((channels, rows + 2 * margin + SPARE_ROWS, columns + 2 * margin + LANES));
        values.slice_mut(s![.., margin..margin + rows, margin..margin + columns]).assign(&features);
        Self { values, margin }
    }

    /// The rows and columns of the map without its margin.
    pub fn size(&self) -> (usize, usize) {
        let (_, rows, columns) = self.values.dim();
        (rows - 2 * self.margin - SPARE_ROWS, columns - 2 * self.margin - LANES)
    }

    /// The `side` × `side` taps, `spacing` apart, around a cell; `None` if they leave the margin.
    pub fn patch(&self, column: usize, row: usize, side: usize, spacing: usize) -> Option<ArrayView3<'_, f32>> {
        let (rows, columns) = self.size();
        let reach = (side / 2).checked_mul(spacing).filter(|&reach| reach <= self.margin)?;
        (row < rows && column < columns && spacing > 0).then(|| {
            let top = row + self.margin - reach;
            let left = column + self.margin - reach;
            let step = spacing as isize;
            self.values.slice(s![.., top..=top + 2 * reach; step, left..=left + 2 * reach; step])
        })
    }
}

/// Square templates of one odd size, laid out for scoring.
#[derive(Debug, Clone, PartialEq)]
pub struct Bank {
    count: usize,
    channels: usize,
    side: usize,
    /// For each bundle and tap, the weight of each template.
    weights: Vec<[f32; BUNDLE]>,
}

impl Bank {
    /// Takes (template, channel, row, column) weights; `None` unless they are square with an odd side.
    pub fn new(templates: ArrayView4<f32>) -> Option<Self> {
        let (count, channels, side, columns) = templates.dim();
        let taps = channels * side * side;
        (side == columns && side % 2 == 1 && taps > 0).then(|| {
            let mut weights = vec![[0.0; BUNDLE]; count.div_ceil(BUNDLE) * taps];
            for (index, template) in templates.outer_iter().enumerate() {
                for (slot, &weight) in weights[index / BUNDLE * taps..].iter_mut().zip(template) {
                    slot[index % BUNDLE] = weight;
                }
            }
            Self { count, channels, side, weights }
        })
    }

    /// Each template's response, centred on each of the `size` = (rows, columns) cells from `corner` = (row, column),
    /// with taps `spacing` cells apart. `None` if the map has other channels, or the taps leave its margin.
    pub fn respond(
        &self,
        map: &Padded,
        spacing: usize,
        corner: (usize, usize),
        size: (usize, usize),
    ) -> Option<Array3<f32>> {
        self.respond_with(Level::new(), map, spacing, corner, size)
    }

    fn respond_with(
        &self,
        level: Level,
        map: &Padded,
        spacing: usize,
        corner: (usize, usize),
        size: (usize, usize),
    ) -> Option<Array3<f32>> {
        let (channels, padded_rows, stride) = map.values.dim();
        let slack = map.margin.checked_sub((self.side / 2).checked_mul(spacing)?)?;
        if channels != self.channels
            || corner.0.checked_add(size.0)? > map.size().0
            || corner.1.checked_add(size.1)? > map.size().1
        {
            return None;
        }
        let mut offsets = Vec::with_capacity(channels * self.side * self.side);
        for row in (0..channels).flat_map(|channel| (0..self.side).map(move |y| channel * padded_rows + y * spacing)) {
            offsets.extend((0..self.side).map(|x| row * stride + x * spacing));
        }
        let mut responses = Array3::zeros((self.count, size.0, size.1));
        if !responses.is_empty() {
            let values = &map.values.as_slice()?[(corner.0 + slack) * stride + corner.1 + slack..];
            let bundles = responses.as_slice_mut()?.chunks_mut(BUNDLE * size.0 * size.1);
            for (out, weights) in bundles.zip(self.weights.chunks_exact(offsets.len())) {
                let job = Job { values, stride, offsets: &offsets, weights, size };
                match out.len() / (size.0 * size.1) {
                    1 => dispatch!(level, simd => job.run::<_, 1>(simd, out)),
                    2 | 3 => dispatch!(level, simd => job.run::<_, 3>(simd, out)),
                    4 => dispatch!(level, simd => job.run::<_, 4>(simd, out)),
                    _ => dispatch!(level, simd => job.run::<_, BUNDLE>(simd, out)),
                }
            }
        }
        Some(responses)
    }
}

struct Job<'a> {
    values: &'a [f32],
    stride: usize,
    offsets: &'a [usize],
    weights: &'a [[f32; BUNDLE]],
    size: (usize, usize),
}

impl Job<'_> {
    #[inline(always)]
    fn run<S: Simd, const TEMPLATES: usize>(&self, simd: S, out: &mut [f32]) {
        match size_of::<S::f32s>() == size_of::<f32x16<S>>() {
            true => self.tiles::<S, TEMPLATES, 2>(simd, out),
            false => self.tiles::<S, TEMPLATES, 1>(simd, out),
        }
    }

    #[inline(always)]
    fn tiles<S: Simd, const TEMPLATES: usize, const PAIRS: usize>(&self, simd: S, out: &mut [f32]) {
        let (rows, columns) = self.size;
        for y in (0..rows).step_by(2 * PAIRS) {
            for x in (0..columns).step_by(LANES) {
                let sums = self.tile::<S, TEMPLATES, PAIRS>(simd, y * self.stride + x);
                let used = LANES.min(columns - x);
                for (plane, sums) in out.chunks_exact_mut(rows * columns).zip(&sums) {
                    for row in 0..(rows - y).min(2 * PAIRS) {
                        let sum = &sums[row / 2].as_slice()[row % 2 * LANES..];
                        match &mut plane[(y + row) * columns + x..][..used] {
                            whole if used == LANES => whole.copy_from_slice(&sum[..LANES]),
                            part => part.copy_from_slice(&sum[..used]),
                        }
                    }
                }
            }
        }
    }

    /// Each vector holds a pair of rows.
    #[inline(always)]
    fn tile<S: Simd, const TEMPLATES: usize, const PAIRS: usize>(
        &self,
        simd: S,
        start: usize,
    ) -> [[f32x16<S>; PAIRS]; TEMPLATES] {
        let length = self.values.len() - start - (2 * PAIRS - 1) * self.stride;
        let mut rows = [[&self.values[..length]; 2]; PAIRS];
        for row in 0..2 * PAIRS {
            rows[row / 2][row % 2] = &self.values[start + row * self.stride..][..length];
        }
        let mut sums = [[f32x16::splat(simd, 0.0); PAIRS]; TEMPLATES];
        for (&offset, weights) in self.offsets.iter().zip(self.weights) {
            // One test that the compiler can use for all loads.
            assert!(offset <= length && length - offset >= LANES);
            for pair in 0..PAIRS {
                let upper = f32x8::from_slice(simd, &rows[pair][0][offset..][..LANES]);
                let cells = upper.combine(f32x8::from_slice(simd, &rows[pair][1][offset..][..LANES]));
                for template in 0..TEMPLATES {
                    sums[template][pair] = cells.mul_add(f32x16::splat(simd, weights[template]), sums[template][pair]);
                }
            }
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array4, Axis};

    use super::*;

    #[test]
    fn every_back_end_equals_the_plain_dot_product_at_every_size() {
        for (columns, level) in (1..28).flat_map(|columns| [(columns, Level::new()), (columns, Level::baseline())]) {
            let count = 1 + columns % 14;
            let rows = 1 + columns % 6;
            let spacing = 1 + columns % 3;
            let features =
                Array3::from_shape_fn((2, rows + 1, columns + 2), |(c, y, x)| ((c + 3 * y + x * x) % 7) as f32);
            let templates =
                Array4::from_shape_fn((count, 2, 3, 3), |(t, c, y, x)| ((t * 5 + c + y * x + x) % 9) as f32 - 4.0);
            let bank = Bank::new(templates.view()).unwrap();
            let got =
                bank.respond_with(level, &Padded::new(features.view(), 3), spacing, (1, 2), (rows, columns)).unwrap();
            for ((template, y, x), &got) in got.indexed_iter() {
                let wanted: f32 = (templates.index_axis(Axis(0), template).indexed_iter())
                    .filter_map(|((c, i, j), weight)| {
                        let (y, x) =
                            ((y + 1 + i * spacing).checked_sub(spacing)?, (x + 2 + j * spacing).checked_sub(spacing)?);
                        Some(weight * features.get((c, y, x))?)
                    })
                    .sum();
                assert_eq!(got, wanted, "{columns} columns");
            }
        }
    }

    #[test]
    fn taps_beyond_the_margin_are_refused() {
        let bank = Bank::new(Array4::ones((1, 1, 5, 5)).view()).unwrap();
        let map = Padded::new(Array3::ones((1, 4, 4)).view(), 2);
        assert_eq!(bank.respond(&map, 1, (0, 0), (1, 1)).unwrap()[[0, 0, 0]], 9.0);
        assert_eq!(map.patch(0, 0, 5, 1).unwrap().sum(), 9.0);
        assert!(bank.respond(&map, 2, (0, 0), (1, 1)).is_none() && bank.respond(&map, 1, (0, 0), (5, 1)).is_none());
    }
}
