//! From a file to upright pixels.

mod indexed;
mod palette;

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use aog_vision::Image;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

pub(crate) use self::palette::palette_indices;
use crate::error::image_cause;
use crate::{Cause, Error, ReadSettings};

/// Enough of a file's start to tell its format.
const SIGNATURE_BYTES: u64 = 32;
/// The widest pixel is four 32-bit channels.
const MAX_PIXEL_BYTES: u64 = 16;
/// What a decoder may allocate beside the pixels.
const DECODER_BYTES: u64 = 64 << 20;
/// Cameras store samples of these depths unscaled in 16-bit files.
const SENSOR_BITS: [u32; 4] = [8, 10, 12, 14];

/// Reads a photo as upright 8-bit RGB, within the default limits.
///
/// The format is told by the contents, not the extension. Transparent pixels are laid on white.
pub fn read_image(path: impl AsRef<Path>) -> Result<Image, Error> {
    read_image_with(path, &ReadSettings::default())
}

/// [`read_image`] within the given limits.
pub fn read_image_with(path: impl AsRef<Path>, settings: &ReadSettings) -> Result<Image, Error> {
    let path = path.as_ref();
    let read = || {
        let file = ImageFile::read(path)?;
        indexed::decode(&file.bytes, settings.max_pixels)
            .map_or_else(|| to_photo(file.decode(settings.max_pixels)?), Ok)
    };
    read().map_err(|cause| Error::new(path, cause))
}

/// The bytes of a file of a known image format.
pub(crate) struct ImageFile {
    pub(crate) bytes: Vec<u8>,
    pub(crate) format: ImageFormat,
}

impl ImageFile {
    pub(crate) fn read(path: &Path) -> Result<Self, Cause> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        if file.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut bytes)? == 0 {
            return Err(Cause::Empty);
        }
        let format = image::guess_format(&bytes).ok().filter(ImageFormat::reading_enabled).ok_or(Cause::NotAnImage)?;
        file.read_to_end(&mut bytes)?;
        if format == ImageFormat::Jpeg && jpeg_is_cut_short(&bytes) {
            return Err(Cause::CutShort);
        }
        Ok(Self { bytes, format })
    }

    /// The upright pixels, in the file's own channels and depth.
    pub(crate) fn decode(&self, max_pixels: u64) -> Result<DynamicImage, Cause> {
        let mut reader = ImageReader::with_format(Cursor::new(&self.bytes), self.format);
        let mut limits = Limits::no_limits();
        let pixels = max_pixels.max(ReadSettings::default().max_pixels);
        limits.max_alloc = Some(pixels.saturating_mul(MAX_PIXEL_BYTES).saturating_add(DECODER_BYTES));
        reader.limits(limits);
        let mut decoder = reader.into_decoder().map_err(image_cause)?;
        let (width, height) = decoder.dimensions();
        if u64::from(width) * u64::from(height) > max_pixels {
            return Err(Cause::TooManyPixels { width, height, limit: max_pixels });
        }
        // Broken metadata is no reason to refuse good pixels.
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut image = DynamicImage::from_decoder(decoder).map_err(image_cause)?;
        image.apply_orientation(orientation);
        Ok(image)
    }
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

fn to_photo(image: DynamicImage) -> Result<Image, Cause> {
    let (width, height, colour) = (image.width() as usize, image.height() as usize, image.color());
    let rgb = if colour.bytes_per_pixel() == 2 * colour.channel_count() {
        narrow(&image.into_rgba16())
    } else if colour.has_alpha() {
        image.into_rgba8().pixels().flat_map(|pixel| on_white(pixel.0)).collect()
    } else {
        image.into_rgb8().into_raw()
    };
    Image::from_rgb(width, height, rgb).map_err(|error| Cause::BadImage(error.to_string()))
}

/// 16-bit RGBA as 8-bit RGB, over the smallest usual range that holds it, so that 12-bit data is not black.
fn narrow(rgba: &[u16]) -> Vec<u8> {
    let (pixels, _) = rgba.as_chunks::<4>();
    let peak = pixels.iter().map(|&[red, green, blue, _]| red.max(green).max(blue)).max().unwrap_or(0);
    let shift = SENSOR_BITS.into_iter().find(|&bits| peak >> bits == 0).unwrap_or(16) - 8;
    let eight_bit = |&[red, green, blue, alpha]: &[u16; 4]| [red >> shift, green >> shift, blue >> shift, alpha >> 8];
    pixels.iter().flat_map(|pixel| on_white(eight_bit(pixel).map(|sample| sample as u8))).collect()
}

fn on_white([red, green, blue, alpha]: [u8; 4]) -> [u8; 3] {
    [red, green, blue].map(|sample| 255 - ((u32::from(255 - sample) * u32::from(alpha) + 127) / 255) as u8)
}
