//! Matrices through their public interface.

use aog_bits::{BitMatrix, Error};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn all_ways_in_and_out_agree_at_every_width() {
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    for columns in 0..=600 {
        let bytes: Vec<u8> = (0..3 * columns).map(|_| random.random_range(0..2)).collect();
        let matrix = BitMatrix::from_bytes(3, columns, &bytes, 1).unwrap();
        assert_eq!(matrix.view().to_bytes(), bytes);
        let mut of_bytes = matrix.clone();
        let mut of_words = BitMatrix::with_columns(columns);
        of_bytes.clear();
        for row in 0..3 {
            let bytes = &bytes[row * columns..][..columns];
            of_bytes.push_bytes(bytes, 1).unwrap();
            let mut words = matrix.view().slice(row..row + 1).words().to_vec();
            (columns..64 * words.len()).for_each(|unused| words[unused / 64] |= 1 << (unused % 64));
            of_words.push_words(&words).unwrap();
            assert!(matrix.view().row(row).unwrap().iter().by_vals().eq(bytes.iter().map(|&byte| byte == 1)));
            assert!(matrix.view().ones(row).eq((0..columns).filter(|&column| bytes[column] == 1)));
        }
        assert!(of_bytes == matrix && of_words == matrix);
        assert_eq!(matrix.view().select(&[1]).unwrap().view(), matrix.view().slice(1..2));

        let mut counts = vec![9; columns];
        matrix.view().slice(0..2).count_into(&mut counts).unwrap();
        assert!((0..columns).all(|column| counts[column] == u32::from(bytes[column] + bytes[columns + column])));
    }
}

#[test]
fn noise_is_binomial_and_independent() {
    let rows = 4000;
    let columns = 100;
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for probability in [0.0, 0.003, 0.1, 0.5, 0.77, 1.0] {
        let mut matrix = BitMatrix::from_fn(rows, columns, |_, _| true);
        matrix.add_noise(probability, random).unwrap();
        assert_eq!(matrix, BitMatrix::from_fn(rows, columns, |row, column| matrix.get(row, column)));
        let is_likely = |found: usize, trials: usize, chance: f64| {
            (found as f64 - trials as f64 * chance).abs() <= 5.0 * (trials as f64 * chance * (1.0 - chance)).sqrt()
        };
        let flips = |a, b| (0..rows).filter(|&row| !matrix.get(row, a) && !matrix.get(row, b)).count();
        assert!((0..columns).all(|column| is_likely(flips(column, column), rows, probability)));
        assert!(is_likely((0..columns).map(|column| flips(column, column)).sum(), rows * columns, probability));
        let pairs = (0..columns / 2).map(|pair| flips(2 * pair, 2 * pair + 1)).sum();
        assert!(is_likely(pairs, rows * columns / 2, probability * probability));
    }
}

#[test]
fn bad_input_is_an_error() {
    let mut matrix = BitMatrix::from_fn(2, 3, |_, _| true);
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    assert!([-0.1, 1.1, f64::NAN].iter().all(|&probability| matrix.add_noise(probability, random).is_err()));
    assert!(matrix.push_bytes(&[0; 4], 1).is_err() && matrix.push_words(&[]).is_err());
    assert!(BitMatrix::from_bytes(usize::MAX, 2, &[], 1).is_err());
    let rows = matrix.view();
    assert_eq!(rows.count_chosen_into(&[0, 2], &mut [0; 3]), Err(Error::NoSuchRow { row: 2, rows: 2 }));
    assert!(rows.count_into(&mut [0; 2]).is_err() && rows.hamming_into(rows, &mut [0; 3]).is_err());
    assert!(rows.hamming_into(BitMatrix::with_columns(4).view(), &mut []).is_err());
    assert!(rows.ones(usize::MAX).next().is_none() && !rows.get(0, 3));
}

#[cfg(feature = "serde")]
#[test]
fn the_stored_form_is_words_and_is_validated() {
    let matrix = BitMatrix::from_fn(2, 3, |row, column| row < column);
    let stored = r#"{"rows":2,"columns":3,"words":[6,4]}"#;
    assert_eq!(serde_json::to_string(&matrix).unwrap(), stored);
    let load = |text: &str| serde_json::from_str::<BitMatrix>(text).ok();
    assert_eq!(load(&stored.replace('6', "14")), Some(matrix), "unused bits are dropped");
    assert_eq!(load(&stored.replace('2', "3")), None);
}

#[cfg(feature = "ndarray")]
#[test]
fn arrays_convert_in_any_layout() {
    let matrix = BitMatrix::from_array(ndarray::array![[0.9, 0.1, 0.6], [0.2, 0.3, 0.7]].t(), |&value| value > 0.5);
    assert_eq!(matrix.to_array::<u8>(), ndarray::array![[1, 0], [0, 0], [1, 1]]);
}
