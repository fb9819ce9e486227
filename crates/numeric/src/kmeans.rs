//! k-means: Lloyd's algorithm from a k-means++ start (Arthur and Vassilvitskii).

use fearless_simd::{Level, Select, dispatch, f32x16, prelude::*, u32x16};
use ndarray::{Array2, ArrayView2, Axis, s};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const MAX_ROUNDS: usize = 20;
const LANES: usize = 16;

/// Groups the rows into at most `clusters` by k-means++, keeping the best of `starts` runs. Returns each row's
/// cluster; clusters are numbered from the largest down, and none is empty.
pub fn kmeans(rows: ArrayView2<f32>, clusters: usize, starts: usize, seed: u64) -> Vec<usize> {
    if rows.is_empty() {
        return vec![0; rows.nrows()];
    }
    let points = Points::new(rows);
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let runs = (0..starts.max(1)).map(|_| points.lloyd(points.spread_centres(clusters, &mut random)));
    let (labels, _) = runs.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let mut by_size: Vec<u32> = (0..=labels.iter().copied().max().unwrap_or(0)).collect();
    let mut sizes = vec![0; by_size.len()];
    labels.iter().for_each(|&label| sizes[label as usize] += 1);
    by_size.sort_by_key(|&cluster| std::cmp::Reverse(sizes[cluster as usize]));
    labels.iter().map(|label| by_size.iter().position(|cluster| cluster == label).unwrap_or(0)).collect()
}

/// The data twice: distances vectorise along the columns, however short the rows are.
struct Points<'a> {
    rows: ArrayView2<'a, f32>,
    /// For each block of rows, their columns.
    blocks: Vec<[f32; LANES]>,
}

impl<'a> Points<'a> {
    fn new(rows: ArrayView2<'a, f32>) -> Self {
        let mut blocks = vec![[0.0; LANES]; rows.nrows().div_ceil(LANES) * rows.ncols()];
        for ((row, column), &value) in rows.indexed_iter() {
            blocks[row / LANES * rows.ncols() + column][row % LANES] = value;
        }
        Self { rows, blocks }
    }

    /// Room for a label and a distance of each row, in whole blocks.
    fn unclaimed(&self) -> (Vec<u32>, Vec<f32>) {
        let count = self.rows.nrows().next_multiple_of(LANES);
        (vec![0; count], vec![f32::INFINITY; count])
    }

    /// Gives each row to the nearest of the centres, if that is nearer than its `least` distance so far.
    fn claim(&self, centres: ArrayView2<f32>, labels: &mut [u32], least: &mut [f32]) {
        let (width, centres) = (self.rows.ncols(), centres.as_standard_layout());
        let centres = centres.as_slice().unwrap_or_default();
        let outs = labels.chunks_exact_mut(LANES).zip(least.chunks_exact_mut(LANES));
        dispatch!(Level::new(), simd => for (columns, (labels, least)) in self.blocks.chunks_exact(width).zip(outs) {
            let (mut owners, mut nearest) = (u32x16::from_slice(simd, labels), f32x16::from_slice(simd, least));
            for (label, centre) in (0..).zip(centres.chunks_exact(width)) {
                let mut squares = f32x16::splat(simd, 0.0);
                for (column, &middle) in columns.iter().zip(centre) {
                    let gaps = f32x16::from_slice(simd, column) - middle;
                    squares += gaps * gaps;
                }
                let is_nearer = squares.simd_lt(nearest);
                (owners, nearest) = (is_nearer.select(u32x16::splat(simd, label), owners), is_nearer.select(squares, nearest));
            }
            owners.store_slice(labels);
            nearest.store_slice(least);
        });
    }

    fn spread_centres(&self, clusters: usize, random: &mut ChaCha8Rng) -> Array2<f32> {
        let count = self.rows.nrows();
        let mut chosen = vec![random.random_range(0..count)];
        let (mut labels, mut least) = self.unclaimed();
        while chosen.len() < clusters.min(count) {
            self.claim(
                self.rows.slice(s![chosen[chosen.len() - 1].., ..]).split_at(Axis(0), 1).0,
                &mut labels,
                &mut least,
            );
            let least = &least[..count];
            let mut left = random.random::<f32>() * ndarray::aview1(least).sum();
            let drawn = least.iter().position(|square| {
                left -= square;
                left < 0.0
            });
            let Some(drawn) = drawn else { break };
            chosen.push(drawn);
        }
        self.rows.select(Axis(0), &chosen)
    }

    /// The labels, and the sum of squared distances. It stops when that falls by less than a hundredth.
    fn lloyd(&self, mut centres: Array2<f32>) -> (Vec<u32>, f32) {
        let count = self.rows.nrows();
        let (mut labels, mut least) = self.unclaimed();
        let mut cost = f32::INFINITY;
        for _ in 0..MAX_ROUNDS {
            least.fill(f32::INFINITY);
            self.claim(centres.view(), &mut labels, &mut least);
            let before = std::mem::replace(&mut cost, ndarray::aview1(&least[..count]).sum());
            if cost >= 0.99 * before {
                break;
            }
            let width = centres.ncols();
            let (mut sizes, mut sums) = (vec![0.0; centres.nrows()], vec![0.0; centres.len()]);
            for (row, label) in labels[..count].iter().map(|&label| label as usize).enumerate() {
                sizes[label] += 1.0;
                let columns = &self.blocks[row / LANES * width..][..width];
                sums[label * width..].iter_mut().zip(columns).for_each(|(sum, column)| *sum += column[row % LANES]);
            }
            for ((label, column), mean) in centres.indexed_iter_mut().filter(|((label, _), _)| sizes[*label] > 0.0) {
                *mean = sums[label * width + column] / sizes[label];
            }
        }
        labels.truncate(count);
        (labels, cost)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_planted_clusters_largest_first() {
        let truth = [2, 0, 0, 1, 0, 1, 0, 1, 2];
        let rows = Array2::from_shape_fn((9, 2), |(row, column)| (10 * truth[row] + (row + column) % 2) as f32);
        assert!((0..10).all(|seed| kmeans(rows.view(), 3, 4, seed) == truth));
    }

    #[test]
    fn equal_rows_make_one_cluster() {
        assert_eq!(kmeans(Array2::ones((4, 3)).view(), 6, 1, 0), [0; 4]);
    }
}
