//! TIFF and PDF files as scanners and microscopes write them.

mod labels;
mod layouts;
#[path = "../formats/mutator.rs"]
mod mutator;
mod pdf;
mod ranges;
mod tiff;

use std::fs;

use aog_io::{Cause, ReadSettings, count_pages, read_page, read_page_with_levels};
use aog_vision::Image;
use tempfile::tempdir;

use crate::mutator::fuzz;
use crate::tiff::*;

const PLANAR: u16 = 284;
const PREDICTOR: u16 = 317;
const COLOUR_MAP: u16 = 320;

/// libtiff's Group 4 code for 16×8 ones with zeros at 3..9 across and 2..6 down.
const GROUP_4: &[u8] = &[0x26, 0xa0, 0xbf, 0x37, 0x7f, 0xfe, 0x3c, 0x00, 0x40, 0x04];

fn pages() -> Vec<(Page, Image)> {
    let row = |levels: &[u8]| Image::from_fn(levels.len(), 1, |x, _| [levels[x]; 3]);
    let fax = |ink: u8| {
        Image::from_fn(16, 8, |x, y| [if (3..9).contains(&x) && (2..6).contains(&y) { ink } else { !ink }; 3])
    };
    let coded = GROUP_4.iter().copied();
    let reversed = GROUP_4.iter().map(|byte| byte.reverse_bits());
    vec![
        (page((2, 1), &[(BITS, 8)], [7, 200]), row(&[7, 200])),
        (page((1, 2), &[(BITS, 8), (ORIENTATION, 6)], [7, 200]), row(&[200, 7])),
        (page((3, 1), &[(BITS, 16)], [0, 2047, 4095].map(u16::to_le_bytes).concat()), row(&[0, 127, 255])),
        (page((2, 1), &[(BITS, 4)], [0x5f]), row(&[85, 255])),
        (page((2, 1), &[(BITS, 32), (SAMPLE_FORMAT, 3)], [0.0, 1.0].map(f32::to_le_bytes).concat()), row(&[0, 255])),
        (
            page(
                (1, 1),
                &[(BITS, 32), (SAMPLE_FORMAT, 3), (PHOTOMETRIC, 2), (SAMPLES, 3)],
                [200f32.to_le_bytes(); 3].concat(),
            ),
            row(&[200]),
        ),
        (page((16, 8), &[(BITS, 1), (COMPRESSION, 4)], coded.clone()), fax(0)),
        (page((16, 8), &[(COMPRESSION, 4), (PHOTOMETRIC, 0)], coded), fax(255)),
        (page((16, 8), &[(BITS, 1), (COMPRESSION, 4), (FILL_ORDER, 2)], reversed), fax(0)),
    ]
}

#[test]
fn every_page_is_read_in_its_own_way() {
    let (pages, expected): (Vec<_>, Vec<_>) = pages().into_iter().unzip();
    let mut read = read_all(&tiff(&pages));
    assert!(matches!(read.pop().unwrap().unwrap_err().cause, Cause::NoSuchPage { page: 10, pages: 9 }));
    assert_eq!(read.into_iter().map(Result::unwrap).collect::<Vec<_>>(), expected);
}

#[test]
fn a_long_stack_is_read_anew_once_it_has_changed() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.tif");
    for (width, count) in [(1, 20), (3, 24)] {
        let pages: Vec<_> =
            (1..=count).map(|level| page((width, 1), &[(BITS, 8)], vec![level; width.into()])).collect();
        fs::write(&path, tiff(&pages)).unwrap();
        let level = |page| read_page(&path, page, &ReadSettings::default()).unwrap().pixel(0, 0)[0];
        assert!((1..=count_pages(&path)).map(level).eq(1..=count));
    }
}

#[test]
fn channels_become_colours_and_levels_stay_the_files_own() {
    let deep = |levels: &[i16]| levels.iter().flat_map(|level| level.to_le_bytes()).collect::<Vec<_>>();
    let floats = [0.5f32, 480.25].map(f32::to_le_bytes).concat();
    let folder = tempdir().unwrap();
    for (page, colour, level) in [
        (page((1, 1), &[(BITS, 16), (SAMPLES, 2), (EXTRA_SAMPLES, 0)], deep(&[3200, 80])), [200, 80, 0], 1640.0),
        (page((1, 1), &[(BITS, 16), (SAMPLES, 2), (EXTRA_SAMPLES, 2)], deep(&[3200, 0])), [255; 3], 3200.0),
        (page((1, 1), &[(BITS, 8), (SAMPLES, 4)], [10, 20, 30, 40]), [25, 30, 35], 25.0),
        (page((2, 1), &[(BITS, 16), (SAMPLE_FORMAT, 2)], deep(&[-50, 900])), [0; 3], -50.0),
        (page((1, 2), &[(BITS, 32), (SAMPLE_FORMAT, 3), (ORIENTATION, 6)], floats), [255; 3], 480.25),
    ] {
        let path = folder.path().join("a.tif");
        fs::write(&path, tiff(&[page])).unwrap();
        let (image, levels) = read_page_with_levels(&path, 1, &ReadSettings::default()).unwrap();
        assert_eq!((image.pixel(0, 0), levels.unwrap()[0]), (colour, level));
    }
}

#[test]
fn damage_gives_an_error_or_an_image_within_the_limit() {
    let plain = [9; 16];
    let coded = |method: u16, strip: Vec<u8>| page((4, 2), &[(BITS, 16), (COMPRESSION, method), (PREDICTOR, 2)], strip);
    let described = |text: &str| vec![coded(1, plain.into()).text(DESCRIPTION, text), coded(1, plain.into())];
    let tiles = [(BITS, 8), (SAMPLES, 2), (PLANAR, 2), (TILE_WIDTH, 4), (TILE_WIDTH + 1, 4)];
    let mut files = vec![
        vec![coded(5, weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(&plain).unwrap())],
        vec![coded(32_773, vec![241, 9])],
        vec![coded(50_000, ruzstd::encoding::compress_to_vec(&plain[..], ruzstd::encoding::CompressionLevel::Fastest))],
        vec![page((6, 3), &tiles, []).in_chunks(vec![plain.into(); 4])],
        vec![page((4, 2), &[(BITS, 2), (PHOTOMETRIC, 3)], [27, 99]).list(COLOUR_MAP, &[500; 12])],
        vec![page((2, 1), &[(BITS, 8)], plain).text(DESCRIPTION, "ImageJ=1\nimages=3\ncf=0\nc0=5\nc1=2\n")],
        described("ImageJ=1\nimages=2\nchannels=2\nslices=1\nframes=1\n"),
        described("<OME><Pixels DimensionOrder='XYZCT' SizeC='2' SizeZ='1' SizeT='1'/></OME>"),
    ];
    files.extend(pages().into_iter().map(|(page, _)| vec![page]));
    let fails = |(index, pages): &(usize, &Vec<Page>)| {
        assert!(read_all(&tiff(pages))[0].is_ok(), "{index}");
        std::panic::catch_unwind(|| fuzz(&format!("{index}.tif"), &tiff(pages), 15, assert_is_refused_or_small))
            .is_err()
    };
    assert_eq!(files.iter().enumerate().filter(fails).count(), 0);
}

fn assert_is_refused_or_small(bytes: &[u8]) {
    for page in read_all(bytes) {
        match page {
            Ok(image) => assert!(image.width() * image.height() <= 1 << 16),
            // So says the guard around a decoder that panicked.
            Err(error) => assert!(error.path.ends_with("scan.TIF") && !error.to_string().contains("gave up")),
        }
    }
}
