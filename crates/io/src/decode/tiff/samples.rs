//! The less usual pixels of a TIFF: palettes, few or many bits, several channels, grey with alpha, and JPEG's YCbCr.

use std::io::{Read, Seek};

use image::{DynamicImage, ImageBuffer};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::numbers::Numbers;
use crate::Cause;
use crate::decode::raster::Raster;

/// The planar configuration in which each channel is stored apart.
pub(super) const PLANES: u16 = 2;

/// One raster, or one for each channel. `palette` holds all reds, then all greens, then all blues.
pub(super) fn decode(mut decoder: Decoder<impl Read + Seek>, palette: Option<&[u16]>) -> Result<Vec<Raster>, Cause> {
    /// The kinds of extra sample that are opacity. Any other is data.
    const ALPHAS: [u16; 2] = [1, 2];
    let (width, height) = decoder.dimensions().map_err(cause)?;
    let kind = decoder.colortype().map_err(cause)?;
    let extras = decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples).ok().flatten().unwrap_or_default();
    let alphas = extras.iter().rev().take_while(|extra| ALPHAS.contains(extra)).count();
    let is_interleaved = decoder.find_tag_unsigned(Tag::PlanarConfiguration).ok().flatten() != Some(PLANES);
    let mut samples = DecodingResult::U8(Vec::new());
    decoder.read_image_to_buffer(&mut samples).map_err(cause)?;
    let grey = |levels| ImageBuffer::from_vec(width, height, levels).map(DynamicImage::ImageLuma8);
    let rgb = |samples| ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageRgb8);
    let only = |image: Option<DynamicImage>| Some(vec![Raster::plain(image?)]);
    let is_veiled = is_interleaved && alphas == 1;
    let rasters = match (kind, samples) {
        (ColorType::Gray(bits @ (1 | 2 | 4 | 8)), DecodingResult::U8(packed)) => {
            let values = unpacked(&packed, bits.into(), width as usize);
            only(match palette {
                Some(palette) => rgb(coloured(values, palette)),
                None => grey(values.map(|level| (255 * level / ((1 << bits) - 1)) as u8).collect()),
            })
        }
        (ColorType::Multiband { bit_depth: 8, num_samples: 2 }, DecodingResult::U8(samples)) if is_veiled => {
            only(ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageLumaA8))
        }
        (ColorType::Multiband { bit_depth: 16, num_samples: 2 }, DecodingResult::U16(samples)) if is_veiled => {
            only(ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageLumaA16))
        }
        (ColorType::YCbCr(8), DecodingResult::U8(samples)) if is_interleaved => {
            only(rgb(samples.as_chunks().0.iter().flat_map(from_luma_and_chroma).collect()))
        }
        (ColorType::Gray(_) | ColorType::RGB(_) | ColorType::Multiband { .. }, samples) => {
            widened(&Numbers::of(&samples), kind, (width, height), is_interleaved, alphas)
        }
        _ => None,
    };
    rasters.ok_or_else(|| {
        let pixel = format!("{} × {} bits a pixel", kind.num_samples(), kind.bit_depth());
        Cause::BadImage(format!("a TIFF of a rare kind, with {pixel}; save it as grey or RGB of 8 or 16 bits"))
    })
}

/// Nothing if the samples are packed.
fn widened(
    all: &Numbers,
    kind: ColorType,
    (width, height): (u32, u32),
    is_interleaved: bool,
    alphas: usize,
) -> Option<Vec<Raster>> {
    let pixels = width as usize * height as usize;
    let bands = usize::from(kind.num_samples());
    if all.count != pixels * bands || !matches!(kind.bit_depth(), 8 | 16 | 32 | 64) {
        return None;
    }
    let place = |pixel: usize, band: usize| if is_interleaved { pixel * bands + band } else { band * pixels + pixel };
    if let ColorType::RGB(_) = kind {
        let colours = all.picked(all.count, |at| place(at / bands, at % bands));
        let image = DynamicImage::ImageRgb16(ImageBuffer::from_vec(width, height, colours.fitted())?);
        return Some(vec![Raster { image, own: Some(colours.means(bands)) }]);
    }
    let channel = |band: usize| {
        let levels = all.picked(pixels, move |pixel| place(pixel, band));
        let image = DynamicImage::ImageLuma16(ImageBuffer::from_vec(width, height, levels.fitted())?);
        Some(Raster { image, own: Some(levels.means(1)) })
    };
    (0..bands.saturating_sub(alphas).max(1)).map(channel).collect()
}

/// Each row starts at a whole byte.
fn unpacked(packed: &[u8], bits: usize, width: usize) -> impl Iterator<Item = usize> {
    let value = move |row: &[u8], x: usize| usize::from(row[x * bits / 8] << (x * bits % 8) >> (8 - bits));
    packed.chunks_exact((width * bits).div_ceil(8)).flat_map(move |row| (0..width).map(move |x| value(row, x)))
}

pub(super) fn coloured(indices: impl Iterator<Item = usize>, palette: &[u16]) -> Vec<u8> {
    // The samples have 16 bits, but old programs wrote 8.
    let shift = if palette.iter().any(|&sample| sample > 255) { 8 } else { 0 };
    let sample = |at: usize| palette.get(at).map_or(0, |sample| (sample >> shift) as u8);
    indices.flat_map(|index| [0, 1, 2].map(|channel| sample(channel * (palette.len() / 3) + index))).collect()
}

/// As JPEG defines them, over the full range.
fn from_luma_and_chroma(&[luma, blue, red]: &[u8; 3]) -> [u8; 3] {
    let luma = f32::from(luma);
    let blue = f32::from(blue) - 128.0;
    let red = f32::from(red) - 128.0;
    [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue].map(|it| it.round() as u8)
}

pub(super) fn cause(error: tiff::TiffError) -> Cause {
    match error {
        tiff::TiffError::IoError(error) => error.into(),
        other => Cause::BadImage(other.to_string()),
    }
}
