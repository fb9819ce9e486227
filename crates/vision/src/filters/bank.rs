//! Templates in fixed point, and the kernel that scores them.

use fearless_simd::{Level, Simd, dispatch, f32x16, i16x32, i32x16, prelude::*, u32x8, u32x16};
use ndarray::{Array3, ArrayView4};

use super::padded::{BITS, TILE};
use super::{Padded, pair};

/// Templates scored together. With two rows of eight cells, their twelve sums fill AVX2's registers.
const BUNDLE: usize = 6;

/// Square templates of one odd size, laid out for scoring.
#[derive(Debug, Clone, PartialEq)]
pub struct Bank {
    channels: usize,
    side: usize,
    /// For each bundle, pair of channels and tap, the weights of each template.
    weights: Vec<[u32; BUNDLE]>,
    /// What a step of each template's weights is worth.
    units: Vec<f32>,
}

impl Bank {
    /// Takes (template, channel, row, column) weights; `None` unless they are square with an odd side.
    pub fn new(templates: ArrayView4<f32>) -> Option<Self> {
        let (count, channels, side, columns) = templates.dim();
        let area = side * side;
        if side != columns || side % 2 == 0 || channels == 0 {
            return None;
        }
        let words = channels.div_ceil(2) * area;
        let mut weights = vec![[0; BUNDLE]; count.div_ceil(BUNDLE) * words];
        let mut units = Vec::with_capacity(count);
        for (index, taps) in templates.as_standard_layout().as_slice()?.chunks_exact(channels * area).enumerate() {
            let (total, greatest) =
                taps.iter().fold((0.0, 0.0f32), |(sum, most), it| (sum + it.abs(), most.max(it.abs())));
            // Rounding at most doubles a weight.
            let unit = (total / 2f32.powi(30 - BITS) * 1.001).max(greatest / f32::from(i16::MAX)).max(1e-30);
            let slots = weights[index / BUNDLE * words..].chunks_exact_mut(area);
            for (slots, planes) in slots.zip(taps.chunks(2 * area)) {
                for (tap, slot) in slots.iter_mut().enumerate() {
                    slot[index % BUNDLE] = pair(planes[tap] / unit, planes.get(area + tap).map_or(0.0, |it| it / unit));
                }
            }
            units.push(unit);
        }
        Some(Self { channels, side, weights, units })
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

    pub(super) fn respond_with(
        &self,
        level: Level,
        map: &Padded,
        spacing: usize,
        corner: (usize, usize),
        size: (usize, usize),
    ) -> Option<Array3<f32>> {
        let slack = map.margin.checked_sub((self.side / 2).checked_mul(spacing)?)?;
        if map.channels != self.channels
            || corner.0.checked_add(size.0)? > map.size().0
            || corner.1.checked_add(size.1)? > map.size().1
        {
            return None;
        }
        let mut responses = Array3::zeros((self.units.len(), size.0, size.1));
        if responses.is_empty() {
            return Some(responses);
        }
        let stride = map.stride();
        let mut offsets = Vec::with_capacity(self.side * self.side);
        for y in 0..self.side {
            offsets.extend((0..self.side).map(|x| (y * stride + x) * spacing));
        }
        let words = &map.words[(corner.0 + slack) * stride + corner.1 + slack..];
        let bundles = responses.as_slice_mut()?.chunks_mut(BUNDLE * size.0 * size.1);
        for ((out, weights), units) in bundles
            .zip(self.weights.chunks_exact(self.channels.div_ceil(2) * offsets.len()))
            .zip(self.units.chunks(BUNDLE))
        {
            let job = Job { words, stride, area: map.area(), offsets: &offsets, weights, units, unit: map.unit, size };
            match units.len() {
                1 if size.0.is_multiple_of(6) => dispatch!(level, simd => job.tiles::<_, 1, 3>(simd, out)),
                1 => dispatch!(level, simd => job.tiles::<_, 1, 4>(simd, out)),
                2 | 3 => dispatch!(level, simd => job.tiles::<_, 3, 2>(simd, out)),
                4 => dispatch!(level, simd => job.run::<_, 4>(simd, out)),
                _ => dispatch!(level, simd => job.run::<_, BUNDLE>(simd, out)),
            }
        }
        Some(responses)
    }
}

struct Job<'a> {
    words: &'a [u32],
    /// The words of a row, and of a pair of channels.
    stride: usize,
    area: usize,
    offsets: &'a [usize],
    weights: &'a [[u32; BUNDLE]],
    /// Of the templates, and of the map.
    units: &'a [f32],
    unit: f32,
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
            for x in (0..columns).step_by(TILE) {
                // The last tile overlaps the one before it instead of running short.
                let x = x.min(columns.saturating_sub(TILE));
                let sums = self.tile::<S, TEMPLATES, PAIRS>(simd, y * self.stride + x);
                for ((plane, sums), unit) in out.chunks_exact_mut(rows * columns).zip(&sums).zip(self.units) {
                    let mut lines = plane[y * columns..].chunks_exact_mut(columns);
                    for &sum in sums {
                        let responses = sum.to_float::<f32x16<S>>() * (unit * self.unit);
                        for (responses, line) in responses.as_slice().chunks_exact(TILE).zip(&mut lines) {
                            match line.get_mut(x..x + TILE) {
                                Some(whole) => whole.copy_from_slice(responses),
                                None => line.copy_from_slice(&responses[..columns]),
                            }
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
    ) -> [[i32x16<S>; PAIRS]; TEMPLATES] {
        let length = self.words.len() - start - (2 * PAIRS - 1) * self.stride;
        let mut rows = [[&self.words[..length]; 2]; PAIRS];
        for row in 0..2 * PAIRS {
            rows[row / 2][row % 2] = &self.words[start + row * self.stride..][..length];
        }
        let mut sums = [[i32x16::splat(simd, 0); PAIRS]; TEMPLATES];
        for (plane, weights) in self.weights.chunks_exact(self.offsets.len()).enumerate() {
            for (offset, weights) in self.offsets.iter().map(|offset| plane * self.area + offset).zip(weights) {
                // One test that the compiler can use for all loads.
                assert!(offset <= length && length - offset >= TILE);
                for pair in 0..PAIRS {
                    let upper = u32x8::from_slice(simd, &rows[pair][0][offset..][..TILE]);
                    let cells: i16x32<S> =
                        upper.combine(u32x8::from_slice(simd, &rows[pair][1][offset..][..TILE])).bitcast();
                    for template in 0..TEMPLATES {
                        let weights: i16x32<S> = u32x16::splat(simd, weights[template]).bitcast();
                        sums[template][pair] += cells.pairwise_dot_product(weights);
                    }
                }
            }
        }
        sums
    }
}
