//! An image file's bytes, its format, and the decoder for that.

use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use image::codecs::bmp::BmpDecoder;
use image::codecs::gif::GifDecoder;
use image::codecs::jpeg::JpegDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::pnm::PnmDecoder;
use image::codecs::webp::WebPDecoder;
use image::error::ImageFormatHint;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageResult};

use super::limits::{check_size, decoder_limits, guarded, most_bytes};
use super::pixels::read_pixels;
use super::raster::Raster;
use super::{exif, jpeg, tiff};
use crate::error::image_cause;
use crate::turn::Turn;
use crate::{Cause, foreign};

/// Enough of a file's start to tell its format.
const SIGNATURE_BYTES: u64 = 32;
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
        let format = format_of(&bytes).map_err(|cause| match cause {
            Cause::NotAnImage => foreign::refusal(path).unwrap_or(cause),
            other => other,
        })?;
        if file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)? as u64 == HEAD_BYTES {
            let size = match format {
                ImageFormat::Tiff => tiff::dimensions(&mut Cursor::new(&bytes[..])),
                _ => decoder(&bytes, format, max_pixels).ok().map(|decoder| decoder.dimensions()),
            };
            size.map_or(Ok(()), |size| check_size(size, max_pixels))?;
            // No image of this size needs more; what follows it, such as a phone's video, is left unread.
            file.take(most_bytes(max_pixels)).read_to_end(&mut bytes)?;
        }
        Self::new(bytes)
    }

    pub(crate) fn new(bytes: Vec<u8>) -> Result<Self, Cause> {
        Ok(Self { format: format_of(&bytes)?, bytes })
    }

    /// The upright pixels, in the file's own channels and depth.
    pub(crate) fn decode(&self, max_pixels: u64) -> Result<DynamicImage, Cause> {
        let (raster, _) = match self.format {
            ImageFormat::Tiff => guarded(|| tiff::plane(&mut Cursor::new(&self.bytes[..]), 1, max_pixels)),
            _ => self.photo(max_pixels),
        }?;
        Ok(raster.image)
    }

    /// The same, but with a TIFF's channels mixed.
    pub(super) fn photo(&self, max_pixels: u64) -> Result<(Raster, Turn), Cause> {
        guarded(|| match self.format {
            ImageFormat::Tiff => tiff::photo(&mut Cursor::new(&self.bytes[..]), 1, max_pixels),
            ImageFormat::Jpeg if jpeg::lacks_end(&self.bytes) => {
                let header = decoder(&self.bytes, self.format, max_pixels).map_err(|_| Cause::CutShort)?;
                check_size(header.dimensions(), max_pixels)?;
                upright(&jpeg::ended(&self.bytes).ok_or(Cause::CutShort)?, self.format, max_pixels)
            }
            format => upright(&self.bytes, format, max_pixels),
        })
    }
}

fn upright(bytes: &[u8], format: ImageFormat, max_pixels: u64) -> Result<(Raster, Turn), Cause> {
    let (image, orientation) = read_pixels(decoder(bytes, format, max_pixels).map_err(image_cause)?, max_pixels)?;
    Ok(Raster::plain(image).upright(orientation.or_else(|| exif::of_png(bytes)).unwrap_or(Orientation::NoTransforms)))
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

/// Each decoder is built for this one reader, since every further type would compile all of them again.
fn decoder(bytes: &[u8], format: ImageFormat, max_pixels: u64) -> ImageResult<Box<dyn ImageDecoder + '_>> {
    let source = Cursor::new(bytes);
    Ok(match format {
        ImageFormat::Png => Box::new(PngDecoder::with_limits(source, decoder_limits(max_pixels))?),
        ImageFormat::Jpeg => Box::new(JpegDecoder::new(source)?),
        ImageFormat::Bmp => Box::new(BmpDecoder::new(source)?),
        ImageFormat::Gif => Box::new(GifDecoder::new(source)?),
        ImageFormat::Pnm => Box::new(PnmDecoder::new(source)?),
        ImageFormat::WebP => Box::new(WebPDecoder::new(source)?),
        other => return Err(ImageError::Unsupported(ImageFormatHint::Exact(other).into())),
    })
}
