//! Masks that are not plainly white on black.

use image::RgbaImage;

use crate::contents;
use crate::folder::Folder;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

/// `paint` gets how far outside a box of 30×16 pixels each one lies.
#[track_caller]
fn assert_gives_the_box(paint: impl Fn(u32) -> [u8; 4]) {
    let folder = Folder::new();
    let outside = |at: u32, first: u32, last: u32| first.saturating_sub(at).max(at.saturating_sub(last));
    let mask = RgbaImage::from_fn(80, 40, |x, y| paint(outside(x, 20, 49).max(outside(y, 12, 27))).into());
    ["a", "b", "empty"].iter().for_each(|name| mask.save(folder.file(format!("masks/{name}.png"))).unwrap());
    assert_eq!(contents(&folder.open("").unwrap())[0], "a: object 20,12 30x16 area 480");
}

#[test]
fn inverted_and_coloured_masks_with_soft_edges() {
    for (object, ground) in [(BLACK, WHITE), ([255, 0, 0, 255], WHITE), (WHITE, [140, 140, 140, 255])] {
        let mix = |share: u32| {
            [0, 1, 2, 3].map(|it| ((u32::from(object[it]) * share + u32::from(ground[it]) * (9 - share)) / 9) as u8)
        };
        assert_gives_the_box(|outside| mix([9, 3, 1, 0][outside.min(3) as usize]));
    }
}

#[test]
fn a_band_of_doubt_is_no_object() {
    for [object, band, ground] in [[1, 255, 0], [255, 128, 0], [1, 3, 2]].map(|it| it.map(|it| [it, it, it, 255])) {
        assert_gives_the_box(|outside| [object, band, ground][outside.div_ceil(6).min(2) as usize]);
    }
}

#[test]
fn a_little_transparency_is_not_the_mask() {
    assert_gives_the_box(|outside| match outside {
        0 => WHITE,
        30 => [0; 4],
        _ => BLACK,
    });
}
