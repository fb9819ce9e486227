//! Direct convolution with zero padding, and its two gradients.
//!
//! Weights have a row for each tap, by (row, column, input channel), and a last row of biases.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};

use super::map::{Map, TILE, WIDTH};

pub(crate) type Row = [f32; WIDTH];

/// The rows of the weights of a `side` × `side` convolution.
pub(crate) const fn rows(side: usize, inputs: usize) -> usize {
    side * side * inputs + 1
}

/// The convolution of `SIDE` × `SIDE` pixels, raised to `floor`: zero makes that a rectified linear unit.
pub(crate) fn convolve<const N: usize, const SIDE: usize>(input: &Map<N>, weights: &[Row], floor: f32) -> Map {
    let mut output = Map::zeros(input.width, input.height);
    dispatch!(Level::new(), simd => convolve_into::<_, N, SIDE>(simd, input, weights, floor, &mut output));
    output.clear_gaps();
    output
}

#[inline(always)]
fn convolve_into<S: Simd, const N: usize, const SIDE: usize>(
    simd: S,
    input: &Map<N>,
    weights: &[Row],
    floor: f32,
    output: &mut Map,
) {
    let stride = input.stride();
    let first = input.index(0, 0);
    let count = (input.height * stride).next_multiple_of(TILE);
    let bias = f32x16::from_slice(simd, &weights[SIDE * SIDE * N]);
    let floor = f32x16::splat(simd, floor);
    for (index, tile) in output.pixels[first..first + count].as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
        let corner = first + index * TILE - SIDE / 2 * (stride + 1);
        let mut sums = [bias; TILE];
        for row in 0..SIDE {
            let values = input.pixels[corner + row * stride..][..TILE + SIDE - 1].as_flattened();
            let weights = &weights[row * SIDE * N..][..SIDE * N];
            for tap in 0..SIDE * N {
                let weight = f32x16::from_slice(simd, &weights[tap]);
                for pixel in 0..TILE {
                    sums[pixel] = f32x16::splat(simd, values[pixel * N + tap]).mul_add(weight, sums[pixel]);
                }
            }
        }
        for pixel in 0..TILE {
            tile[pixel].copy_from_slice(sums[pixel].max(floor).as_slice());
        }
    }
}

/// The gradient at a convolution's input, from that at its output: a convolution with the transposed weights.
pub(crate) fn input_gradient<const SIDE: usize>(gradient: &Map, weights: &[Row]) -> Map {
    let taps = SIDE * SIDE;
    let mut transposed = vec![[0.0; WIDTH]; rows(SIDE, WIDTH)];
    for (index, row) in transposed[..taps * WIDTH].iter_mut().enumerate() {
        let opposite = &weights[(taps - 1 - index / WIDTH) * WIDTH..][..WIDTH];
        *row = std::array::from_fn(|input| opposite[input][index % WIDTH]);
    }
    convolve::<WIDTH, SIDE>(gradient, &transposed, f32::NEG_INFINITY)
}

/// Adds the gradient of the weights to `sums`, `BLOCK` rows at a time. That must divide `SIDE` × `N`.
pub(crate) fn add_weight_gradient<const N: usize, const SIDE: usize, const BLOCK: usize>(
    input: &Map<N>,
    gradient: &Map,
    sums: &mut [Row],
) {
    dispatch!(Level::new(), simd => correlate::<_, N, SIDE, BLOCK>(simd, input, gradient, sums));
}

#[inline(always)]
fn correlate<S: Simd, const N: usize, const SIDE: usize, const BLOCK: usize>(
    simd: S,
    input: &Map<N>,
    gradient: &Map,
    total: &mut [Row],
) {
    /// So many pixels and their neighbours stay in the first cache while every block passes over them.
    const RUN: usize = 96;

    let stride = input.stride();
    let first = input.index(0, 0);
    let (taps, bias) = total.split_at_mut(SIDE * SIDE * N);
    for (index, run) in gradient.pixels[first..][..input.height * stride].chunks(RUN).enumerate() {
        let corner = first + index * RUN - SIDE / 2 * (stride + 1);
        for (block, rows) in taps.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let tap = block * BLOCK;
            let values = &input.values()[(corner + tap / (SIDE * N) * stride) * N + tap % (SIDE * N)..];
            let mut sums = [f32x16::splat(simd, 0.0); BLOCK];
            for row in 0..BLOCK {
                sums[row] = f32x16::from_slice(simd, &rows[row]);
            }
            for (pixel, gradient) in run.iter().enumerate() {
                let values = &values[pixel * N..pixel * N + BLOCK];
                let gradient = f32x16::from_slice(simd, gradient);
                for row in 0..BLOCK {
                    sums[row] = f32x16::splat(simd, values[row]).mul_add(gradient, sums[row]);
                }
            }
            for row in 0..BLOCK {
                rows[row].copy_from_slice(sums[row].as_slice());
            }
        }
        let mut sum = f32x16::from_slice(simd, &bias[0]);
        for gradient in run {
            sum += f32x16::from_slice(simd, gradient);
        }
        bias[0].copy_from_slice(sum.as_slice());
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_convolution_equals_the_plain_sum_at_every_width() {
        let mut random = aog_numeric::generator(0, 0, 0);
        let mut number = || random.random_range(-1.0..1.0f32);
        let weights: Vec<Row> = (0..rows(3, 4)).map(|_| std::array::from_fn(|_| number())).collect();
        for width in 1..9 {
            let input = Map::<4>::from_fn(width, 3, |_, _| std::array::from_fn(|_| number()));
            let wanted = Map::<WIDTH>::from_fn(width, 3, |x, y| {
                std::array::from_fn(|channel| {
                    let term = |tap: usize| {
                        let column = (x + tap / 4 % 3).checked_sub(1).filter(|&column| column < width)?;
                        let row = (y + tap / 12).checked_sub(1).filter(|&row| row < 3)?;
                        Some(input.at(column, row)[tap % 4] * weights[tap][channel])
                    };
                    (weights[36][channel] + (0..36).filter_map(term).sum::<f32>()).max(0.0)
                })
            });
            let got = convolve::<4, 3>(&input, &weights, 0.0);
            assert!(got.values().iter().zip(wanted.values()).all(|(got, wanted)| (got - wanted).abs() < 1e-4));
        }
    }
}
