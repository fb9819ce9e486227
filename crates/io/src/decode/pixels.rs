//! From a decoder of any format to pixels, within the limits.

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder};

use super::exif;
use super::limits::{check_room, check_size, decoder_limits};
use crate::Cause;
use crate::error::image_cause;

/// The pixels as they are stored, and how they are to be turned.
pub(super) fn read_pixels(
    mut decoder: Box<dyn ImageDecoder + '_>,
    max_pixels: u64,
) -> Result<(DynamicImage, Option<Orientation>), Cause> {
    decoder.set_limits(decoder_limits(max_pixels)).map_err(image_cause)?;
    check_size(decoder.dimensions(), max_pixels)?;
    let (width, height) = decoder.dimensions();
    let copy =
        if decoder.color_type() == image::ColorType::Rgb8 { 0 } else { 3 * u64::from(width) * u64::from(height) };
    check_room(decoder.total_bytes().saturating_add(copy))?;
    // Broken metadata is no reason to refuse good pixels.
    let orientation = decoder.exif_metadata().ok().flatten().and_then(|block| exif::orientation(&block));
    Ok((DynamicImage::from_decoder(decoder).map_err(image_cause)?, orientation))
}
