//! Colour models of this one object and its surroundings, learned from a soft guess at its mask.

use aog_numeric::kmeans;
use ndarray::{Array2, Array3};

use super::maths::ln;
use crate::simd::vectorised;

/// Bins of the Lab histogram, and the Lab range that they span.
const BINS: [usize; 3] = [16, 24, 24];
const RANGES: [(f32, f32); 3] = [(0.0, 100.0), (-60.0, 60.0), (-60.0, 60.0)];
/// Colours in the palette that the local models count. It adapts to the crop, so it tells grey hide from grey dust.
const PALETTE: usize = 32;
const PALETTE_SAMPLES: usize = 600;
/// The side, in pixels, of the squares in which palette colours are counted.
const SQUARE: usize = 12;

/// Each pixel's colour, quantised in two ways: by fixed bins, and together with its roughness by a palette.
///
/// A `guess` is the probability of the object at each pixel of the [`Crop`](super::Crop), and has its size.
#[derive(Debug, Clone)]
pub struct Colours {
    size: (usize, usize),
    bins: Vec<u16>,
    palette: Vec<u8>,
}

impl Colours {
    pub(super) fn new(lab: &Array3<f32>, roughness: Array2<f32>) -> Self {
        /// In the palette, e times the contrast counts as much as this Lab distance.
        const ROUGHNESS_UNIT: f32 = 30.0;

        let (_, rows, columns) = lab.dim();
        let planes: Vec<&[f32]> = lab.as_slice().unwrap_or_default().chunks_exact(rows * columns).collect();
        let mut bins = vec![0u16; rows * columns];
        for ((plane, count), (low, high)) in planes.iter().zip(BINS).zip(RANGES) {
            for (bin, value) in bins.iter_mut().zip(*plane) {
                *bin = *bin * count as u16
                    + (((value - low) * (count as f32 / (high - low))) as u16).min(count as u16 - 1);
            }
        }
        let roughness = roughness * ROUGHNESS_UNIT;
        let palette = quantise(&[planes[0], planes[1], planes[2], roughness.as_slice().unwrap_or_default()]);
        Self { size: (rows, columns), bins, palette }
    }

    /// log P(colour | object) − log P(colour | ground) at each pixel. Doubtful pixels count little for either.
    pub fn global_ratio(&self, guess: &Array2<f32>) -> Array2<f32> {
        /// No colour alone is trusted beyond these log odds.
        const GREATEST_RATIO: f32 = 4.0;

        let mut counts = vec![[0.0; 2]; BINS.iter().product()];
        for (&bin, share) in self.bins.iter().zip(guess) {
            add(&mut counts[usize::from(bin)], *share);
        }
        for (stride, count) in [(1, BINS[2]), (BINS[2], BINS[1]), (BINS[2] * BINS[1], BINS[0])] {
            counts = spread(&counts, stride, count, 0.21);
        }
        let totals = [0, 1].map(|side| counts.iter().map(|count| count[side]).sum::<f32>().max(1e-3));
        let ratio = |[object, ground]: [f32; 2]| ln((object / totals[0] + 1e-5) / (ground / totals[1] + 1e-5));
        let ratios: Vec<f32> =
            counts.into_iter().map(|count| ratio(count).clamp(-GREATEST_RATIO, GREATEST_RATIO)).collect();
        self.map(self.bins.iter().map(|&bin| ratios[usize::from(bin)]).collect())
    }

    /// The log odds of the object among the pixels of like colour: those nearby, those in a wider circle, and all.
    pub fn local_ratios(&self, guess: &Array2<f32>) -> [Array2<f32>; 3] {
        let (rows, columns) = (self.size.0.div_ceil(SQUARE) + 1, self.size.1.div_ceil(SQUARE) + 1);
        let mut counts = vec![[0.0; 2]; rows * columns * PALETTE];
        let mut overall = [[0.0; 2]; PALETTE];
        for (y, (colours, shares)) in self.palette.chunks_exact(self.size.1).zip(guess.outer_iter()).enumerate() {
            let line = &mut counts[(y + SQUARE / 2) / SQUARE * columns * PALETTE..];
            for (x, (&colour, share)) in colours.iter().zip(shares).enumerate() {
                add(&mut line[(x + SQUARE / 2) / SQUARE * PALETTE + usize::from(colour)], *share);
            }
        }
        for (sum, count) in (0..PALETTE).cycle().zip(&counts) {
            overall[sum] = [overall[sum][0] + count[0], overall[sum][1] + count[1]];
        }
        let widen = |counts: &[[f32; 2]]| spread(&spread(counts, PALETTE, columns, 0.3), PALETTE * columns, rows, 0.3);
        let near = widen(&counts);
        let wide = (0..6).fold(near.clone(), |counts, _| widen(&counts));
        let odds = |[object, ground]: [f32; 2]| ln((object + 0.3) / (ground + 0.3));
        let overall = overall.map(odds);
        let [near, wide] =
            [near, wide].map(|counts| self.interpolate(&counts.into_iter().map(odds).collect::<Vec<_>>(), columns));
        [near, wide, self.map(self.palette.iter().map(|&colour| overall[usize::from(colour)]).collect())]
    }

