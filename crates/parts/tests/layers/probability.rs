//! The probability of windows, against products of chances and against enumeration.

use aog_bits::BitImage;
use aog_parts::layers::{Part, Pattern, WindowMixture};

use crate::{seeded, speckled};

const NOISE: f64 = 0.15;

/// Patterns of 2 × 3 and 3 × 2 cells, whose shares are ¾ and ¼, in a window of 3 × 3.
fn uneven(channels: usize) -> Part {
    let pattern = |(height, width), weight| {
        let bits = BitImage::from_fn((channels, height, width), |channel, row, column| (channel + row) % 2 == column);
        Pattern::new(bits.unwrap(), 1).unwrap().with_weight(weight).unwrap()
    };
    Part::new("part", vec![pattern((2, 3), 0.6), pattern((3, 2), 0.2)], 0).unwrap()
}

/// The chance that noise makes the 3 × 3 cells around a place from a pattern, or from nothing.
fn chance(pattern: Option<&Pattern>, image: &BitImage, (row, column): (usize, usize)) -> f64 {
    let of_bit = |bit: usize| {
        let channel = bit / 9;
        let read = |bits: &BitImage, (row, column): (usize, usize)| {
            bits.get(channel, (row + bit / 3 % 3).wrapping_sub(1), (column + bit % 3).wrapping_sub(1))
        };
        let clean = pattern.is_some_and(|pattern| read(pattern.bits(), pattern.anchor()));
        if clean == read(image, (row, column)) { 1.0 - NOISE } else { NOISE }
    };
    (0..9 * image.channels()).map(of_bit).product()
}

#[test]
fn every_map_equals_a_product_over_bits() {
    const THRESHOLD: f64 = -14.0;
    let part = uneven(2);
    let mixture = WindowMixture::new(&part, NOISE).unwrap();
    let mut detections = 0;
    for (height, width) in [(1, 1), (2, 5), (7, 64), (4, 131)] {
        let image = speckled((2, height, width), 0.3, &mut seeded(width as u64));
        let [logs, ratios] = [mixture.log_probabilities(&image).unwrap(), mixture.log_ratios(&image).unwrap()];
        let map = mixture.detect(&image, THRESHOLD).unwrap();
        assert_eq!((logs.dim(), map.shape()), ((height, width), (1, height, width)));
        for (place, log) in logs.indexed_iter() {
            let [first, second] = [0, 1].map(|index| chance(Some(&part.patterns()[index]), &image, place));
            let expected = 0.75 * first + 0.25 * second;
            assert!((log - expected.ln()).abs() < 1e-9);
            assert!((ratios[place] - (expected / chance(None, &image, place)).ln()).abs() < 1e-9);
            assert_eq!(map.get(0, place.0, place.1), expected.ln() >= THRESHOLD);
        }
        detections += map.count_ones();
    }
    assert!((50..900).contains(&detections), "{detections}");
}

#[test]
fn the_probabilities_of_all_windows_sum_to_one() {
    let mixture = WindowMixture::new(&uneven(1), NOISE).unwrap();
    let probability = |bits: usize| {
        let window = BitImage::from_fn((1, 3, 3), |_, row, column| bits >> (3 * row + column) & 1 == 1).unwrap();
        mixture.log_probabilities(&window).unwrap()[(1, 1)].exp()
    };
    assert!(((0..1 << 9).map(probability).sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn large_windows_do_not_underflow_and_bad_input_is_refused() {
    let solid = |side| {
        let bits = BitImage::zeros((1, side, side)).unwrap().inverted();
        Part::new("solid", vec![Pattern::new(bits, 1).unwrap()], 0).unwrap()
    };
    let blank = BitImage::zeros((1, 1, 1)).unwrap();
    let mixture = WindowMixture::new(&solid(60), NOISE).unwrap();
    assert!((mixture.log_probabilities(&blank).unwrap()[(0, 0)] - 3600.0 * NOISE.ln()).abs() < 1e-6);
    assert!(mixture.detect(&blank, f64::NAN).is_err());
    assert!(mixture.log_probabilities(&BitImage::zeros((2, 1, 1)).unwrap()).is_err());
    assert!([0.0, 0.6, f64::NAN].iter().all(|&noise| WindowMixture::new(&solid(1), noise).is_err()));
}
