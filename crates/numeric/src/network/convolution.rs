//! Direct convolution with zero padding, and its two gradients.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use ndarray::{Array2, s};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::map::{LANES, Map, TILE};

/// One block of outputs for one tap.
type Row = [f32; LANES];

/// The weights of a layer, or their gradients.
#[derive(Debug, Clone)]
pub struct Convolution {
    side: usize,
    /// A row for each tap, by (row, column, input channel), and a last row of biases. A column for each output.
    pub weights: Array2<f32>,
}

impl Convolution {
    /// Of 1 × 1 pixels with a multiple of four inputs, or of 3 × 3 with an even number. The outputs are a multiple of
    /// [`LANES`].
    pub fn zeros(side: usize, inputs: usize, outputs: usize) -> Self {
        assert!(matches!((side, inputs % 4), (1, 0) | (3, 0 | 2)) && outputs.is_multiple_of(LANES));
        Self { side, weights: Array2::zeros((side * side * inputs + 1, outputs)) }
    }

    /// He's initialisation, times `gain`.
    pub fn randomise(&mut self, gain: f32, random: &mut ChaCha8Rng) {
        let taps = self.weights.nrows() - 1;
        let bound = (6.0 / taps as f32).sqrt() * gain;
        self.weights.slice_mut(s![..taps, ..]).mapv_inplace(|_| random.random_range(-bound..bound));
    }

    /// The bias of one output.
    pub fn bias_mut(&mut self, output: usize) -> &mut f32 {
        let last = self.weights.nrows() - 1;
        &mut self.weights[[last, output]]
    }

    /// Its output, before any rectifier.
    pub fn linear(&self, input: &Map) -> Map {
        self.raised(input, f32::NEG_INFINITY)
    }

    /// Its output through rectified linear units.
    pub fn rectified(&self, input: &Map) -> Map {
        self.raised(input, 0.0)
    }

    fn raised(&self, input: &Map, floor: f32) -> Map {
        let outputs = self.weights.ncols();
        let all: &[Row] = self.weights.as_slice().unwrap_or_default().as_chunks().0;
        convolve(input, self.side, outputs, floor, |block| {
            all[block..].iter().step_by(outputs / LANES).copied().collect()
        })
    }

    /// The gradient at its input, from that at its output: a convolution with the transposed weights.
    pub fn input_gradient(&self, gradient: &Map) -> Map {
        let places = self.side * self.side;
        let outputs = self.weights.ncols();
        let inputs = (self.weights.nrows() - 1) / places;
        let all = self.weights.as_slice().unwrap_or_default();
        let transposed = |block: usize| {
            let mut rows = vec![[0.0; LANES]; places * outputs + 1];
            for (rows, place) in rows.chunks_exact_mut(outputs).zip((0..places).rev()) {
                let opposite = all[(place * inputs + block * LANES) * outputs..].chunks_exact(outputs);
                for (lane, weights) in (0..LANES).zip(opposite) {
                    rows.iter_mut().zip(weights).for_each(|(row, &weight)| row[lane] = weight);
                }
            }
            rows
        };
        convolve(gradient, self.side, inputs, f32::NEG_INFINITY, transposed)
    }

    /// Adds the gradient of a layer's weights, from its input and the gradient at its output.
    pub fn add_gradient(&mut self, input: &Map, gradient: &Map) {
        let total = self.weights.as_slice_mut().unwrap_or_default().as_chunks_mut().0;
        match self.side {
            1 => dispatch!(Level::new(), simd => correlate::<_, 4>(simd, input, 1, gradient, total)),
            side => dispatch!(Level::new(), simd => correlate::<_, 6>(simd, input, side, gradient, total)),
        }
    }
}

/// One block of outputs at a time, so that its weights stay in the first cache.
fn convolve(input: &Map, side: usize, outputs: usize, floor: f32, weights: impl Fn(usize) -> Vec<Row>) -> Map {
    let mut output = Map::zeros(input.width(), input.height(), outputs);
    (0..outputs / LANES).for_each(|block| convolve_block(input, side, &weights(block), floor, block, &mut output));
    output.clear_gaps();
    output
}

fn convolve_block(input: &Map, side: usize, weights: &[Row], floor: f32, block: usize, output: &mut Map) {
    dispatch!(Level::new(), simd => convolve_with(simd, input, side, weights, floor, block, output));
}

#[inline(always)]
fn convolve_with<S: Simd>(
    simd: S,
    input: &Map,
    side: usize,
    weights: &[Row],
    floor: f32,
    block: usize,
    output: &mut Map,
) {
    let stride = input.stride();
    let inputs = input.channels();
    let outputs = output.channels();
    let first = input.index(0, 0);
    let span = side * inputs;
    let bias = f32x16::from_slice(simd, &weights[side * span]);
    let floor = f32x16::splat(simd, floor);
    for start in (first..first + input.height() * stride).step_by(TILE) {
        let corner = start - side / 2 * (stride + 1);
        let mut sums = [bias; TILE];
        for row in 0..side {
            let values = &input.values()[(corner + row * stride) * inputs..];
            let weights = &weights[row * span..][..span];
            // Slices of one length, so that the loop tests no bounds.
            let mut pixels = [&values[..span]; TILE];
            for pixel in 1..TILE {
                pixels[pixel] = &values[pixel * inputs..][..span];
            }
            for tap in 0..span {
                let weight = f32x16::from_slice(simd, &weights[tap]);
                for pixel in 0..TILE {
                    sums[pixel] = f32x16::splat(simd, pixels[pixel][tap]).mul_add(weight, sums[pixel]);
                }
            }
        }
        let tile = &mut output.values_mut()[start * outputs + block * LANES..];
        for pixel in 0..TILE {
            tile[pixel * outputs..][..LANES].copy_from_slice(sums[pixel].max(floor).as_slice());
        }
    }
}

