//! Rigid objects in photos.

use aog_parts::{TrainSettings, train};
use aog_vision::terminals::TerminalKind;
use aog_vision::{Annotation, Example, Image, ParseSettings, Rect};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SIDES: (usize, usize) = (84, 60);
const PITCH: (usize, usize) = (120, 90);

/// A light rim around a dark well with a spot in it.
fn chip(x: usize, y: usize) -> f32 {
    let depth = x.min(y).min(SIDES.0 - 1 - x).min(SIDES.1 - 1 - y) as f32;
    let is_spot = (x as f32 - 56.0).hypot(y as f32 - 26.0) < 6.0;
    match depth {
        ..4.0 => 120.0,
        ..12.0 => 220.0,
        _ if is_spot => 200.0,
        _ => 130.0 - 3.0 * depth,
    }
}

/// Chips at `c`, upright ones at `u`, and at `n` things with the same edges but light for dark.
fn board(rows: &[&str], seed: u64) -> Image {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    Image::from_fn(PITCH.0 * rows[0].len(), PITCH.1 * rows.len(), |x, y| {
        let (across, down) = ((x % PITCH.0).wrapping_sub(18), (y % PITCH.1).wrapping_sub(15));
        let grey = match rows[y / PITCH.1].as_bytes()[x / PITCH.0] {
            b'c' if across < SIDES.0 && down < SIDES.1 => chip(across, down),
            b'u' if (12..72).contains(&across) && y % PITCH.1 < SIDES.0 => chip(y % PITCH.1, across - 12),
            b'n' if across < SIDES.0 && down < SIDES.1 => 255.0 - chip(across, down),
            _ => 110.0,
        };
        [(grey + random.random_range(-8.0..8.0)) as u8; 3]
    })
}

#[test]
fn one_crop_finds_its_copies_at_any_right_angle_and_not_their_negatives() {
    let photo = board(&["c"], 0);
    let crop = Image::from_fn(SIDES.0, SIDES.1, |x, y| photo.pixel(x + 18, y + 15));
    let examples = [Example::new("crop", crop.clone(), vec![Annotation::from_box("chip", crop.bounds()).unwrap()])];
    let (model, report) = train(&examples, &[], &TrainSettings::default(), &|_| {}).unwrap();
    assert!(report.terminals == TerminalKind::Gabor && model.is_rigid());

    let found = model.parse(&board(&["cnc", "ncu"], 1), &ParseSettings::default()).unwrap().objects;
    let chips = [(18.0, 15.0), (258.0, 15.0), (138.0, 105.0)].map(|(x, y)| Rect::new(x, y, 84.0, 60.0));
    let chips = [&chips[..], &[Rect::new(270.0, 90.0, 60.0, 84.0)]].concat();
    assert!(chips.iter().all(|chip| found.iter().any(|found| found.bounds.iou(chip) > 0.7)), "{found:?}");
    assert_eq!(found.len(), chips.len());
    assert!(model.parse(&board(&["nn", " n"], 2), &ParseSettings::default()).unwrap().objects.is_empty());
}
