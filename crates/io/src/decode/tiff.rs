//! TIFF: any page, and the kinds of pixel that scanners and microscopes write but `image` does not read.
//!
//! `image` reads only a file's first directory, and `tiff` reads neither palettes nor bytes filled from their lowest bit.
//! So both are shown a [`Patched`] file, in which the wanted page is the first and has neither.

mod bilevel;
mod directories;
mod notes;
mod numbers;
mod patched;
mod samples;
mod stack;

use std::io::{BufReader, Seek};

use aog_vision::Image;
use image::codecs::tiff::TiffDecoder;
use image::metadata::Orientation;
use tiff::ColorType;
use tiff::decoder::{Decoder, Limits};
use tiff::tags::Tag;

pub(crate) use self::notes::TiffNotes;
use self::patched::{Patched, Source};
use self::samples::{PLANES, cause};
pub(crate) use self::stack::Stack;
use super::composite::Composite;
use super::limits::{check_size, most_bytes};
use super::pixels::read_pixels;
use super::raster::Raster;
use crate::Cause;
use crate::error::image_cause;
use crate::turn::Turn;

const LOWEST_BIT_FIRST: u16 = 2;
const UNSIGNED: u16 = 1;

/// A description that does not fit the file, as where each channel has a file of its own, is passed over.
pub(super) fn stack(file: &mut dyn Source) -> Stack {
    let planes = count_planes(file);
    let declared = (planes > 1).then(|| Stack::declared(&TiffNotes::read(file)?)).flatten();
    declared.filter(|stack| stack.planes == planes).unwrap_or(Stack::plain(planes))
}

fn count_planes(file: &mut dyn Source) -> usize {
    directories::pages(file, usize::MAX).map_or(1, |pages| pages.len().max(1))
}

/// The upright pixels of a page, counted from 1, with all its channels.
pub(super) fn photo(file: &mut dyn Source, page: usize, max_pixels: u64) -> Result<(Raster, Turn), Cause> {
    let notes = TiffNotes::read(file);
    // Only a file with channels need be walked to its end.
    let has_channels = notes.as_ref().and_then(Stack::declared).is_some_and(|stack| stack.channels > 1);
    let stack = if has_channels { stack(file) } else { Stack::plain(page) };
    if page == 0 || page > stack.pages() {
        return Err(Cause::NoSuchPage { page, pages: self::stack(file).pages() });
    }
    let (mut channels, orientation) = decode(file, stack.first_plane(page), max_pixels)?;
    let mut raster = if channels.len() == 1 && stack.channels == 1 {
        channels.swap_remove(0)
    } else {
        let mut composite = Composite::like(&channels[0])?;
        channels.into_iter().try_for_each(|channel| composite.add(channel))?;
        for plane in stack.planes_of(page).skip(1) {
            decode(file, plane, max_pixels)?.0.into_iter().try_for_each(|channel| composite.add(channel))?;
        }
        composite.finish()
    };
    if let Some([offset, factor]) = notes.and_then(|notes| notes.calibration()) {
        raster.own = raster.take_levels().map(|all| all.into_iter().map(|level| offset + factor * level).collect());
    }
    Ok(raster.upright(orientation))
}

/// The upright pixels of a plane's first channel.
pub(super) fn plane(file: &mut dyn Source, plane: usize, max_pixels: u64) -> Result<(Raster, Turn), Cause> {
    let (mut channels, orientation) = decode(file, plane, max_pixels)?;
    Ok(channels.swap_remove(0).upright(orientation))
}

/// At least one channel, as it is stored.
fn decode(file: &mut dyn Source, plane: usize, max_pixels: u64) -> Result<(Vec<Raster>, Orientation), Cause> {
    decode_page(file, plane, max_pixels).map_err(|cause| match cause {
        Cause::BadImage(fault) => {
            Cause::BadImage(format!("{fault}; `tiffcp -s -p contig -c lzw FILE new.tif` may mend it"))
        }
        other => other,
    })
}

/// An upright page of one bit a pixel, kept as bits. Nothing for any other, or for one with a fault, which [`photo`] names.
pub(super) fn two_tone(file: &mut dyn Source, page: usize, max_pixels: u64) -> Option<(Image, Turn)> {
    if TiffNotes::read(file).as_ref().and_then(Stack::declared).is_some_and(|stack| stack.channels > 1) {
        return None;
    }
    let mut plane = Plane::find(file, page, max_pixels).ok().filter(|plane| plane.kind == ColorType::Gray(1))?;
    let turn = Turn::of(plane.orientation);
    let image = bilevel::decode(open(&mut plane.file, max_pixels).ok()?, plane.palette.as_deref(), turn)?;
    Some((image, turn))
}

fn decode_page(file: &mut dyn Source, page: usize, max_pixels: u64) -> Result<(Vec<Raster>, Orientation), Cause> {
    let Plane { mut file, kind, is_unsigned, palette, orientation } = Plane::find(file, page, max_pixels)?;
    let is_usual = match kind {
        ColorType::Gray(bits) => matches!(bits, 1 | 8 | 16) && is_unsigned && palette.is_none(),
        ColorType::YCbCr(_) | ColorType::Multiband { .. } => false,
        ColorType::RGB(bits) => matches!(bits, 8 | 16) && is_unsigned,
        _ => true,
    };
    let channels = match is_usual {
        true => {
            let decoder = TiffDecoder::new(buffered(&mut file)).map_err(image_cause)?;
            vec![Raster::plain(read_pixels(Box::new(decoder), max_pixels)?.0)]
        }
        false => samples::decode(open(&mut file, max_pixels)?, palette.as_deref())?,
    };
    Ok((channels, orientation))
}

/// A plane that is ready for a decoder.
struct Plane<'a> {
    file: Patched<'a>,
    kind: ColorType,
    is_unsigned: bool,
    palette: Option<Vec<u16>>,
    orientation: Orientation,
}

impl<'a> Plane<'a> {
    fn find(file: &'a mut dyn Source, page: usize, max_pixels: u64) -> Result<Self, Cause> {
        let mut pages = directories::pages(file, page)?;
        if page == 0 || pages.len() < page {
            return Err(Cause::NoSuchPage { page, pages: count_planes(file) });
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
        let kind = decoder.colortype().map_err(cause)?;
        let mut list = |tag| decoder.find_tag_unsigned_vec::<u64>(tag).ok().flatten().unwrap_or_default();
        let strips = [list(Tag::StripOffsets), list(Tag::TileOffsets)].concat().into_iter();
        let strips = strips.zip([list(Tag::StripByteCounts), list(Tag::TileByteCounts)].concat());
        drop(decoder);
        if is_reversed {
            file.reverse_bits(strips.map(|(start, length)| start..start.saturating_add(length)).collect());
        }
        file.rewind()?;
        Ok(Self { file, kind, is_unsigned, palette, orientation: orientation.unwrap_or(Orientation::NoTransforms) })
    }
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
