//! A feature map with all channels of a pixel side by side, laid out so that a convolution needs no test for borders.

/// A layer's outputs come in blocks of so many channels: one vector of AVX-512, or two of AVX2.
pub const LANES: usize = 16;
/// Pixels that a convolution computes together. Their twelve sums fill AVX2's registers.
pub(super) const TILE: usize = 6;

/// Rows follow each other with one pixel of zeros between them, and a row of zeros lies above and below.
#[derive(Debug, Clone)]
pub struct Map {
    width: usize,
    height: usize,
    channels: usize,
    values: Vec<f32>,
}

impl Map {
    /// All zeros.
    pub fn zeros(width: usize, height: usize, channels: usize) -> Self {
        Self { width, height, channels, values: vec![0.0; ((height + 2) * (width + 1) + 2 + TILE) * channels] }
    }

    /// Takes each pixel's channels from its column and row.
    pub fn from_fn<const N: usize>(
        width: usize,
        height: usize,
        mut pixel: impl FnMut(usize, usize) -> [f32; N],
    ) -> Self {
        let mut map = Self::zeros(width, height, N);
        for y in 0..height {
            map.row_mut(y).as_chunks_mut().0.iter_mut().enumerate().for_each(|(x, own)| *own = pixel(x, y));
        }
        map
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The values of one pixel.
    #[inline]
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The pixels from one row to the next.
    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.width + 1
    }

    /// How many pixels lie before this one.
    #[inline]
    pub(super) fn index(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride() + x + 1
    }

    /// The channels of a pixel.
    #[inline]
    pub fn at(&self, x: usize, y: usize) -> &[f32] {
        &self.values[self.index(x, y) * self.channels..][..self.channels]
    }

    /// The same, to change.
    #[inline]
    pub fn at_mut(&mut self, x: usize, y: usize) -> &mut [f32] {
        let start = self.index(x, y) * self.channels;
        &mut self.values[start..][..self.channels]
    }

    /// The channels of each pixel of a row.
    #[inline]
    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[self.index(0, y) * self.channels..][..self.width * self.channels]
    }

    /// The same, to change.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [f32] {
        let start = self.index(0, y) * self.channels;
        &mut self.values[start..][..self.width * self.channels]
    }

    /// Every value, with the zeros between the rows.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The same, to change. The zeros must stay.
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// Restores the zeros that a convolution has written over.
    pub(super) fn clear_gaps(&mut self) {
        for y in 0..self.height {
            self.at_mut(self.width, y).fill(0.0);
        }
        let end = self.index(0, self.height) * self.channels;
        self.values[end..].fill(0.0);
    }

    /// Half the size, with the greatest of four pixels in each channel.
    pub fn max_pooled(&self) -> Self {
        // Unlike `f32::max`, it is one instruction.
        self.pooled(|a, b| if a > b { a } else { b })
    }

    /// Half the size, with the sum of four pixels: the gradient of [`add_doubled`](Self::add_doubled).
    pub fn sum_pooled(&self) -> Self {
        self.pooled(|a, b| a + b)
    }

    fn pooled(&self, combine: impl Fn(f32, f32) -> f32) -> Self {
        let mut pooled = Self::zeros(self.width / 2, self.height / 2, self.channels);
        for y in 0..pooled.height {
            for x in 0..pooled.width {
                let upper = self.at(2 * x, 2 * y).iter().zip(self.at(2 * x + 1, 2 * y));
                let lower = self.at(2 * x, 2 * y + 1).iter().zip(self.at(2 * x + 1, 2 * y + 1));
                for ((own, (&a, &b)), (&c, &d)) in pooled.at_mut(x, y).iter_mut().zip(upper).zip(lower) {
                    *own = combine(combine(a, b), combine(c, d));
                }
            }
        }
        pooled
    }

    /// Adds to each pixel the one that covers it in a map of half the size.
    pub fn add_doubled(&mut self, half: &Self) {
        for y in 0..self.height {
            for x in 0..self.width {
                self.at_mut(x, y).iter_mut().zip(half.at(x / 2, y / 2)).for_each(|(own, added)| *own += added);
            }
        }
    }

    /// Adds the gradient of each of the `maxima` of `input` at the pixel that had it.
    pub fn add_unpooled(&mut self, input: &Self, gradient: &Self, maxima: &Self) {
        for y in 0..input.height {
            for x in 0..input.width {
                let coarse = gradient.at(x / 2, y / 2).iter().zip(maxima.at(x / 2, y / 2));
                for ((sum, value), (&slope, maximum)) in self.at_mut(x, y).iter_mut().zip(input.at(x, y)).zip(coarse) {
                    *sum += if value == maximum { slope } else { 0.0 };
                }
            }
        }
    }

    /// Takes this gradient back through the rectifiers that gave `output`: none passes one that gave zero.
    pub fn rectify(&mut self, output: &Self) {
        for (gradient, &output) in self.values.iter_mut().zip(&output.values) {
            *gradient = if output > 0.0 { *gradient } else { 0.0 };
        }
    }
}