    /// The probability of the object at each pixel, from its palette colour alone.
    pub fn palette_shares(&self, guess: &Array2<f32>) -> Array2<f32> {
        let mut counts = [[0.3; 2]; PALETTE];
        self.palette.iter().zip(guess).for_each(|(&colour, &share)| add(&mut counts[usize::from(colour)], share));
        let shares = counts.map(|[object, ground]| object / (object + ground));
        self.map(self.palette.iter().map(|&colour| shares[usize::from(colour)]).collect())
    }

    /// Reads a (square row, square column, colour) table at each pixel, bilinearly in space.
    fn interpolate(&self, table: &[f32], columns: usize) -> Array2<f32> {
        let mut values = Vec::with_capacity(self.palette.len());
        let mut line = vec![0.0; columns * PALETTE];
        let share = |at: usize| ((at % SQUARE) as f32 + 0.5) / SQUARE as f32;
        for (y, colours) in self.palette.chunks_exact(self.size.1).enumerate() {
            let (upper, lower) = table[y / SQUARE * line.len()..].split_at(line.len());
            line.iter_mut().zip(upper.iter().zip(lower)).for_each(|(value, (a, b))| *value = a + (b - a) * share(y));
            for (colours, pair) in colours.chunks(SQUARE).zip(line.windows(2 * PALETTE).step_by(PALETTE)) {
                values.extend(colours.iter().enumerate().map(|(x, &colour)| {
                    let (left, right) = (pair[usize::from(colour)], pair[PALETTE + usize::from(colour)]);
                    left + (right - left) * share(x)
                }));
            }
        }
        self.map(values)
    }

    fn map(&self, values: Vec<f32>) -> Array2<f32> {
        Array2::from_shape_vec(self.size, values).unwrap_or_else(|_| Array2::zeros(self.size))
    }
}

fn add(count: &mut [f32; 2], share: f32) {
    *count = [count[0] + share * share, count[1] + (1.0 - share) * (1.0 - share)];
}

/// Gives each of an entry's two neighbours along one axis a `share` of it.
fn spread(counts: &[[f32; 2]], stride: usize, length: usize, share: f32) -> Vec<[f32; 2]> {
    let source = counts.as_flattened();
    let step = 2 * stride;
    let mut result: Vec<[f32; 2]> = counts.iter().map(|count| count.map(|count| count * (1.0 - 2.0 * share))).collect();
    for (out, source) in
        result.as_flattened_mut().chunks_exact_mut(step * length).zip(source.chunks_exact(step * length))
    {
        out[step..].iter_mut().zip(source).for_each(|(sum, count)| *sum += share * count);
        out.iter_mut().zip(&source[step..]).for_each(|(sum, count)| *sum += share * count);
    }
    result
}

/// The nearest colour, for each pixel, of a palette fitted to a spread of them.
fn quantise(planes: &[&[f32]; 4]) -> Vec<u8> {
    let pixels = planes[0].len();
    let samples = Array2::from_shape_fn((PALETTE_SAMPLES, 4), |(sample, channel)| {
        // The golden ratio spreads the samples without falling into step with the rows.
        planes[channel][((sample as f64 * 0.618_033_988_75).fract() * pixels as f64) as usize]
    });
    let mut sums = [([0.0; 4], 0.0); PALETTE];
    for (sample, colour) in samples.outer_iter().zip(kmeans(samples.view(), PALETTE, 1, 0)) {
        sums[colour] = ([0, 1, 2, 3].map(|channel| sums[colour].0[channel] + sample[channel]), sums[colour].1 + 1.0);
    }
    let centres: Vec<[f32; 4]> =
        sums.iter().filter(|sum| sum.1 > 0.0).map(|(sum, count)| sum.map(|sum| sum / count)).collect();
    let mut nearest = vec![u32::MAX; pixels];
    vectorised!({
        for (block, nearest) in nearest.chunks_mut(1024).enumerate() {
            let [light, red, yellow, rough] =
                [0, 1, 2, 3].map(|channel| &planes[channel][block * 1024..][..nearest.len()]);
            for (colour, centre) in centres.iter().enumerate() {
                for at in 0..nearest.len() {
                    let square = (light[at] - centre[0]).powi(2)
                        + (red[at] - centre[1]).powi(2)
                        + (yellow[at] - centre[2]).powi(2)
                        + (rough[at] - centre[3]).powi(2);
                    // Positive floats order like their bits, so the colour's number can ride in the last byte.
                    nearest[at] = nearest[at].min(square.to_bits() & !0xff | colour as u32);
                }
            }
        }
    });
    nearest.into_iter().map(|packed| packed as u8).collect()
}
