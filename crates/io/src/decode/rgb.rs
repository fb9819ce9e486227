//! From any channels and depth to 8-bit grey or RGB.

use aog_vision::Image;
use image::DynamicImage;

use super::depth::{opaque_level, spare_bits};
use crate::Cause;

pub(super) fn to_photo(image: DynamicImage) -> Result<Image, Cause> {
    let width = image.width() as usize;
    let height = image.height() as usize;
    let colour = image.color();
    let photo = match image {
        DynamicImage::ImageLuma8(grey) => Image::from_grey(width, height, grey.into_raw()),
        DynamicImage::ImageLumaA8(grey) => {
            let level = |&[level, alpha]: &[u8; 2]| on_white([level, level, level, alpha])[0];
            Image::from_grey(width, height, grey.as_chunks().0.iter().map(level).collect())
        }
        DynamicImage::ImageLuma16(grey) => {
            let shift = spare_bits(grey.iter().copied());
            Image::from_grey(width, height, grey.iter().map(|level| (level >> shift).min(255) as u8).collect())
        }
        _ if colour.bytes_per_pixel() == 2 * colour.channel_count() => {
            Image::from_rgb(width, height, narrow(&image.into_rgba16()))
        }
        _ if colour.has_alpha() => {
            Image::from_rgb(width, height, image.into_rgba8().pixels().flat_map(|pixel| on_white(pixel.0)).collect())
        }
        _ => Image::from_rgb(width, height, image.into_rgb8().into_raw()),
    };
    photo.map_err(|error| Cause::BadImage(error.to_string()))
}

fn narrow(rgba: &[u16]) -> Vec<u8> {
    let (pixels, _) = rgba.as_chunks::<4>();
    let shift = spare_bits(pixels.iter().map(|&[red, green, blue, _]| red.max(green).max(blue)));
    let alpha_shift = opaque_level(pixels.iter().map(|pixel| pixel[3]).max().unwrap_or(0)).count_ones() - 8;
    let eight_bit =
        |&[red, green, blue, alpha]: &[u16; 4]| [red >> shift, green >> shift, blue >> shift, alpha >> alpha_shift];
    pixels.iter().flat_map(|pixel| on_white(eight_bit(pixel).map(|sample| sample.min(255) as u8))).collect()
}

pub(super) fn on_white([red, green, blue, alpha]: [u8; 4]) -> [u8; 3] {
    [red, green, blue].map(|sample| 255 - ((u32::from(255 - sample) * u32::from(alpha) + 127) / 255) as u8)
}
