//! TIFF: any page, and the kinds of pixel that scanners and microscopes write but `image` does not read.
//!
//! `image` reads only a file's first directory, and `tiff` reads neither palettes nor bytes filled from their lowest bit.
//! So both are shown a [`Patched`] file, in which the wanted page is the first and has neither.

mod directories;
mod notes;
mod patched;
mod samples;

use std::io::{BufReader, Seek};

use image::DynamicImage;
use image::codecs::tiff::TiffDecoder;
use image::metadata::Orientation;
use tiff::ColorType;
use tiff::decoder::{Decoder, Limits};
use tiff::tags::Tag;

pub(crate) use self::notes::TiffNotes;
use self::patched::{Patched, Source};
use self::samples::{PLANES, cause};
use super::limits::{check_size, most_bytes};
use super::pixels::{read_pixels, upright};
use crate::Cause;
use crate::error::image_cause;
use crate::turn::Turn;

const LOWEST_BIT_FIRST: u16 = 2;
const UNSIGNED: u16 = 1;

pub(super) fn count_pages(file: &mut dyn Source) -> usize {
    directories::pages(file, usize::MAX).map_or(1, |pages| pages.len().max(1))
}

/// The upright pixels of a page, counted from 1.
pub(super) fn decode(file: &mut dyn Source, page: usize, max_pixels: u64) -> Result<(DynamicImage, Turn), Cause> {
    decode_page(file, page, max_pixels).map_err(|cause| match cause {
        Cause::BadImage(fault) => {
            Cause::BadImage(format!("{fault}; `tiffcp -s -p contig -c lzw FILE new.tif` may mend it"))
        }
        other => other,
    })
}

fn decode_page(file: &mut dyn Source, page: usize, max_pixels: u64) -> Result<(DynamicImage, Turn), Cause> {
    let mut pages = directories::pages(file, page)?;
    if page == 0 || pages.len() < page {
        return Err(Cause::NoSuchPage { page, pages: count_pages(file) });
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
        true => read_pixels(Box::new(TiffDecoder::new(buffered(&mut file)).map_err(image_cause)?), max_pixels)?.0,
        false => samples::decode(open(&mut file, max_pixels)?, palette.as_deref())?,
    };
    Ok(upright((image, orientation.unwrap_or(Orientation::NoTransforms))))
}

/// The width and height of the first directory.
pub(super) fn dimensions(file: &mut dyn Source) -> Option<(u32, u32)> {
    Decoder::new(buffered(file)).ok()?.dimensions().ok()
}

/// The one reader that the decoder is compiled for.
fn buffered(file: &mut dyn Source) -> BufReader<&mut dyn Source> {
    BufReader::new(file)
}

fn open(file: &mut dyn Source, max_pixels: u64) -> Result<Decoder<BufReader<&mut dyn Source>>, Cause> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = most_bytes(max_pixels).try_into().unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let mut decoder = Decoder::new(buffered(file)).map_err(cause)?;
    check_size(decoder.dimensions().map_err(cause)?, max_pixels)?;
    Ok(decoder.with_limits(limits))
}
