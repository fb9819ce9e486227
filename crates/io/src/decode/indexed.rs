//! PNGs of at most 256 colours, as scans are. Bits and grey bytes are kept as they are decoded; others are looked up a row
//! at a time. `image` would hold a second copy, and give each bit a byte.

use std::io::Cursor;

use aog_vision::Image;
use png::{BitDepth, ColorType, Decoder, Info};

use super::exif;
use super::limits::check_room;
use super::rgb::on_white;

/// Nothing for any other file, or for one with a fault, which the general path then names.
pub(super) fn decode(bytes: &[u8], max_pixels: u64) -> Option<Image> {
    let mut reader = Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let info = reader.info();
    let is_plain = !info.interlaced && exif::of_png(bytes).is_none() && info.animation_control.is_none();
    if !is_plain || u64::from(info.width) * u64::from(info.height) > max_pixels {
        return None;
    }
    let [width, height] = [info.width, info.height].map(|side| side as usize);
    let depth = info.bit_depth as usize;
    let colours = colours(info)?;
    let has_levels = info.color_type == ColorType::Grayscale && info.bit_depth == BitDepth::Eight;
    let size = reader.output_buffer_size()?;
    check_room(size as u64).ok()?;
    let mut packed = vec![0; size];
    let stride = reader.next_frame(&mut packed).ok()?.line_size;
    let indices = || {
        let index = move |row: &[u8], x: usize| usize::from(row[x * depth / 8] << (x * depth % 8) >> (8 - depth));
        packed.chunks_exact(stride).flat_map(move |row| (0..width).map(move |x| index(row, x)))
    };
    let image = if depth == 1 {
        Image::from_bits(width, height, packed, [colours[0], colours[1]])
    } else if has_levels {
        Image::from_grey(width, height, packed)
    } else if colours.iter().all(|colour| *colour == [colour[0]; 3]) {
        let mut levels = Vec::with_capacity(width * height);
        indices().for_each(|index| levels.push(colours[index][0]));
        Image::from_grey(width, height, levels)
    } else {
        let mut pixels = Vec::with_capacity(width * height);
        indices().for_each(|index| pixels.push(colours[index]));
        Image::from_rgb(width, height, pixels.into_flattened())
    };
    image.ok()
}

/// The colour of each value. Those beyond the palette are black.
fn colours(info: &Info) -> Option<[[u8; 3]; 256]> {
    let greatest = (1 << info.bit_depth as usize) - 1;
    let colours: Vec<[u8; 3]> = match (info.color_type, info.trns.as_deref()) {
        _ if info.bit_depth == BitDepth::Sixteen => return None,
        (ColorType::Grayscale, None) => (0..=greatest).map(|level| [(255 * level / greatest) as u8; 3]).collect(),
        (ColorType::Indexed, opacities) => {
            let opacities = opacities.unwrap_or_default().iter().copied().chain(std::iter::repeat(u8::MAX));
            let palette = info.palette.as_deref()?.as_chunks().0.iter().zip(opacities);
            palette.map(|(&[red, green, blue], opacity)| on_white([red, green, blue, opacity])).collect()
        }
        _ => return None,
    };
    Some(std::array::from_fn(|value| colours.get(value).copied().unwrap_or_default()))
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
