//! A mixture's scores and samples, against their definitions.

use aog_bits::BitMatrix;
use aog_mixture::{Error, Mixture, Statistics};
use approx::{assert_abs_diff_eq, assert_relative_eq};
use serde_json::json;

use crate::{generator, per_bit, planted};

fn both_kinds(components: usize, columns: usize) -> [Mixture; 2] {
    let random = &mut generator(columns as u64);
    let total = (components * (components + 1) / 2) as f64;
    let weights: Vec<f64> = (1..=components).map(|rank| rank as f64 / total).collect();
    [planted(&weights, columns, 0.5, 0.3, random), per_bit(&weights, columns, random)]
}

/// P(row, component) as a plain product.
fn joints(mixture: &Mixture, rows: &BitMatrix, row: usize) -> Vec<f64> {
    let of_bit = |(bit, &on): (usize, &f64)| if rows.get(row, bit) { on } else { 1.0 - on };
    let probabilities = mixture.probabilities();
    let products = probabilities.chunks(rows.columns()).map(|on| on.iter().enumerate().map(of_bit).product::<f64>());
    products.zip(mixture.weights()).map(|(product, weight)| product * weight).collect()
}

#[test]
fn scores_equal_plain_products() {
    for (components, columns) in [(1, 1), (2, 63), (16, 64), (17, 65), (35, 200)] {
        for mixture in both_kinds(components, columns) {
            let rows = mixture.sample(150, &mut generator(1)).unwrap().0;
            let shares = mixture.responsibilities(&rows).unwrap();
            let mut total = 0.0;
            for (row, assignment) in mixture.predict(&rows).unwrap().into_iter().enumerate() {
                let joints = joints(&mixture, &rows, row);
                let sum: f64 = joints.iter().sum();
                let expected: Vec<f64> = joints.iter().map(|joint| joint / sum).collect();
                assert_abs_diff_eq!(shares[row * components..][..components], expected[..], epsilon = 1e-10);
                assert_abs_diff_eq!(assignment.log_likelihood, sum.ln(), epsilon = 1e-9);
                assert_abs_diff_eq!(assignment.probability, expected[assignment.component], epsilon = 1e-10);
                assert!(expected.iter().all(|&share| share <= assignment.probability + 1e-10));
                total += sum.ln();
            }
            assert_relative_eq!(mixture.log_likelihood(&rows).unwrap(), total, max_relative = 1e-10);
        }
    }
}

#[test]
fn wide_rows_do_not_underflow() {
    let mixture = Mixture::with_shared_noise(vec![1.0], BitMatrix::from_fn(1, 4050, |_, _| false), 0.1).unwrap();
    let expected = 405.0 * 0.1f64.ln() + 3645.0 * 0.9f64.ln();
    let found = mixture.log_likelihood(&BitMatrix::from_fn(1, 4050, |_, bit| bit < 405)).unwrap();
    assert_relative_eq!(found, expected, max_relative = 1e-12);
}

#[test]
fn samples_come_as_often_as_their_probability() {
    let every_row = BitMatrix::from_fn(16, 4, |row, bit| row >> bit & 1 == 1);
    for mixture in both_kinds(3, 4) {
        let (rows, sources) = mixture.sample(40_000, &mut generator(2)).unwrap();
        let mut shares = [[0.0; 3]; 16];
        for (&word, source) in rows.view().words().iter().zip(sources) {
            shares[word as usize][source] += 1.0 / 40_000.0;
        }
        for (row, shares) in shares.iter().enumerate() {
            assert_abs_diff_eq!(shares[..], joints(&mixture, &every_row, row)[..], epsilon = 0.006);
        }
    }
}

