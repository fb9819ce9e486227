//! How a TIFF's samples are packed, compressed and cut up.

use aog_io::Cause;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::tiff::*;

const PREDICTOR: u16 = 317;

/// From digits, with spaces between the codes.
fn packed(bits: &str) -> Vec<u8> {
    let digits: Vec<_> = bits.bytes().filter(|&digit| digit != b' ').collect();
    digits.chunks(8).map(|byte| byte.iter().zip((0..8).rev()).map(|(digit, at)| (digit & 1) << at).sum()).collect()
}

#[test]
fn packed_rows_start_at_whole_bytes() {
    for bits in [6_u16, 10, 12, 14] {
        let [white, black] = ["1", "0"].map(|digit| digit.repeat(bits.into()));
        let rows = [[&*white, &black, &white], [&black, &white, &black]].map(|row| packed(&row.concat()));
        assert_eq!(shown(page((3, 2), &[(BITS, bits)], rows.concat())), [255, 0, 255, 0, 255, 0]);
    }
}

#[test]
fn fax_codes_are_read() {
    // The codes of ITU-T T.4 for 2 white, 3 black and 3 white pixels, and for the end of a line.
    let row = "0111 10 1000";
    let end = "000000000001";
    for (compression, options, bits) in [
        (2, 0, format!("{row} 000000 {row}")),
        (3, 0, format!("{end} {row} {end} {row}")),
        (3, 4, format!("0000 {end} {row} 00 {end} {row}")),
        (3, 1, format!("{end} 1 {row} {end} 0 111")),
    ] {
        let fax = page((8, 2), &[(COMPRESSION, compression), (292, options), (PHOTOMETRIC, 0)], packed(&bits));
        assert_eq!(shown(fax), [255, 255, 0, 0, 0, 255, 255, 255].repeat(2), "{bits}");
    }
}

#[test]
fn compressed_differences_are_added_up() {
    let steps = shorts(&[240, 32, 3808, 272_u16.wrapping_sub(4080)]);
    let zstandard = compress_to_vec(&steps[..], CompressionLevel::Fastest);
    let lzw = weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(&steps).unwrap();
    for (compression, bytes) in [(50_000, zstandard), (5, lzw), (32_773, [&[128, 7], &steps[..]].concat())] {
        let tags = [(BITS, 16), (COMPRESSION, compression), (PREDICTOR, 2)];
        assert_eq!(shown(page((4, 1), &tags, bytes)), [15, 17, 255, 17]);
    }
}

#[test]
fn tiles_in_planes_may_overhang() {
    let tags = [(BITS, 8), (PHOTOMETRIC, 2), (SAMPLES, 3), (284, 2), (TILE_WIDTH, 16), (323, 16)];
    let tiled = page((20, 18), &tags, []).in_chunks((0..12).map(|tile| vec![tile; 256]).collect());
    let image = read_all(&tiff(&[tiled])).swap_remove(0).unwrap();
    let corners = [(15, 15), (16, 0), (0, 16), (19, 17)].map(|(x, y)| image.pixel(x, y));
    assert_eq!(corners, [[0, 4, 8], [1, 5, 9], [2, 6, 10], [3, 7, 11]]);
}

#[test]
fn imagej_keeps_a_stack_behind_one_directory() {
    let read = |planes: u8| {
        let stack = page((30, 10), &[(BITS, 8)], (0..planes).flat_map(|plane| [plane; 300]));
        read_all(&tiff(&[stack.text(DESCRIPTION, "ImageJ=1.54f\nimages=5\n")]))
    };
    assert_eq!(read(5).iter().flatten().map(|image| image.pixel(29, 9)[0]).collect::<Vec<_>>(), [0, 1, 2, 3, 4]);
    assert!(matches!(read(3)[3].as_ref().unwrap_err().cause, Cause::CutShort));
    assert!(matches!(read(1)[1].as_ref().unwrap_err().cause, Cause::NoSuchPage { pages: 1, .. }));
}

#[test]
fn tifffile_keeps_a_truncated_stack_behind_one_directory() {
    let read = |description: &str| {
        let stack = page((30, 10), &[(BITS, 8)], (0..6).flat_map(|plane| [plane; 300])).text(DESCRIPTION, description);
        read_all(&tiff(&[stack])).iter().flatten().map(|image| image.pixel(29, 9)[0]).collect::<Vec<_>>()
    };
    assert_eq!(read(r#"{"shape": [2, 3, 10, 30], "truncated": true}"#), [0, 1, 2, 3, 4, 5]);
    assert_eq!(read(r#"{"shape": [2, 3, 10, 30]}"#), [0]);
}
