//! k-means: Lloyd's algorithm from a k-means++ start (Arthur and Vassilvitskii).

use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const MAX_ROUNDS: usize = 20;

/// Groups the rows into at most `clusters` by k-means++, keeping the best of `starts` runs. Returns each row's
/// cluster; clusters are numbered from the largest down, and none is empty.
pub fn kmeans(rows: ArrayView2<f32>, clusters: usize, starts: usize, seed: u64) -> Vec<usize> {
    if rows.is_empty() {
        return vec![0; rows.nrows()];
    }
    let points = Points { rows, columns: rows.t().iter().copied().collect() };
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let runs = (0..starts.max(1)).map(|_| points.lloyd(points.spread_centres(clusters, &mut random)));
    let (labels, _) = runs.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let mut by_size: Vec<u32> = (0..=labels.iter().copied().max().unwrap_or(0)).collect();
    by_size.sort_by_cached_key(|&cluster| std::cmp::Reverse(labels.iter().filter(|&&label| label == cluster).count()));
    labels.iter().map(|label| by_size.iter().position(|cluster| cluster == label).unwrap_or(0)).collect()
}

/// The data twice: distances vectorise along the columns, however short the rows are.
struct Points<'a> {
    rows: ArrayView2<'a, f32>,
    columns: Vec<f32>,
}

impl Points<'_> {
    /// Gives the rows that are nearer to `centre` than their `least` distance so far to its `label`.
    fn claim(&self, centre: ArrayView1<f32>, label: u32, labels: &mut [u32], least: &mut [f32]) {
        let mut squares = vec![0.0; least.len()];
        dispatch!(Level::new(), _simd => {
            for (column, &middle) in self.columns.chunks_exact(least.len()).zip(centre) {
                for (square, value) in squares.iter_mut().zip(column) {
                    *square += (value - middle) * (value - middle);
                }
            }
            for ((least, owner), &square) in least.iter_mut().zip(labels.iter_mut()).zip(&squares) {
                let nearer = square < *least;
                let old_owner = *owner;
                let old_least = *least;
                *owner = if nearer { label } else { old_owner };
                *least = if nearer { square } else { old_least };
            }
        });
    }

    fn spread_centres(&self, clusters: usize, random: &mut ChaCha8Rng) -> Array2<f32> {
        let count = self.rows.nrows();
        let mut chosen = vec![random.random_range(0..count)];
        let mut labels = vec![0; count];
        let mut least = vec![f32::INFINITY; count];
        while chosen.len() < clusters.min(count) {
            self.claim(self.rows.row(chosen[chosen.len() - 1]), 0, &mut labels, &mut least);
            let mut left = random.random::<f32>() * ndarray::aview1(&least).sum();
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
        let mut labels = vec![0; count];
        let mut cost = f32::INFINITY;
        for _ in 0..MAX_ROUNDS {
            let mut least = vec![f32::INFINITY; count];
            for (label, centre) in (0..).zip(centres.outer_iter()) {
                self.claim(centre, label, &mut labels, &mut least);
            }
            let before = std::mem::replace(&mut cost, ndarray::aview1(&least).sum());
            if cost >= 0.99 * before {
                break;
            }
            let mut sizes = vec![0.0; centres.nrows()];
            labels.iter().for_each(|&label| sizes[label as usize] += 1.0);
            for (column, means) in self.columns.chunks_exact(count).zip(centres.columns_mut()) {
                let mut sums = vec![0.0; sizes.len()];
                labels.iter().zip(column).for_each(|(&label, value)| sums[label as usize] += value);
                for ((mean, sum), size) in means.into_iter().zip(sums).zip(&sizes).filter(|(_, size)| **size > 0.0) {
                    *mean = sum / size;
                }
            }
        }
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
