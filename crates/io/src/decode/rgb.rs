//! From any channels and depth to 8-bit RGB.

use aog_vision::Image;
use image::DynamicImage;

use crate::Cause;

/// Cameras store samples of these depths unscaled in 16-bit files.
const SENSOR_BITS: [u32; 4] = [8, 10, 12, 14];

pub(super) fn to_photo(image: DynamicImage) -> Result<Image, Cause> {
    let (width, height, colour) = (image.width() as usize, image.height() as usize, image.color());
    let rgb = if let DynamicImage::ImageLuma16(grey) = &image {
        let shift = spare_bits(grey.iter().copied().max().unwrap_or(0));
        grey.iter().flat_map(|level| [(level >> shift) as u8; 3]).collect()
    } else if colour.bytes_per_pixel() == 2 * colour.channel_count() {
        narrow(&image.into_rgba16())
    } else if colour.has_alpha() {
        image.into_rgba8().pixels().flat_map(|pixel| on_white(pixel.0)).collect()
    } else {
        image.into_rgb8().into_raw()
    };
    Image::from_rgb(width, height, rgb).map_err(|error| Cause::BadImage(error.to_string()))
}

/// The bits beyond 8 of the smallest usual range that holds the brightest sample, so that 12-bit data is not black.
fn spare_bits(peak: u16) -> u32 {
    SENSOR_BITS.into_iter().find(|&bits| peak >> bits == 0).unwrap_or(16) - 8
}

fn narrow(rgba: &[u16]) -> Vec<u8> {
    let (pixels, _) = rgba.as_chunks::<4>();
    let peak = pixels.iter().map(|&[red, green, blue, _]| red.max(green).max(blue)).max().unwrap_or(0);
    let shift = spare_bits(peak);
    let eight_bit = |&[red, green, blue, alpha]: &[u16; 4]| [red >> shift, green >> shift, blue >> shift, alpha >> 8];
    pixels.iter().flat_map(|pixel| on_white(eight_bit(pixel).map(|sample| sample as u8))).collect()
}

pub(super) fn on_white([red, green, blue, alpha]: [u8; 4]) -> [u8; 3] {
    [red, green, blue].map(|sample| 255 - ((u32::from(255 - sample) * u32::from(alpha) + 127) / 255) as u8)
}
