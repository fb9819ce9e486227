use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::Rect;

const KINDS: [TerminalKind; 3] = [TerminalKind::Ink, TerminalKind::Sketch, TerminalKind::Gabor];

/// A hook that no turn or mirror maps onto itself.
fn is_hook(x: usize, y: usize) -> bool {
    let (dx, dy) = (x as f32 - 30.0, y as f32 - 26.0);
    ((dx.hypot(dy) - 14.0).abs() < 1.6 && dy < 0.4 * dx) || ((43..46).contains(&x) && (26..54).contains(&y))
}

fn hook(paper: u8, ink: u8) -> Image {
    Image::from_fn(64, 64, |x, y| [if is_hook(x, y) { ink } else { paper }; 3])
}

fn read(image: &Image, kind: TerminalKind) -> TerminalMap {
    Terminals::new(image, kind).read(&Pose::scaled(2.0), image.width() / 2, image.height() / 2)
}

fn count(map: &TerminalMap) -> u32 {
    map.cells().iter().map(|cell| cell.count_ones()).sum()
}

#[test]
fn ink_is_the_pooled_drawing_at_any_polarity_and_contrast() {
    let covers = |x: usize, y: usize| (0..4).any(|at| is_hook(2 * x + at % 2, 2 * y + at / 2));
    let wanted = TerminalMap::from_fn(TerminalKind::Ink, 32, 32, |x, y| covers(x, y).into());
    for (paper, ink) in [(255, 0), (0, 255), (200, 120), (30, 90)] {
        assert_eq!(read(&hook(paper, ink), TerminalKind::Ink), wanted);
        assert_eq!(read(&hook(paper, ink), TerminalKind::Sketch), read(&hook(255, 0), TerminalKind::Sketch));
    }
}

#[test]
fn a_shadow_or_a_desk_does_not_turn_ink_into_paper() {
    let wanted = read(&hook(240, 130), TerminalKind::Sketch);
    for (paper, ink, surround) in [(240, 130, 10), (150, 40, 255), (40, 150, 255), (130, 240, 0)] {
        for width in [110, 400] {
            let tone = |x, y| {
                if x >= 90 {
                    surround
                } else if is_hook(x, y) {
                    ink
                } else {
                    paper
                }
            };
            let image = Image::from_fn(width, 64, |x, y| [tone(x, y); 3]);
            assert_eq!(Terminals::new(&image, TerminalKind::Sketch).read(&Pose::scaled(2.0), 32, 32), wanted);
        }
    }
}

#[test]
fn turning_the_image_turns_the_cells_and_their_channels() {
    let upright = hook(255, 0);
    // Mirrored, then turned clockwise once.
    let turned = Image::from_fn(64, 64, |x, y| upright.pixel(63 - y, 63 - x));
    for kind in KINDS {
        let before = read(&upright, kind);
        let after = read(&turned, kind);
        let wanted = TerminalMap::from_fn(kind, 32, 32, |x, y| {
            let cell = before.cell(31 - y as isize, 31 - x as isize);
            (0..8).fold(0, |bits, channel| bits | (cell >> channel & 1) << kind.turned_channel(channel, true, 1))
        });
        let wrong: u32 = wanted.cells().iter().zip(after.cells()).map(|(a, b)| (a ^ b).count_ones()).sum();
        assert!(count(&before) > 50 && wrong * 50 <= count(&before), "{kind}: {wrong} of {}", count(&before));
    }
}

#[test]
fn a_window_equals_its_part_of_the_whole() {
    let image = hook(230, 40);
    for kind in KINDS {
        let whole = read(&image, kind);
        let window = Terminals::new(&image, kind).read(&Pose::scaled(2.0).shifted(Point::new(12.0, 5.0)), 15, 9);
        assert_eq!(window, TerminalMap::from_fn(kind, 15, 9, |x, y| whole.cell(x as isize + 12, y as isize + 5)));
        assert!(count(&window) > 0);
    }
}

#[test]
fn speckle_and_grain_are_not_strokes() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for share in [0.01, 0.05, 0.15] {
        let image = Image::from_fn(200, 200, |_, _| [if random.random_bool(share) { 0 } else { 255 }; 3]);
        assert!(count(&read(&image, TerminalKind::Sketch)) < 400, "speckle of {share}");
    }
    let grain = Image::from_fn(200, 200, |_, _| [random.random_range(235..245); 3]);
    assert_eq!(count(&read(&grain, TerminalKind::Sketch)) + count(&read(&grain, TerminalKind::Ink)), 0);
}

#[test]
fn spreading_and_packing_equal_their_definitions() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let map = TerminalMap::from_fn(TerminalKind::Sketch, 70, 5, |_, _| 1 << random.random_range(0..8));
    let around = |x: usize, y: usize| {
        (0..9).fold(0, |bits, at| bits | map.cell(x as isize + at % 3 - 1, y as isize + at / 3 - 1))
    };
    assert_eq!(map.spread(), TerminalMap::from_fn(TerminalKind::Sketch, 70, 5, around));
    let wanted = aog_bits::BitImage::from_fn((8, 5, 70), |c, y, x| map.cell(x as isize, y as isize) >> c & 1 == 1);
    assert_eq!(map.to_bits(), wanted.ok());
}

#[test]
fn the_kind_follows_the_data() {
    let shaded = Image::from_fn(64, 64, |x, y| [(2 * x + y + if is_hook(x, y) { 60 } else { 0 }) as u8; 3]);
    let large = Rect::new(10.0, 10.0, 40.0, 46.0);
    let small = Rect::new(38.0, 20.0, 12.0, 12.0);
    assert_eq!(TerminalKind::choose([(&shaded, large)]), TerminalKind::Gabor);
    assert_eq!(TerminalKind::choose([(&hook(0, 255), large)]), TerminalKind::Sketch);
    assert_eq!(TerminalKind::choose([(&hook(255, 0), small)]), TerminalKind::Ink);
}

#[test]
fn any_pose_of_a_single_pixel_reads_as_nothing() {
    let image = Image::from_fn(1, 1, |_, _| [9; 3]);
    for (kind, scale) in KINDS.into_iter().flat_map(|kind| [0.0, 0.3, 1.0, 7.3, f32::NAN].map(|scale| (kind, scale))) {
        let pose = Pose { origin: Point::new(-40.5, 900.0), scale, angle: 33.0, mirrored: true };
        assert_eq!(count(&Terminals::new(&image, kind).read(&pose, 6, 4)), 0);
    }
}
