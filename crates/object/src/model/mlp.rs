//! A multilayer perceptron (MLP) with two hidden layers of rectified units, applied to each pixel on its own.

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use ndarray::Array2;

/// The most inputs or outputs of a layer.
const WIDEST: usize = 64;
/// Pixels in flight: with four outputs at a time, eight sums in registers. Twelve would spill on AVX2.
const VECTORS: usize = 2;
const BLOCK: usize = 8 * VECTORS;
/// Pixels that are gathered from one plane at a time. Reading fifty planes side by side would defeat the prefetcher.
const TILE: usize = 32 * BLOCK;

#[derive(Debug, Clone)]
pub(crate) struct Network {
    /// For each layer an (input, output) matrix, with one more row for the biases.
    pub(crate) layers: [Array2<f32>; 3],
}

impl Network {
    /// Whether it needs no more than so many cues, and has a shape that the kernel takes.
    pub(crate) fn can_run_on(&self, cues: usize) -> bool {
        let [first, second, _] = &self.layers;
        let fits = |width: usize| (1..=WIDEST).contains(&width) && width.is_multiple_of(4);
        (1..=cues.min(WIDEST) + 1).contains(&first.nrows()) && fits(first.ncols()) && fits(second.ncols())
    }

    /// Adds the network's output to `odds`. `planes` holds one plane, as long as `odds`, for each cue. It reads as
    /// many as it has inputs.
    pub(crate) fn add_to(&self, planes: &[&[f32]], odds: &mut [f32]) {
        dispatch!(Level::new(), simd => self.run(simd, planes, odds));
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, planes: &[&[f32]], odds: &mut [f32]) {
        let [first, second, last] = self.layers.each_ref().map(|layer| layer.as_slice().unwrap_or_default());
        let [cues, wide, narrow] = self.layers.each_ref().map(|layer| layer.nrows() - 1);
        let mut tile = vec![[[0.0; BLOCK]; WIDEST]; TILE / BLOCK];
        let mut hidden = [[0.0; BLOCK]; WIDEST];
        for (start, odds) in (0..).step_by(TILE).zip(odds.chunks_mut(TILE)) {
            for (cue, plane) in planes.iter().enumerate().take(cues) {
                let (blocks, rest) = plane[start..][..odds.len()].as_chunks();
                tile.iter_mut().zip(blocks).for_each(|(inputs, block)| inputs[cue] = *block);
                if !rest.is_empty() {
                    tile[blocks.len()][cue][..rest.len()].copy_from_slice(rest);
                }
            }
            for (inputs, odds) in tile.iter_mut().zip(odds.chunks_mut(BLOCK)) {
                layer::<S, 4>(simd, first, &inputs[..cues], &mut hidden[..wide], 0.0);
                layer::<S, 4>(simd, second, &hidden[..wide], &mut inputs[..narrow], 0.0);
                layer::<S, 1>(simd, last, &inputs[..narrow], &mut hidden[..1], f32::NEG_INFINITY);
                odds.iter_mut().zip(hidden[0]).for_each(|(odds, output)| *odds += output);
            }
        }
    }
}

#[inline(always)]
fn layer<S: Simd, const AT_ONCE: usize>(
    simd: S,
    weights: &[f32],
    inputs: &[[f32; BLOCK]],
    outputs: &mut [[f32; BLOCK]],
    floor: f32,
) {
    let width = outputs.len();
    for (group, outputs) in outputs.chunks_exact_mut(AT_ONCE).enumerate() {
        let biases = &weights[inputs.len() * width + group * AT_ONCE..][..AT_ONCE];
        let mut sums = [[f32x8::splat(simd, 0.0); VECTORS]; AT_ONCE];
        for (sums, &bias) in sums.iter_mut().zip(biases) {
            *sums = [f32x8::splat(simd, bias); VECTORS];
        }
        for (values, weights) in inputs.iter().zip(weights.chunks_exact(width)) {
            let weights = &weights[group * AT_ONCE..][..AT_ONCE];
            for output in 0..AT_ONCE {
                for vector in 0..VECTORS {
                    let values = f32x8::from_slice(simd, &values[8 * vector..][..8]);
                    sums[output][vector] = values.mul_add(weights[output], sums[output][vector]);
                }
            }
        }
        for (output, sums) in outputs.iter_mut().zip(sums) {
            for (output, sum) in output.chunks_exact_mut(8).zip(sums) {
                sum.max(floor).store_slice(output);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;

    const CUES: usize = 35;

    #[test]
    fn equals_plain_matrix_products_at_every_length() {
        let wave = |(row, column): (usize, usize)| ((row * 7 + column * column * 3) as f32).sin() * 0.3;
        let network = Network {
            layers: [(CUES, 32), (32, 16), (16, 1)]
                .map(|(inputs, outputs)| Array2::from_shape_fn((inputs + 1, outputs), wave)),
        };
        for pixels in (0..3 * BLOCK).chain([TILE, 2 * TILE + 3]) {
            let cues = Array2::from_shape_fn((CUES, pixels), wave);
            let mut wanted = cues.t().to_owned();
            for (depth, layer) in network.layers.iter().enumerate() {
                wanted = wanted.dot(&layer.slice(s![..-1, ..])) + layer.slice(s![-1, ..]);
                wanted.mapv_inplace(|value| if depth < 2 { value.max(0.0) } else { value + 1.0 });
            }
            let mut got = vec![1.0; pixels];
            network.add_to(&cues.outer_iter().map(|plane| plane.to_slice().unwrap()).collect::<Vec<_>>(), &mut got);
            assert!(got.iter().zip(&wanted).all(|(got, wanted)| (got - wanted).abs() < 1e-4), "{pixels} pixels");
        }
    }
}
