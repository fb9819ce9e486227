//! A start for EM: k-means along the first principal axes, where noise in the other directions cannot mislead it.

use aog_bits::BitRows;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::axes::coordinates;
use crate::scorer::greatest;
use crate::{Error, Mixture, Noise, Statistics};

const RESTARTS: usize = 8;
const MOST_STEPS: usize = 20;

/// A mixture of at least two components, from a sample small enough to compare all its pairs.
pub(super) fn spectral_start(
    sample: BitRows,
    components: usize,
    noise: Noise,
    random: &mut ChaCha8Rng,
) -> Result<Mixture, Error> {
    let points = coordinates(sample, components - 1, random)?;
    let mut tries: Vec<_> = (0..RESTARTS).map(|_| k_means(&points, components, random)).collect();
    let (members, _) = tries.swap_remove(greatest(tries.iter().map(|(_, scatter)| -scatter)).0);
    Statistics::of_members(sample, &members)?.estimate(noise)
}

fn square_distance(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().into()
}

/// The members of each cluster, and the sum of their squared distances from its centre.
fn k_means(points: &[Vec<f32>], clusters: usize, random: &mut ChaCha8Rng) -> (Vec<Vec<usize>>, f64) {
    let mut centres = spread_centres(points, clusters, random);
    let mut best = (Vec::new(), f64::INFINITY);
    for _ in 0..MOST_STEPS {
        let mut members = vec![Vec::new(); clusters];
        let mut scatter = 0.0;
        for (index, point) in points.iter().enumerate() {
            let (nearest, closeness) = greatest(centres.iter().map(|centre| -square_distance(point, centre)));
            members[nearest].push(index);
            scatter -= closeness;
        }
        if members == best.0 {
            break;
        }
        for (centre, members) in centres.iter_mut().zip(&members).filter(|(_, members)| !members.is_empty()) {
            for (axis, mean) in centre.iter_mut().enumerate() {
                *mean = members.iter().map(|&member| points[member][axis]).sum::<f32>() / members.len() as f32;
            }
        }
        best = (members, scatter);
    }
    best
}

/// k-means++: each centre is drawn in proportion to the squared distance from the nearest one before it.
fn spread_centres(points: &[Vec<f32>], clusters: usize, random: &mut ChaCha8Rng) -> Vec<Vec<f32>> {
    let mut centres = vec![points[random.random_range(0..points.len())].clone()];
    let mut squares = vec![f64::INFINITY; points.len()];
    for last in 0..clusters - 1 {
        for (square, point) in squares.iter_mut().zip(points) {
            *square = square.min(square_distance(point, &centres[last]));
        }
        let mut left = random.random::<f64>() * squares.iter().sum::<f64>();
        let drawn = squares.iter().position(|square| {
            left -= square;
            left < 0.0
        });
        centres.push(points[drawn.unwrap_or(0)].clone());
    }
    centres
}