#[test]
fn a_round_equals_the_textbook_update() {
    // The narrow rows are shared among components, and most of the wide ones have one owner.
    for mixture in [both_kinds(3, 9), both_kinds(3, 300)].into_iter().flatten() {
        let (rows, columns) = (mixture.sample(200, &mut generator(3)).unwrap().0, mixture.columns());
        let next = mixture.updated(&mixture.statistics(&rows).unwrap()).unwrap();
        let shares = mixture.responsibilities(&rows).unwrap();
        let found = next.probabilities();
        let mut flips = 0.0;
        for (component, bit) in (0..3).flat_map(|component| (0..columns).map(move |bit| (component, bit))) {
            let on = || (0..200).filter(|&row| rows.get(row, bit));
            let mass: f64 = (0..200).map(|row| shares[3 * row + component]).sum();
            let ones: f64 = on().map(|row| shares[3 * row + component]).sum();
            assert_abs_diff_eq!(next.weights()[component], mass / 200.0, epsilon = 1e-10);
            flips += if next.templates().get(component, bit) { mass - ones } else { ones };
            if mixture.noise() == aog_mixture::Noise::PerBit {
                let smoothed = (ones + (on().count() as f64 + 0.5) / 201.0) / (mass + 1.0);
                assert_abs_diff_eq!(found[component * columns + bit], smoothed, epsilon = 1e-10);
            } else if (ones / mass - 0.5).abs() > 1e-9 {
                assert_eq!(next.templates().get(component, bit), ones / mass > 0.5);
            }
        }
        if mixture.noise() == aog_mixture::Noise::Shared {
            assert_abs_diff_eq!(next.noise_level(), flips / (200 * columns) as f64, epsilon = 1e-10);
        }
    }
}

#[test]
fn merged_chunks_equal_the_whole() {
    for mixture in both_kinds(4, 30) {
        let rows = mixture.sample(9000, &mut generator(4)).unwrap().0;
        let whole = mixture.statistics(&rows).unwrap();
        let mut merged = mixture.statistics(rows.view().slice(0..0)).unwrap();
        for range in [0..1, 1..5000, 5000..9000] {
            let sent = serde_json::to_string(&mixture.statistics(rows.view().slice(range)).unwrap()).unwrap();
            merged.merge(&serde_json::from_str(&sent).unwrap()).unwrap();
        }
        assert_eq!(merged.rows(), 9000);
        assert_relative_eq!(merged.log_likelihood(), whole.log_likelihood(), max_relative = 1e-12);
        let [merged, whole] = [merged, whole].map(|statistics| mixture.updated(&statistics).unwrap().probabilities());
        assert_abs_diff_eq!(merged[..], whole[..], epsilon = 1e-12);
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    let [mixture, _] = both_kinds(2, 10);
    let [other, _] = both_kinds(3, 10);
    let rows = BitMatrix::from_fn(4, 11, |_, _| true);
    let none = BitMatrix::with_columns(10);
    assert_eq!(mixture.predict(&rows), Err(Error::Width { expected: 10, found: 11 }));
    assert_eq!(mixture.updated(&mixture.statistics(&none).unwrap()), Err(Error::NoRows));
    assert_eq!(mixture.updated(&other.statistics(other.templates()).unwrap()), Err(Error::ForeignStatistics));
    for weights in [vec![], vec![0.5, 0.6], vec![1.0, 0.0], vec![f64::NAN, 1.0], vec![1.0]] {
        assert!(Mixture::with_shared_noise(weights, mixture.templates().clone(), 0.1).is_err());
    }
    for level in [0.0, 0.51, f64::NAN] {
        assert!(Mixture::with_shared_noise(vec![0.5; 2], mixture.templates().clone(), level).is_err());
    }
    for probabilities in [vec![], vec![0.5; 3], vec![0.5, 1.0], vec![f64::NAN, 0.5]] {
        assert!(Mixture::with_probabilities(vec![0.5; 2], probabilities).is_err());
    }
}

#[test]
fn a_saved_mixture_opens_whole_and_a_damaged_one_not_at_all() {
    for mixture in both_kinds(3, 70) {
        assert_eq!(serde_json::from_str::<Mixture>(&serde_json::to_string(&mixture).unwrap()).unwrap(), mixture);
    }
    let shared = |columns: u64, words: &[u64]| {
        let saved = json!({"Shared": {"weights": [1.0], "columns": columns, "words": words, "noise_level": 0.1}});
        serde_json::from_value::<Mixture>(saved).is_ok()
    };
    assert_eq!(
        [shared(3, &[5]), shared(0, &[5]), shared(65, &[5]), shared(u64::MAX, &[])],
        [true, false, false, false]
    );
    let no_components = json!({"rows": 1, "log_likelihood": 0.0, "masses": [], "ones": [1.0]});
    assert!(serde_json::from_value::<Statistics>(no_components).is_err());
}
