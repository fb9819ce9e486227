//! A feature map in fixed point.

use ndarray::ArrayView3;

use super::pair;
use crate::simd::vectorised;

/// The magnitude of a feature has this many bits. With a template's weights, a sum then fits 31.
pub(super) const BITS: i32 = 12;
/// The cells along each side of the largest tile, which may start at a map's last cell.
pub(super) const TILE: usize = 8;

/// A feature map set in a margin of zeros, so that templates may hang over its border.
#[derive(Debug, Clone)]
pub struct Padded {
    /// (pair of channels, row, column), and room for a tile.
    pub(super) words: Vec<u32>,
    /// What a step of the fixed point is worth.
    pub(super) unit: f32,
    pub(super) channels: usize,
    pub(super) margin: usize,
    size: (usize, usize),
}

impl Padded {
    /// Surrounds `features` with `margin` cells of zeros.
    pub fn new(features: ArrayView3<f32>, margin: usize) -> Self {
        Self::laid_out(features, margin, &|channel| channel, false)
    }

    /// The same for their mirror image, in which each channel is what its `twin` was.
    pub fn mirrored(features: ArrayView3<f32>, margin: usize, twin: impl Fn(usize) -> usize) -> Self {
        Self::laid_out(features, margin, &twin, true)
    }

    fn laid_out(features: ArrayView3<f32>, margin: usize, source: &dyn Fn(usize) -> usize, is_mirrored: bool) -> Self {
        let (channels, rows, columns) = features.dim();
        let features = features.as_standard_layout();
        let values = features.as_slice().unwrap_or_default();
        let greatest = vectorised!(values.iter().fold(0, |greatest, value| greatest.max(value.abs().to_bits())));
        // A power of two, so that maps of like features round them alike.
        let exponent = ((greatest >> 23) as i32 - 126).clamp(-100, 100);
        let mut map =
            Self { words: Vec::new(), unit: 2f32.powi(exponent - BITS), channels, margin, size: (rows, columns) };
        let (stride, area, gain) = (map.stride(), map.area(), map.unit.recip());
        map.words = vec![0; channels.div_ceil(2) * area + TILE * (stride + 1)];
        for first in (0..channels).step_by(2).filter(|_| !values.is_empty()) {
            let plane =
                |channel: usize| &values[source(channel).min(channels - 1) * rows * columns..][..rows * columns];
            // The partner of an odd last channel has no weight.
            let [low, high] =
                [first, (first + 1).min(channels - 1)].map(|channel| plane(channel).chunks_exact(columns));
            let lines = map.words[first / 2 * area + margin * (stride + 1)..].chunks_mut(stride);
            vectorised!(for (line, (low, high)) in lines.zip(low.zip(high)) {
                let line = &mut line[..columns];
                if is_mirrored {
                    for (word, (low, high)) in line.iter_mut().rev().zip(low.iter().zip(high)) {
                        *word = pair(low * gain, high * gain);
                    }
                } else {
                    for (word, (low, high)) in line.iter_mut().zip(low.iter().zip(high)) {
                        *word = pair(low * gain, high * gain);
                    }
                }
            });
        }
        map
    }

    /// The rows and columns of the map without its margin.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    /// The words of a row, and of a pair of channels.
    pub(super) fn stride(&self) -> usize {
        self.size.1 + 2 * self.margin
    }

    pub(super) fn area(&self) -> usize {
        (self.size.0 + 2 * self.margin) * self.stride()
    }

    /// The `side` × `side` taps, `spacing` apart, around a cell, by channel and then by row; `None` if they leave the
    /// margin.
    pub fn patch(&self, column: usize, row: usize, side: usize, spacing: usize) -> Option<Vec<f32>> {
        let slack = self.margin.checked_sub((side / 2).checked_mul(spacing)?)?;
        (row < self.size.0 && column < self.size.1 && spacing > 0).then(|| {
            let mut taps = Vec::with_capacity(self.channels * side * side);
            for (channel, y) in (0..self.channels).flat_map(|channel| (0..side).map(move |y| (channel, y))) {
                let line = &self.words[channel / 2 * self.area() + (row + slack + y * spacing) * self.stride()..];
                let tap = |x: usize| (line[column + slack + x * spacing] >> (16 * (channel % 2))) as i16;
                taps.extend((0..side).map(|x| f32::from(tap(x)) * self.unit));
            }
            taps
        })
    }
}
