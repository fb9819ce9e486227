//! Algorithm 1, in the paper's steps. Its last step, the rounding, is the M-step of any mixture.
//!
//! # Where it departs from the paper
//!
//! | Step | Departure | Why |
//! |---|---|---|
//! | 1. Starts | No row is drawn twice. l is capped at the rows, and by default at max(1,000, 4k) | Theorem 2's l often exceeds m |
//! | 2. q₀ | The minimum is over i ≠ j, and q₀ stays within [1/2d, 0.49] | With i = j it is always 0. Two starts may also be equal, or too far apart for a real root |
//! | 3, 4. First round | Logarithms replace products | With thousands of bits the products underflow |
//! | 5. Pruning by weight | If fewer than k remain, the heaviest k stay | Step 6 needs k |
//! | 6. Pruning by distance | L1 between templates that are not yet rounded | The text defines D for bits, and these are means |
//! | 7 to 9. Second round | L1 and logarithms again | |
//! | 10. Rounding | A tie becomes OFF | The text leaves ties open |
//! | q̂ | The share of bits that differ from their template at the end | Detection needs q̂, but no step yields it, and q₀ is too low |

use aog_bits::{BitMatrix, BitRows};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::subsample::draw;
use crate::scorer::{Scorer, greatest};
use crate::{Error, Statistics};

/// δ of Theorem 2: the chance of failure that the number of starts allows for.
const FAILURE: f64 = 0.1;
/// The theorem's number grows as k ln k, and the first round's time and memory with it. These cap it.
const MOST_STARTS: usize = 1000;
const STARTS_A_COMPONENT: usize = 4;
/// At ½ no row would prefer any template.
pub(super) const GREATEST_NOISE: f64 = 0.49;

/// l = (12 / w) ln(2 / δw), for equal weights w.
pub(super) fn theorem_starts(components: usize) -> usize {
    let starts = 12.0 * components as f64 * (2.0 * components as f64 / FAILURE).ln();
    (starts.ceil() as usize).min(MOST_STARTS.max(STARTS_A_COMPONENT * components))
}

/// The statistics of the second round. There must be a row for each component.
pub(super) fn learn(
    rows: BitRows,
    components: usize,
    starts: usize,
    random: &mut ChaCha8Rng,
) -> Result<Statistics, Error> {
    if components == 1 {
        return Statistics::of_members(rows, &[(0..rows.rows()).collect()]);
    }
    let starts = rows.select(&draw(rows.rows(), starts.max(components), random))?;
    let noise_level = first_noise_level(&starts)?;
    let first = first_round(rows, &starts, noise_level)?;
    let survivors = heavy(&first.masses, components);
    let templates = far_apart(soft_templates(&first, &survivors), random.random_range(0..survivors.len()), components);
    second_round(rows, &templates, noise_level)
}

/// Step 2: the q₀ for which two noisy copies of a template are as far apart as the closest two starts.
fn first_noise_level(starts: &BitMatrix) -> Result<f64, Error> {
    let mut least = u32::MAX;
    let mut distances = vec![0; starts.rows()];
    let starts = starts.view();
    for later in 1..starts.rows() {
        starts.slice(later..later + 1).hamming_into(starts.slice(0..later), &mut distances[..later])?;
        least = distances[..later].iter().copied().fold(least, u32::min);
    }
    let columns = starts.columns() as f64;
    let root = 0.5 - (0.25 - f64::from(least) / (2.0 * columns)).max(0.0).sqrt();
    Ok(root.max(0.5 / columns).min(GREATEST_NOISE))
}

/// Steps 3 and 4.
fn first_round(rows: BitRows, starts: &BitMatrix, noise_level: f64) -> Result<Statistics, Error> {
    let weights = vec![1.0 / starts.rows() as f64; starts.rows()];
    Statistics::gather(&Scorer::binary(&weights, starts, noise_level), rows)
}

/// Step 5: those with at least a quarter of the mean weight or, if they are too few, the heaviest.
fn heavy(masses: &[f64], components: usize) -> Vec<usize> {
    let mut sorted = masses.to_vec();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let least = (masses.iter().sum::<f64>() / (4 * masses.len()) as f64).min(sorted[components - 1]);
    (0..masses.len()).filter(|&start| masses[start] >= least).collect()
}

fn soft_templates(statistics: &Statistics, chosen: &[usize]) -> Vec<Vec<f64>> {
    let components: Vec<_> = statistics.by_component().collect();
    // No mass is zero: a start has its share of the row that it is a copy of.
    chosen
        .iter()
        .map(|&start| components[start])
        .map(|(mass, ones)| ones.iter().map(|on| on / mass).collect())
        .collect()
}

