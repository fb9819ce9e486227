//! TIFF: any page, and the kinds of pixel that scanners and microscopes write but `image` does not read.

mod directories;
mod patched;
mod samples;

use std::io::{BufReader, Read, Seek};

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat};
use tiff::ColorType;
use tiff::decoder::{Decoder, Limits};
use tiff::tags::Tag;

use self::patched::Patched;
use super::file::{check_size, decode_stored, most_bytes, upright};
use crate::Cause;
use crate::turn::Turn;

const LOWEST_BIT_FIRST: u16 = 2;
const PLANES: u16 = 2;
const UNSIGNED: u16 = 1;

pub(super) fn count_pages(file: &mut (impl Read + Seek)) -> usize {
    directories::pages(file, usize::MAX).map_or(1, |pages| pages.len().max(1))
}

/// The upright pixels of a page, counted from 1.
pub(super) fn decode(file: impl Read + Seek, page: usize, max_pixels: u64) -> Result<(DynamicImage, Turn), Cause> {
    decode_page(file, page, max_pixels).map_err(|cause| match cause {
        Cause::BadImage(fault) => {
            Cause::BadImage(format!("{fault}; `tiffcp -s -p contig -c lzw FILE new.tif` may mend it"))
        }
        other => other,
    })
}

fn decode_page(mut file: impl Read + Seek, page: usize, max_pixels: u64) -> Result<(DynamicImage, Turn), Cause> {
    let mut pages = directories::pages(&mut file, page)?;
    if page == 0 || pages.len() < page {
        return Err(Cause::NoSuchPage { page, pages: count_pages(&mut file) });
    }
    let directories::Page { patches, has_palette } = pages.swap_remove(page - 1);
    let mut file = Patched::new(file, patches)?;
    let mut decoder = open(&mut file, max_pixels)?;
    let mut tag = |tag| decoder.find_tag_unsigned_vec::<u16>(tag).ok().flatten().unwrap_or_default();
    let is_reversed = tag(Tag::FillOrder) == [LOWEST_BIT_FIRST];
    let is_unsigned = tag(Tag::SampleFormat).iter().all(|&format| format == UNSIGNED);
    let orientation = tag(Tag::Orientation).first().and_then(|&tag| Orientation::from_exif(tag.try_into().ok()?));
    // The decoder panics on these.
    if tag(Tag::PlanarConfiguration) == [PLANES]
        && tag(Tag::SamplesPerPixel) > vec![1]
        && !tag(Tag::TileWidth).is_empty()
    {
        return Err(Cause::BadImage("a TIFF with tiles in separate planes".to_owned()));
    }
    let palette = has_palette.then(|| tag(Tag::ColorMap));
    let is_usual = match decoder.colortype().map_err(cause)? {
        ColorType::Gray(bits) => matches!(bits, 1 | 8 | 16) && is_unsigned && !has_palette,
        ColorType::YCbCr(_) | ColorType::Multiband { .. } => false,
        ColorType::RGB(bits) => matches!(bits, 8 | 16) && is_unsigned,
        _ => true,
    };
    let mut list = |tag| decoder.find_tag_unsigned_vec::<u64>(tag).ok().flatten().unwrap_or_default();
    let strips = [list(Tag::StripOffsets), list(Tag::TileOffsets)].concat().into_iter();
    let strips = strips.zip([list(Tag::StripByteCounts), list(Tag::TileByteCounts)].concat());
    drop(decoder);
    if is_reversed {
        file.reverse_bits(strips.map(|(start, length)| start..start.saturating_add(length)).collect());
    }
    file.rewind()?;
    let image = match is_usual {
        true => decode_stored(BufReader::new(file), ImageFormat::Tiff, max_pixels)?.0,
        false => samples::decode(open(&mut file, max_pixels)?, palette.as_deref())?,
    };
    Ok(upright((image, orientation.unwrap_or(Orientation::NoTransforms))))
}

fn open<File: Read + Seek>(file: File, max_pixels: u64) -> Result<Decoder<BufReader<File>>, Cause> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = most_bytes(max_pixels).try_into().unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let mut decoder = Decoder::new(BufReader::new(file)).map_err(cause)?;
    check_size(decoder.dimensions().map_err(cause)?, max_pixels)?;
    Ok(decoder.with_limits(limits))
}

fn cause(error: tiff::TiffError) -> Cause {
    match error {
        tiff::TiffError::IoError(error) => error.into(),
        other => Cause::BadImage(other.to_string()),
    }
}
