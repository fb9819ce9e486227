//! From any channels and depth to 8-bit RGB.

use aog_vision::Image;
use image::DynamicImage;

use super::depth::spare_bits;
use crate::Cause;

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

fn narrow(rgba: &[u16]) -> Vec<u8> {
    let (pixels, _) = rgba.as_chunks::<4>();
    let shift = spare_bits(pixels.iter().map(|&[red, green, blue, _]| red.max(green).max(blue)));
    let eight_bit = |&[red, green, blue, alpha]: &[u16; 4]| [red >> shift, green >> shift, blue >> shift, alpha >> 8];
    pixels.iter().flat_map(|pixel| on_white(eight_bit(pixel).map(|sample| sample.min(255) as u8))).collect()
}

pub(super) fn on_white([red, green, blue, alpha]: [u8; 4]) -> [u8; 3] {
    [red, green, blue].map(|sample| 255 - ((u32::from(255 - sample) * u32::from(alpha) + 127) / 255) as u8)
}
