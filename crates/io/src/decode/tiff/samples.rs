//! The less usual pixels of a TIFF: palettes, few or many bits of grey, grey with alpha, and JPEG's YCbCr.

use std::io::{Read, Seek};

use image::{DynamicImage, ImageBuffer};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use crate::Cause;

/// The planar configuration in which each channel is stored apart.
pub(super) const PLANES: u16 = 2;

/// `palette` holds all reds, then all greens, then all blues.
pub(super) fn decode(mut decoder: Decoder<impl Read + Seek>, palette: Option<&[u16]>) -> Result<DynamicImage, Cause> {
    let (width, height) = decoder.dimensions().map_err(cause)?;
    let kind = decoder.colortype().map_err(cause)?;
    let unsupported = || Cause::BadImage(format!("a TIFF of {kind:?} pixels; save it as grey or RGB"));
    if matches!(kind, ColorType::Multiband { num_samples: 3.., .. }) {
        return Err(unsupported());
    }
    let grey = |levels| ImageBuffer::from_vec(width, height, levels).map(DynamicImage::ImageLuma8);
    let deep = |levels| ImageBuffer::from_vec(width, height, levels).map(DynamicImage::ImageLuma16);
    let rgb = |samples| ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageRgb8);
    let is_interleaved = decoder.find_tag_unsigned(Tag::PlanarConfiguration).ok().flatten() != Some(PLANES);
    let image = match (kind, decoder.read_image().map_err(cause)?) {
        (ColorType::Gray(bits @ (1 | 2 | 4 | 8)), DecodingResult::U8(packed)) => {
            let values = unpacked(&packed, bits.into(), width as usize);
            match palette {
                Some(palette) => rgb(coloured(values, palette)),
                None => grey(values.map(|level| (255 * level / ((1 << bits) - 1)) as u8).collect()),
            }
        }
        (ColorType::Gray(_), samples) => widened(samples).and_then(deep),
        (ColorType::RGB(_), samples) if is_interleaved => {
            widened(samples).and_then(|it| ImageBuffer::from_vec(width, height, it)).map(DynamicImage::ImageRgb16)
        }
        (ColorType::Multiband { bit_depth: 8, num_samples: 2 }, DecodingResult::U8(samples)) => {
            ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageLumaA8)
        }
        (ColorType::Multiband { bit_depth: 16, num_samples: 2 }, DecodingResult::U16(samples)) => {
            ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageLumaA16)
        }
        (ColorType::YCbCr(8), DecodingResult::U8(samples)) => {
            rgb(samples.as_chunks().0.iter().flat_map(from_luma_and_chroma).collect())
        }
        _ => None,
    };
    image.ok_or_else(unsupported)
}

fn widened(samples: DecodingResult) -> Option<Vec<u16>> {
    Some(match samples {
        DecodingResult::I8(levels) => fitted(&levels, f64::from, false),
        DecodingResult::I16(levels) => fitted(&levels, f64::from, false),
        DecodingResult::I32(levels) => fitted(&levels, f64::from, false),
        DecodingResult::U32(levels) => fitted(&levels, f64::from, false),
        DecodingResult::I64(levels) => fitted(&levels, |level| level as f64, false),
        DecodingResult::U64(levels) => fitted(&levels, |level| level as f64, false),
        DecodingResult::F16(levels) => fitted(&levels, f64::from, true),
        DecodingResult::F32(levels) => fitted(&levels, f64::from, true),
        DecodingResult::F64(levels) => fitted(&levels, f64::from, true),
        DecodingResult::U8(_) | DecodingResult::U16(_) => return None,
    })
}

/// Each row starts at a whole byte.
fn unpacked(packed: &[u8], bits: usize, width: usize) -> impl Iterator<Item = usize> {
    let value = move |row: &[u8], x: usize| usize::from(row[x * bits / 8] << (x * bits % 8) >> (8 - bits));
    packed.chunks_exact((width * bits).div_ceil(8)).flat_map(move |row| (0..width).map(move |x| value(row, x)))
}

fn coloured(indices: impl Iterator<Item = usize>, palette: &[u16]) -> Vec<u8> {
    // The samples have 16 bits, but old programs wrote 8.
    let shift = if palette.iter().any(|&sample| sample > 255) { 8 } else { 0 };
    let sample = |at: usize| palette.get(at).map_or(0, |sample| (sample >> shift) as u8);
    indices.flat_map(|index| [0, 1, 2].map(|channel| sample(channel * (palette.len() / 3) + index))).collect()
}

/// Floats usually run from 0 to 1. Other whole numbers that fit 16 bits stay as they are, since they may be ids, and the
/// rest are stretched over that range.
fn fitted<Level: Copy>(levels: &[Level], value: impl Fn(Level) -> f64, is_float: bool) -> Vec<u16> {
    let finite = || levels.iter().map(|&level| value(level)).filter(|value| value.is_finite());
    let (least, most) = match finite().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it))) {
        (0.0.., ..=1.0) if is_float => (0.0, 1.0),
        (0.0.., ..=65_535.0) if finite().all(|value| value.fract() == 0.0) => (0.0, 65_535.0),
        range => range,
    };
    levels.iter().map(|&level| ((value(level) - least) / (most - least) * 65_535.0).round() as u16).collect()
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
