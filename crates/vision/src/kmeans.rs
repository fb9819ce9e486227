use ndarray::{Array2, ArrayView1, ArrayView2};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const RESTARTS: usize = 4;
const MAX_ROUNDS: usize = 30;

/// Groups the rows into at most `clusters` by k-means++, keeping the best of a few starts. Returns each row's
/// cluster; clusters are numbered from the largest down, and none is empty.
pub fn kmeans(rows: ArrayView2<f32>, clusters: usize, seed: u64) -> Vec<usize> {
    if rows.nrows() == 0 {
        return Vec::new();
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let runs = (0..RESTARTS).map(|_| lloyd(rows, spread_centres(rows, clusters, &mut random)));
    let (labels, _) = runs.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let mut by_size: Vec<usize> = (0..=labels.iter().copied().max().unwrap_or(0)).collect();
    by_size.sort_by_cached_key(|&cluster| std::cmp::Reverse(labels.iter().filter(|&&label| label == cluster).count()));
    labels.iter().map(|label| by_size.iter().position(|cluster| cluster == label).unwrap_or(0)).collect()
}

fn squared_distance(a: ArrayView1<f32>, b: ArrayView1<f32>) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

fn spread_centres(rows: ArrayView2<f32>, clusters: usize, random: &mut ChaCha8Rng) -> Array2<f32> {
    let mut chosen = vec![random.random_range(0..rows.nrows())];
    let mut distances = vec![f32::INFINITY; rows.nrows()];
    while chosen.len() < clusters.min(rows.nrows()) {
        for (distance, row) in distances.iter_mut().zip(rows.outer_iter()) {
            *distance = distance.min(squared_distance(row, rows.row(chosen[chosen.len() - 1])));
        }
        let mut left = random.random::<f32>() * distances.iter().sum::<f32>();
        let drawn = distances.iter().position(|distance| {
            left -= distance;
            left < 0.0
        });
        let Some(drawn) = drawn else { break };
        chosen.push(drawn);
    }
    rows.select(ndarray::Axis(0), &chosen)
}

fn lloyd(rows: ArrayView2<f32>, mut centres: Array2<f32>) -> (Vec<usize>, f32) {
    let (mut labels, mut cost) = (Vec::new(), 0.0);
    for _ in 0..MAX_ROUNDS {
        // The nearest centre is the one with the largest x·c − |c|²/2, which is one matrix product for all rows.
        let halves: Vec<f32> = centres.outer_iter().map(|centre| centre.dot(&centre) / 2.0).collect();
        let nearest = |products: ArrayView1<f32>| {
            (0..halves.len())
                .min_by(|&a, &b| (halves[a] - products[a]).total_cmp(&(halves[b] - products[b])))
                .unwrap_or(0)
        };
        let next: Vec<usize> = rows.dot(&centres.t()).outer_iter().map(nearest).collect();
        if next == labels {
            break;
        }
        labels = next;
        let mut counts = vec![0.0; centres.nrows()];
        for (row, &label) in rows.outer_iter().zip(&labels) {
            counts[label] += 1.0;
            let share = 1.0 / counts[label];
            centres.row_mut(label).zip_mut_with(&row, |mean, value| *mean += (value - *mean) * share);
        }
    }
    for (row, &label) in rows.outer_iter().zip(&labels) {
        cost += squared_distance(row, centres.row(label));
    }
    (labels, cost)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_planted_clusters_largest_first() {
        let truth = [2, 0, 0, 1, 0, 1, 0, 1, 2];
        let rows = Array2::from_shape_fn((9, 2), |(row, column)| (10 * truth[row] + (row + column) % 2) as f32);
        assert!((0..10).all(|seed| kmeans(rows.view(), 3, seed) == truth));
    }

    #[test]
    fn equal_rows_make_one_cluster() {
        assert_eq!(kmeans(Array2::ones((4, 3)).view(), 6, 0), [0; 4]);
    }
}