/// Takes `TAPS` rows of the weights at a time, which must divide `side` × the inputs.
#[inline(always)]
fn correlate<S: Simd, const TAPS: usize>(simd: S, input: &Map, side: usize, gradient: &Map, total: &mut [Row]) {
    /// So many pixels and their neighbours stay in the first cache while every tap passes over them.
    const RUN: usize = 96;

    let stride = input.stride();
    let inputs = input.channels();
    let blocks = gradient.channels() / LANES;
    let span = side * inputs;
    let first = input.index(0, 0);
    let slopes: &[Row] = &gradient.values().as_chunks().0[first * blocks..][..input.height() * stride * blocks];
    for (index, run) in slopes.chunks(RUN * blocks).enumerate() {
        let corner = first + index * RUN - side / 2 * (stride + 1);
        let count = run.len() / blocks;
        for block in 0..blocks {
            let mut own = [[0.0; LANES]; RUN];
            let mut bias = f32x16::from_slice(simd, &total[side * span * blocks + block]);
            for pixel in 0..count {
                own[pixel] = run[pixel * blocks + block];
                bias += f32x16::from_slice(simd, &own[pixel]);
            }
            total[side * span * blocks + block].copy_from_slice(bias.as_slice());
            for tap in (0..side * span).step_by(TAPS) {
                let values = &input.values()[(corner + tap / span * stride) * inputs + tap % span..];
                let mut sums = [f32x16::splat(simd, 0.0); TAPS];
                for row in 0..TAPS {
                    sums[row] = f32x16::from_slice(simd, &total[(tap + row) * blocks + block]);
                }
                for (pixel, slope) in own[..count].iter().enumerate() {
                    let values = &values[pixel * inputs..pixel * inputs + TAPS];
                    let slope = f32x16::from_slice(simd, slope);
                    for row in 0..TAPS {
                        sums[row] = f32x16::splat(simd, values[row]).mul_add(slope, sums[row]);
                    }
                }
                for row in 0..TAPS {
                    total[(tap + row) * blocks + block].copy_from_slice(sums[row].as_slice());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise<const N: usize>(width: usize, random: &mut ChaCha8Rng) -> Map {
        Map::from_fn(width, 3, |_, _| [0; N].map(|_| random.random_range(-1.0..1.0)))
    }

    #[test]
    fn a_convolution_equals_the_plain_sum_at_every_width() {
        let random = &mut crate::generator(0, 0, 0);
        let mut layer = Convolution::zeros(3, 4, 32);
        layer.weights.mapv_inplace(|_| random.random_range(-1.0..1.0));
        for width in 1..9 {
            let input = noise::<4>(width, random);
            let wanted = Map::from_fn::<32>(width, 3, |x, y| {
                std::array::from_fn(|channel| {
                    let term = |tap: usize| {
                        let column = (x + tap / 4 % 3).checked_sub(1).filter(|&column| column < width)?;
                        let row = (y + tap / 12).checked_sub(1).filter(|&row| row < 3)?;
                        Some(input.at(column, row)[tap % 4] * layer.weights[[tap, channel]])
                    };
                    (layer.weights[[36, channel]] + (0..36).filter_map(term).sum::<f32>()).max(0.0)
                })
            });
            let got = layer.rectified(&input);
            assert!(got.values().iter().zip(wanted.values()).all(|(got, wanted)| (got - wanted).abs() < 1e-4));
        }
    }

    /// A layer without biases is linear in its input and in its weights, so each gradient gives the same product.
    #[test]
    fn both_gradients_are_adjoint_to_the_convolution() {
        let random = &mut crate::generator(0, 0, 1);
        let dot = |a: &Map, b: &Map| a.values().iter().zip(b.values()).map(|(a, b)| a * b).sum::<f32>();
        for side in [1, 3] {
            let mut layer = Convolution::zeros(side, 32, 48);
            let mut sums = layer.clone();
            layer.randomise(1.0, random);
            let input = noise::<32>(41, random);
            let slopes = noise::<48>(41, random);
            sums.add_gradient(&input, &slopes);
            let wanted = dot(&layer.linear(&input), &slopes);
            for got in [dot(&input, &layer.input_gradient(&slopes)), (&sums.weights * &layer.weights).sum()] {
                assert!(wanted.abs() > 1.0 && (got - wanted).abs() < 1e-2, "{got} against {wanted}");
            }
        }
    }
}
