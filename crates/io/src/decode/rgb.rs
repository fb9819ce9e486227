//! From any channels and depth to 8-bit RGB.

use aog_vision::Image;
use image::DynamicImage;

use crate::Cause;

/// Cameras store samples of these depths unscaled in 16-bit files.
const SENSOR_BITS: [u32; 4] = [8, 10, 12, 14];
const PIXELS_PER_HOT_ONE: usize = 20_000;

pub(super) fn to_photo(image: DynamicImage) -> Result<Image, Cause> {
    let width = image.width() as usize;
    let height = image.height() as usize;
    let colour = image.color();
    let rgb = if let DynamicImage::ImageLuma16(grey) = &image {
        let shift = spare_bits(grey.iter().copied());
        grey.iter().flat_map(|level| [(level >> shift).min(255) as u8; 3]).collect()
    } else if colour.bytes_per_pixel() == 2 * colour.channel_count() {
        narrow(&image.into_rgba16())
    } else if colour.has_alpha() {
        image.into_rgba8().pixels().flat_map(|pixel| on_white(pixel.0)).collect()
    } else {
        image.into_rgb8().into_raw()
    };
    Image::from_rgb(width, height, rgb).map_err(|error| Cause::BadImage(error.to_string()))
}

/// The mean of each pixel's colours, if they have 16 bits.
pub(super) fn deep_levels(image: &DynamicImage) -> Option<Vec<u16>> {
    let samples = image.as_flat_samples_u16()?.samples;
    let colours = if image.color().has_color() { 3 } else { 1 };
    let mean = |pixel: &[u16]| (pixel[..colours].iter().map(|&it| usize::from(it)).sum::<usize>() / colours) as u16;
    Some(samples.chunks_exact(image.color().channel_count().into()).map(mean).collect())
}

/// The bits beyond 8 of the smallest usual range that holds all but hot pixels, so that 12-bit data is not black.
fn spare_bits(levels: impl Iterator<Item = u16>) -> u32 {
    let mut by_bits = [0usize; 17];
    levels.for_each(|level| by_bits[(u16::BITS - level.leading_zeros()) as usize] += 1);
    let above = |bits: u32| by_bits[bits as usize + 1..].iter().sum::<usize>();
    // On black, a few bright pixels are all that there is to see.
    SENSOR_BITS.into_iter().find(|&bits| above(bits) <= above(0) / PIXELS_PER_HOT_ONE).unwrap_or(16) - 8
}

fn narrow(rgba: &[u16]) -> Vec<u8> {
    let (pixels, _) = rgba.as_chunks::<4>();
    let shift = spare_bits(pixels.iter().map(|&[red, green, blue, _]| red.max(green).max(blue)));
    let eight_bit = |&[red, green, blue, alpha]: &[u16; 4]| [red >> shift, green >> shift, blue >> shift, alpha >> 8];
    pixels.iter().flat_map(|pixel| on_white(eight_bit(pixel).map(|sample| sample.min(255) as u8))).collect()
}

pub(super) fn on_white([red, green, blue, alpha]: [u8; 4]) -> [u8; 3] {
    [red, green, blue].map(|sample| 255 - ((u32::from(255 - sample) * u32::from(alpha) + 127) / 255) as u8)
}