/// Step 6: from `first` on, always the template that is farthest from all that are kept.
fn far_apart(mut templates: Vec<Vec<f64>>, first: usize, components: usize) -> Vec<Vec<f64>> {
    let mut nearest = vec![f64::INFINITY; templates.len()];
    let mut next = first;
    let mut kept = Vec::new();
    while kept.len() < components {
        let template = templates.remove(next);
        nearest.remove(next);
        for (nearest, other) in nearest.iter_mut().zip(&templates) {
            *nearest = nearest.min(l1_distance(&template, other));
        }
        next = greatest(nearest.iter().copied()).0;
        kept.push(template);
    }
    kept
}

fn l1_distance(a: &[f64], b: &[f64]) -> f64 {
    // Several sums at once, so that the additions need not wait for each other.
    let (a_blocks, a_rest) = a.as_chunks::<8>();
    let (b_blocks, b_rest) = b.as_chunks::<8>();
    let add =
        |sums: [f64; 8], (a, b): (&[f64; 8], &[f64; 8])| std::array::from_fn(|at| sums[at] + (a[at] - b[at]).abs());
    let sums = a_blocks.iter().zip(b_blocks).fold([0.0; 8], add);
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| (a - b).abs())).sum()
}

/// Steps 7 to 9. A bit's L1 distance to a soft template is `mean` if it is OFF, and `1 − mean` if it is ON.
fn second_round(rows: BitRows, templates: &[Vec<f64>], noise_level: f64) -> Result<Statistics, Error> {
    let weights = vec![1.0 / templates.len() as f64; templates.len()];
    let wrong = noise_level.ln();
    let right = (-noise_level).ln_1p();
    let logs = |mean: f64| [mean, 1.0 - mean].map(|distance| right + distance * (wrong - right));
    Statistics::gather(&Scorer::per_bit(&weights, &templates.concat(), logs), rows)
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;
    use crate::Noise;

    fn bits(text: &[&str]) -> BitMatrix {
        BitMatrix::from_fn(text.len(), text[0].len(), |row, bit| text[row].as_bytes()[bit] == b'1')
    }

    #[test]
    fn every_step_agrees_with_a_trace_in_exact_arithmetic() {
        let rows =
            bits(&["11110000", "11100000", "11110100", "01110000", "00001111", "00011111", "00001101", "10001111"]);
        let starts = rows.view().select(&[1, 2, 5, 6]).unwrap();
        let noise_level = first_noise_level(&starts).unwrap();
        assert_abs_diff_eq!(noise_level, 0.146_446_609_406_726_24, epsilon = 1e-15);

        let first = first_round(rows.view(), &starts, noise_level).unwrap();
        assert_abs_diff_eq!(first.masses[0] / 8.0, 0.249_999_913_966_719_82, epsilon = 1e-13);
        assert_abs_diff_eq!(first.masses[3] / 8.0, 0.250_000_086_033_280_2, epsilon = 1e-13);
        assert_eq!(heavy(&first.masses, 2), [0, 1, 2, 3]);
        let soft = soft_templates(&first, &[0, 1, 2, 3]);
        let expected = [0.750_197_233_522_438, 0.999_764_418_649_083, 0.999_764_418_649_083, 0.514_074_745_237_632_2];
        assert_abs_diff_eq!(soft[0][..4], expected[..], epsilon = 1e-13);
        let distances = soft.iter().map(|other| l1_distance(&soft[0], other)).collect::<Vec<_>>();
        let expected = [0.0, 0.942_857_655_911_519, 6.497_147_687_594_901, 6.497_075_368_303_123];
        assert_abs_diff_eq!(distances[..], expected[..], epsilon = 1e-12);

        let kept = far_apart(soft.clone(), 0, 2);
        assert_eq!(kept, [soft[0].clone(), soft[2].clone()]);
        let second = second_round(rows.view(), &kept, noise_level).unwrap();
        let expected = [
            0.749_924_321_869_901_3,
            0.999_893_333_544_345_3,
            0.999_893_333_544_345_3,
            0.749_899_197_144_607_1,
            0.000_106_666_455_654_682_09,
            0.250_021_080_782_898_5,
            2.108_078_289_853_271_8e-5,
            0.000_106_666_455_654_682_09,
        ];
        assert_abs_diff_eq!(soft_templates(&second, &[0])[0][..], expected[..], epsilon = 1e-13);
        let mixture = second.estimate(Noise::Shared).unwrap();
        assert_eq!(*mixture.templates(), bits(&["11110000", "00001111"]));
        assert_abs_diff_eq!(mixture.weights(), &[0.5, 0.5][..], epsilon = 1e-13);
    }

    #[test]
    fn the_guards_hold() {
        assert_eq!([2, 5, 10, 500].map(theorem_starts), [89, 277, 636, 2000]);
        assert_eq!(first_noise_level(&bits(&["0110", "1001", "0110"])).unwrap(), 0.125);
        assert_eq!(first_noise_level(&bits(&["0110", "1001"])).unwrap(), 0.49);
        assert_eq!(heavy(&[0.1, 30.0, 0.3, 0.2], 1), [1]);
        assert_eq!(heavy(&[0.1, 30.0, 0.3, 0.2], 3), [1, 2, 3]);
    }
}
