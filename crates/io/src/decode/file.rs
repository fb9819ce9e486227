//! An image file's bytes, its format, and the limits on decoding it.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::tiff;
use crate::error::image_cause;
use crate::turn::Turn;
use crate::{Cause, ReadSettings};

/// Enough of a file's start to tell its format.
const SIGNATURE_BYTES: u64 = 32;
/// The widest pixel is four 32-bit channels.
const MAX_PIXEL_BYTES: u64 = 16;
/// What a decoder may allocate beside the pixels.
const DECODER_BYTES: u64 = 64 << 20;
/// The size of an image is read from this much of a longer file, before the rest is.
const HEAD_BYTES: u64 = 16 << 20;

/// The bytes of a file of a known image format.
pub(crate) struct ImageFile {
    pub(crate) bytes: Vec<u8>,
    pub(crate) format: ImageFormat,
}

impl ImageFile {
    pub(crate) fn read(path: &Path, max_pixels: u64) -> Result<Self, Cause> {
        let mut file = BufReader::new(File::open(path)?);
        let mut bytes = Vec::new();
        file.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut bytes)?;
        let format = format_of(&bytes)?;
        if file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)? as u64 == HEAD_BYTES {
            let size = ImageReader::with_format(Cursor::new(&bytes), format).into_dimensions();
            size.map_or(Ok(()), |size| check_size(size, max_pixels))?;
            // No image of this size needs more; what follows it, such as a phone's video, is left unread.
            file.take(most_bytes(max_pixels)).read_to_end(&mut bytes)?;
        }
        Self::new(bytes)
    }

    pub(crate) fn new(bytes: Vec<u8>) -> Result<Self, Cause> {
        match format_of(&bytes)? {
            ImageFormat::Jpeg if jpeg_is_cut_short(&bytes) => Err(Cause::CutShort),
            format => Ok(Self { bytes, format }),
        }
    }

    /// The upright pixels, in the file's own channels and depth.
    pub(crate) fn decode(&self, max_pixels: u64) -> Result<DynamicImage, Cause> {
        Ok(self.decode_turned(max_pixels)?.0)
    }

    pub(super) fn decode_turned(&self, max_pixels: u64) -> Result<(DynamicImage, Turn), Cause> {
        guarded(|| match self.format {
            ImageFormat::Tiff => tiff::decode(Cursor::new(&self.bytes), 1, max_pixels),
            format => decode_stored(Cursor::new(&self.bytes), format, max_pixels).map(upright),
        })
    }
}

pub(super) fn format_of(start: &[u8]) -> Result<ImageFormat, Cause> {
    let brand = start.get(4..12).and_then(|kind| kind.strip_prefix(b"ftyp"));
    match start {
        [] => Err(Cause::Empty),
        [b'%', b'P', b'D', b'F', ..] => Err(Cause::Pdf),
        [b'I', b'I', 43, 0, ..] | [b'M', b'M', 0, 43, ..] => Ok(ImageFormat::Tiff),
        _ if matches!(brand, Some(b"heic" | b"heix" | b"mif1" | b"msf1" | b"avif")) => Err(Cause::Heif),
        _ => image::guess_format(start).ok().filter(ImageFormat::reading_enabled).ok_or(Cause::NotAnImage),
    }
}

pub(super) fn decode_stored(
    source: impl BufRead + Seek,
    format: ImageFormat,
    max_pixels: u64,
) -> Result<(DynamicImage, Orientation), Cause> {
    let mut reader = ImageReader::with_format(source, format);
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(most_bytes(max_pixels));
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(image_cause)?;
    check_size(decoder.dimensions(), max_pixels)?;
    let (width, height) = decoder.dimensions();
    let copy =
        if decoder.color_type() == image::ColorType::Rgb8 { 0 } else { 3 * u64::from(width) * u64::from(height) };
    check_room(decoder.total_bytes().saturating_add(copy))?;
    // Broken metadata is no reason to refuse good pixels.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((DynamicImage::from_decoder(decoder).map_err(image_cause)?, orientation))
}

pub(super) fn upright((mut image, orientation): (DynamicImage, Orientation)) -> (DynamicImage, Turn) {
    image.apply_orientation(orientation);
    (image, Turn::of(orientation))
}

pub(super) fn check_size((width, height): (u32, u32), limit: u64) -> Result<(), Cause> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Cause::BadImage("it has no pixels".to_owned())),
        pixels if pixels > limit => Err(Cause::TooManyPixels { width, height, limit }),
        pixels => check_room(3 * pixels),
    }
}

/// Decoders end the process when memory is refused, so it is asked for here first.
fn check_room(bytes: u64) -> Result<(), Cause> {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    std::hint::black_box(&trial);
    reserved.map_err(|_| Cause::OutOfMemory(bytes))
}

/// A low limit on pixels is not to refuse a small image for the decoder's own needs.
pub(super) fn most_bytes(max_pixels: u64) -> u64 {
    let pixels = max_pixels.max(ReadSettings::default().max_pixels);
    pixels.saturating_mul(MAX_PIXEL_BYTES).saturating_add(DECODER_BYTES)
}

/// A file that a decoder panics on costs that file, and not the run.
pub(super) fn guarded<T>(decode: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(Cause::BadImage("its decoder gave up".to_owned())))
}

/// The decoder fills what is missing with grey and says nothing, so look for the end marker after the first scan.
fn jpeg_is_cut_short(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut at = 2;
    loop {
        match bytes.get(at..at + 4) {
            None => return true,
            Some([0xff, START_OF_SCAN, ..]) => return !bytes[at..].windows(2).rev().any(|pair| pair == END_OF_IMAGE),
            Some([0xff, 0xff, ..]) => at += 1,
            Some(&[0xff, _, high, low]) => at += 2 + usize::from(u16::from_be_bytes([high, low])),
            Some(_) => return false,
        }
    }
}
