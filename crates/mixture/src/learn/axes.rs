//! Principal components of rows of bits, from their Hamming distances (classical scaling).
//!
//! A Hamming distance is a squared Euclidean one, so the centred matrix of distances is −2 times the rows' Gram matrix.
//! That has a number for each pair of rows however wide they are, and comes at the speed of counting bits.

use aog_bits::BitRows;
use fearless_simd::{Level, dispatch};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::Error;

/// Steps of subspace iteration. An axis that they do not find hardly stands out of the noise.
const STEPS: usize = 25;
const LANES: usize = 32;

/// For each row, its coordinates along about the first `count` principal axes.
pub(super) fn coordinates(rows: BitRows, count: usize, random: &mut ChaCha8Rng) -> Result<Vec<Vec<f32>>, Error> {
    let gram = gram(rows)?;
    let mut axes: Vec<Vec<f32>> =
        (0..count).map(|_| (0..rows.rows()).map(|_| random.random_range(-1.0..1.0)).collect()).collect();
    let mut variances = vec![0.0; count];
    dispatch!(Level::new(), _simd => iterate(&gram, &mut axes, &mut variances));
    let of_row = |row: usize| axes.iter().zip(&variances).map(|(axis, variance)| axis[row] * variance.sqrt()).collect();
    Ok((0..rows.rows()).map(of_row).collect())
}

fn gram(rows: BitRows) -> Result<Vec<f32>, Error> {
    let count = rows.rows();
    let mut distances = vec![0; count * count];
    rows.hamming_into(rows, &mut distances)?;
    let mean = |line: &[u32]| line.iter().map(|&distance| u64::from(distance)).sum::<u64>() as f32 / line.len() as f32;
    let means = distances.chunks_exact(count).map(mean).collect::<Vec<_>>();
    let overall = mean(&distances);
    let mut gram = Vec::with_capacity(distances.len());
    for (line, own) in distances.chunks_exact(count).zip(&means) {
        gram.extend(line.iter().zip(&means).map(|(&distance, other)| 0.5 * (own + other - overall - distance as f32)));
    }
    Ok(gram)
}

#[inline(always)]
fn iterate(gram: &[f32], axes: &mut [Vec<f32>], variances: &mut [f32]) {
    let mut next = axes.to_vec();
    for _ in 0..STEPS {
        for (row, line) in gram.chunks_exact(axes[0].len()).enumerate() {
            for (next, axis) in next.iter_mut().zip(&*axes) {
                next[row] = dot(line, axis);
            }
        }
        axes.swap_with_slice(&mut next);
        for (index, variance) in variances.iter_mut().enumerate() {
            let (earlier, rest) = axes.split_at_mut(index);
            for other in earlier {
                let overlap = dot(&rest[0], other);
                rest[0].iter_mut().zip(other).for_each(|(value, other)| *value -= overlap * *other);
            }
            *variance = dot(&rest[0], &rest[0]).sqrt();
            rest[0].iter_mut().for_each(|value| *value /= variance.max(1e-6));
        }
    }
}

#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let (a_blocks, a_rest) = a.as_chunks::<LANES>();
    let (b_blocks, b_rest) = b.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

#[cfg(test)]
mod tests {
    use aog_bits::BitMatrix;
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn rows_in_a_plane_keep_their_distances() {
        let rows = BitMatrix::from_fn(40, 50, |row, bit| if bit < 36 { row % 2 == 0 } else { row % 4 < 2 });
        let points = coordinates(rows.view(), 2, &mut ChaCha8Rng::seed_from_u64(0)).unwrap();
        for (other, hamming) in [(1, 36.0), (2, 14.0), (3, 50.0), (4, 0.0)] {
            let square: f32 = points[0].iter().zip(&points[other]).map(|(a, b)| (a - b).powi(2)).sum();
            assert!((square - hamming).abs() < 1e-2, "{square} is not {hamming}");
        }
    }
}
