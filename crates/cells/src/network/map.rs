//! A feature map with all channels of a pixel side by side, laid out so that a convolution needs no test for borders.

/// The channels of every layer but the input: one vector of AVX-512, or two of AVX2.
pub(crate) const WIDTH: usize = 16;
/// Pixels that a convolution computes together. Their twelve sums fill AVX2's registers.
pub(super) const TILE: usize = 6;

/// Rows follow each other with one pixel of zeros between them, and a row of zeros lies above and below.
#[derive(Debug, Clone)]
pub(crate) struct Map<const N: usize = WIDTH> {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(super) pixels: Vec<[f32; N]>,
}

impl<const N: usize> Map<N> {
    pub(crate) fn zeros(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![[0.0; N]; (height + 2) * (width + 1) + 2 + TILE] }
    }

    pub(crate) fn from_fn(width: usize, height: usize, mut pixel: impl FnMut(usize, usize) -> [f32; N]) -> Self {
        let mut map = Self::zeros(width, height);
        for y in 0..height {
            map.row_mut(y).iter_mut().enumerate().for_each(|(x, own)| *own = pixel(x, y));
        }
        map
    }

    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.width + 1
    }

    /// The place of a pixel among [`pixels`](Self::pixels).
    #[inline]
    pub(super) fn index(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride() + x + 1
    }

    #[inline]
    pub(crate) fn at(&self, x: usize, y: usize) -> &[f32; N] {
        &self.pixels[self.index(x, y)]
    }

    #[inline]
    pub(crate) fn row(&self, y: usize) -> &[[f32; N]] {
        &self.pixels[self.index(0, y)..][..self.width]
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [[f32; N]] {
        let start = self.index(0, y);
        &mut self.pixels[start..][..self.width]
    }

    /// Every value, with the zeros between the rows.
    pub(crate) fn values(&self) -> &[f32] {
        self.pixels.as_flattened()
    }

    pub(crate) fn values_mut(&mut self) -> &mut [f32] {
        self.pixels.as_flattened_mut()
    }

    /// Restores the zeros that a convolution has written over.
    pub(super) fn clear_gaps(&mut self) {
        for y in 0..self.height {
            let gap = self.index(self.width, y);
            self.pixels[gap] = [0.0; N];
        }
        let end = self.index(0, self.height);
        self.pixels[end..].fill([0.0; N]);
    }

    /// Half the size, with each channel of four pixels combined.
    pub(crate) fn pooled(&self, combine: impl Fn(f32, f32) -> f32) -> Self {
        let mut pooled = Self::zeros(self.width / 2, self.height / 2);
        for y in 0..pooled.height {
            let [upper, lower] = [2 * y, 2 * y + 1].map(|y| self.row(y).as_chunks::<2>().0);
            for ((own, [a, b]), [c, d]) in pooled.row_mut(y).iter_mut().zip(upper).zip(lower) {
                *own = std::array::from_fn(|at| combine(combine(a[at], b[at]), combine(c[at], d[at])));
            }
        }
        pooled
    }

    /// Adds to each pixel the one that covers it in a map of half the size.
    pub(crate) fn add_doubled(&mut self, half: &Self) {
        for y in 0..self.height {
            for (pair, added) in self.row_mut(y).as_chunks_mut::<2>().0.iter_mut().zip(half.row(y / 2)) {
                *pair = pair.map(|own| std::array::from_fn(|at| own[at] + added[at]));
            }
        }
    }
}
