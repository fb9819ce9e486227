//! Every kind of template on every back end, against plain counting.

use rand::RngExt;

use super::Template;
use super::pattern::Place;
use crate::testing::{levels, random};
use crate::{BitImage, Error};

/// Whether a bit counts, from the image, the pattern and the mask.
type Rule = fn(bool, bool, bool) -> bool;

/// Compares all three kinds of template with plain counting, and says which of them took steps.
fn check(image: &BitImage, pattern: &BitImage, mask: &BitImage) -> [bool; 3] {
    let (channels, height, width) = pattern.shape();
    let places: Vec<_> =
        (0..channels * height * width).map(|bit| (bit / width / height, bit / width % height, bit % width)).collect();
    let kinds: [(_, Rule); 3] = [
        (Template::hits(pattern), |seen, wanted, _| seen && wanted),
        (Template::hamming(pattern), |seen, wanted, _| seen != wanted),
        (Template::masked(pattern, mask), |seen, wanted, cared| cared && seen != wanted),
    ];
    kinds.map(|(template, counts)| {
        let template = template.unwrap();
        let (rows, columns) = template.positions(image).unwrap();
        let plain = |top, left| {
            let counts =
                |&&(c, y, x): &&Place| counts(image.get(c, top + y, left + x), pattern.get(c, y, x), mask.get(c, y, x));
            places.iter().filter(counts).count() as u16
        };
        let wanted: Vec<_> = (0..rows * columns).map(|at| plain(at / columns, at % columns)).collect();
        for level in levels() {
            let mut counts = vec![u16::MAX; wanted.len()];
            template.count_with(level, image, &mut counts).unwrap();
            assert_eq!(counts, wanted, "{:?} in {:?}, {level:?}", pattern.shape(), image.shape());
            for least in [0, wanted[0].into(), usize::from(wanted[0]) + 1, 1 << 16] {
                let reached = |_, y, x| usize::from(wanted[y * columns + x]) >= least;
                let bits = template.at_least_with(level, image, least);
                assert_eq!(bits, BitImage::from_fn((1, rows, columns), reached), "at least {least}, {level:?}");
            }
        }
        template.step.is_some()
    })
}

fn check_random(seed: usize, image: Place, pattern: Place) -> [bool; 3] {
    let random = &mut random(seed);
    let mut draw = |shape, share| BitImage::from_fn(shape, |_, _, _| random.random_bool(share)).unwrap();
    let share = [0.1, 0.5, 0.9][seed % 3];
    check(&draw(image, 0.5), &draw(pattern, share), &draw(pattern, share))
}

#[test]
fn every_back_end_equals_plain_counting_at_every_width() {
    let stepped: Vec<_> = (1..=600)
        .map(|width| {
            let channels = 1 + width % 2;
            let height = 1 + width % 11;
            check_random(width, (channels, height + 2, width), (channels, height, width.min(1 + width % 7)))
        })
        .collect();
    assert!(stepped.contains(&[true; 3]) && stepped.contains(&[false; 3]));
}

#[test]
fn patterns_may_have_any_width() {
    for width in 1..=600 {
        check_random(width, (1, 3, width + width % 3), (1, 2, width));
    }
}

#[test]
fn the_ring_wraps_in_every_strip() {
    for seed in 0..3 {
        check_random(seed, (2, 50, 530), (2, 15, 3));
    }
    check_random(1, (1, 34, 100), (1, 32, 32));
}

#[test]
fn the_largest_count_fits() {
    let full = |shape| BitImage::zeros(shape).unwrap().inverted();
    check(&full((1, 257, 258)), &full((1, 255, 257)), &full((1, 255, 257)));
    check(&full((1, 257, 258)), &full((1, 255, 257)).inverted(), &full((1, 255, 257)));
    assert!(matches!(Template::hits(&full((1, 256, 256))), Err(Error::TooLarge { limit: 65_535, .. })));
}
