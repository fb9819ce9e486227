//! PNGs of at most 256 colours, as scans are, expanded a row at a time straight into RGB.
//!
//! `png` reads the rows; only their expansion is ours. That of `png` and `image` holds a second copy of the image,
//! and looks at every bit on its own.

use std::io::Cursor;

use aog_vision::Image;
use png::{BitDepth, ColorType, Decoder, Info};

use super::rgb::on_white;

/// Nothing for any other file, or for one with a fault, which the general path then names.
pub(super) fn decode(bytes: &[u8], max_pixels: u64) -> Option<Image> {
    let mut reader = Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let info = reader.info();
    let is_plain = !info.interlaced && info.exif_metadata.is_none() && info.animation_control.is_none();
    if !is_plain || u64::from(info.width) * u64::from(info.height) > max_pixels {
        return None;
    }
    let expand = match info.bit_depth {
        BitDepth::One => expand_row::<24>,
        BitDepth::Two => expand_row::<12>,
        BitDepth::Four => expand_row::<6>,
        BitDepth::Eight => expand_row::<3>,
        BitDepth::Sixteen => return None,
    };
    let width = info.width as usize;
    let height = info.height as usize;
    let table = table(info)?;
    let mut rgb = vec![0; width.checked_mul(height)?.checked_mul(3)?];
    for row in rgb.chunks_exact_mut(3 * width.max(1)) {
        expand(reader.next_row().ok()??.data(), &table, row);
    }
    // Reading on verifies the last chunk's checksum.
    reader.next_row().ok()?;
    Image::from_rgb(width, height, rgb).ok()
}

/// The pixels of each value of a byte, which holds up to eight.
type Table = [[[u8; 3]; 8]; 256];

fn table(info: &Info) -> Option<Table> {
    let depth = info.bit_depth as usize;
    let greatest = (1 << depth) - 1;
    let colours: Vec<[u8; 3]> = match (info.color_type, info.trns.as_deref()) {
        (ColorType::Grayscale, None) => (0..=greatest).map(|level| [(255 * level / greatest) as u8; 3]).collect(),
        (ColorType::Indexed, opacities) => {
            let opacities = opacities.unwrap_or_default().iter().copied().chain(std::iter::repeat(u8::MAX));
            let palette = info.palette.as_deref()?.as_chunks().0.iter().zip(opacities);
            palette.map(|(&[red, green, blue], opacity)| on_white([red, green, blue, opacity])).collect()
        }
        _ => return None,
    };
    let pixel = |byte: usize, place: usize| colours.get((byte << (depth * place % 8) >> (8 - depth)) & greatest);
    Some(std::array::from_fn(|byte| std::array::from_fn(|place| pixel(byte, place).copied().unwrap_or_default())))
}

/// Each packed byte becomes `BYTES` bytes of RGB.
fn expand_row<const BYTES: usize>(packed: &[u8], table: &Table, row: &mut [u8]) {
    let (whole, rest) = row.as_chunks_mut::<BYTES>();
    for (pixels, &byte) in whole.iter_mut().zip(packed) {
        pixels.copy_from_slice(&table[usize::from(byte)].as_flattened()[..BYTES]);
    }
    if let Some(&byte) = packed.get(whole.len()) {
        rest.copy_from_slice(&table[usize::from(byte)].as_flattened()[..rest.len()]);
    }
}

#[cfg(test)]
mod tests {
    use image::ImageFormat;

    use super::super::{ImageFile, to_photo};
    use super::*;

    fn file(width: u32, depth: BitDepth, colour: ColorType) -> Vec<u8> {
        let scrambled = |count: u32| (1..=count).map(|index| (index * index * 37 + width) as u8).collect::<Vec<_>>();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, 3);
        encoder.set_depth(depth);
        encoder.set_color(colour);
        if colour == ColorType::Indexed {
            encoder.set_palette(scrambled(3 << depth as u32));
            encoder.set_trns(scrambled(1));
        }
        encoder.write_header().unwrap().write_image_data(&scrambled(3 * (width * depth as u32).div_ceil(8))).unwrap();
        bytes
    }

    #[test]
    fn every_depth_and_width_equals_the_general_path() {
        for depth in [BitDepth::One, BitDepth::Two, BitDepth::Four, BitDepth::Eight] {
            for (width, colour) in
                (1..20).flat_map(|width| [(width, ColorType::Grayscale), (width, ColorType::Indexed)])
            {
                let file = ImageFile { bytes: file(width, depth, colour), format: ImageFormat::Png };
                let general = to_photo(file.decode(100).unwrap()).unwrap();
                assert_eq!(decode(&file.bytes, 100).unwrap().rgb(), general.rgb(), "{width} {depth:?} {colour:?}");
            }
        }
    }

    #[test]
    fn large_and_damaged_files_are_left_to_the_general_path() {
        let bytes = file(16, BitDepth::One, ColorType::Grayscale);
        assert!(decode(&bytes, 48).is_some() && decode(&bytes, 47).is_none());
        assert!(decode(&bytes[..bytes.len() - 24], 48).is_none());
    }
}
