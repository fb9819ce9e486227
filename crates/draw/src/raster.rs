//! Pictures scaled down and encoded, for PNG files and for use inside SVG and HTML.

use std::borrow::Cow;

use aog_vision::Image;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{ExtendedColorType, ImageBuffer, Rgb, Rgba, RgbaImage};

use crate::Error;

const JPEG_QUALITY: u8 = 82;
/// From this much shrinking on, plain averages of whole pixels look as good, and need no large buffer.
const BOX_FILTER_RATIO: u32 = 3;

/// The size of an image scaled so that its longer side is `side`.
pub(crate) fn fitted(image: &Image, side: u32) -> (u32, u32) {
    let scale = f64::from(side) / image.width().max(image.height()) as f64;
    let scaled = |length: usize| ((length as f64 * scale).round() as u32).max(1);
    (scaled(image.width()), scaled(image.height()))
}

/// The RGB samples and the size of an image whose longer side is brought down to `side`, if it is longer.
pub(crate) fn shrunk(image: &Image, side: u32) -> (Cow<'_, [u8]>, (u32, u32)) {
    let full = (image.width() as u32, image.height() as u32);
    let longer = full.0.max(full.1);
    if longer <= side {
        return (image.rgb().into(), full);
    }
    let (width, height) = fitted(image, side);
    let whole =
        (longer < BOX_FILTER_RATIO * side).then(|| ImageBuffer::<Rgb<u8>, _>::from_raw(full.0, full.1, image.rgb()));
    let small = match whole.flatten() {
        Some(pixels) => imageops::resize(&pixels, width, height, FilterType::Triangle).into_raw(),
        None => averaged(image, width as usize, height as usize),
    };
    (small.into(), (width, height))
}

/// The means of blocks of whole pixels. The image is read a row at a time, so that a scan is never held as RGB.
pub(crate) fn averaged(image: &Image, width: usize, height: usize) -> Vec<u8> {
    let block = |at: usize, count: usize, side: usize| at * side / count..(at + 1) * side / count;
    let mut rgb = Vec::with_capacity(3 * width * height);
    let mut scratch = Vec::new();
    for rows in (0..height).map(|y| block(y, height, image.height())) {
        let mut sums = vec![[0u32; 3]; image.width()];
        for y in rows.clone() {
            let samples = image.rgb_row(y, &mut scratch).as_flattened();
            sums.as_flattened_mut().iter_mut().zip(samples).for_each(|(sum, &sample)| *sum += u32::from(sample));
        }
        for columns in (0..width).map(|x| &sums[block(x, width, image.width())]) {
            let count = (columns.len() * rows.len()).max(1) as u64;
            let total = |channel: usize| columns.iter().map(|sum| u64::from(sum[channel])).sum::<u64>();
            rgb.extend([0, 1, 2].map(|channel| ((total(channel) + count / 2) / count) as u8));
        }
    }
    rgb
}

pub(crate) fn opaque(image: &Image) -> RgbaImage {
    RgbaImage::from_fn(image.width() as u32, image.height() as u32, |x, y| {
        let [red, green, blue] = image.pixel(x as usize, y as usize);
        Rgba([red, green, blue, u8::MAX])
    })
}

/// A data address of a JPEG whose longer side is at most `side`.
pub(crate) fn jpeg_address(image: &Image, side: u32) -> String {
    let (rgb, size) = shrunk(image, side);
    address("jpeg", &jpeg_bytes(&rgb, size, false, JPEG_QUALITY))
}

/// Nothing if it cannot be encoded.
pub(crate) fn jpeg_bytes(samples: &[u8], (width, height): (u32, u32), is_grey: bool, quality: u8) -> Vec<u8> {
    let colour = if is_grey { ExtendedColorType::L8 } else { ExtendedColorType::Rgb8 };
    let mut bytes = Vec::new();
    let encoded = JpegEncoder::new_with_quality(&mut bytes, quality).encode(samples, width, height, colour);
    encoded.map(|()| bytes).unwrap_or_default()
}

/// A data address of a PNG of a few flat colours, which no filter makes smaller.
pub(crate) fn png_address(layer: &RgbaImage) -> String {
    png_bytes(layer, layer.dimensions(), png::Filter::NoFilter).map(|bytes| address("png", &bytes)).unwrap_or_default()
}

pub(crate) fn png_bytes(rgba: &[u8], size: (u32, u32), filter: png::Filter) -> Result<Vec<u8>, Error> {
    png_of(rgba, size, png::ColorType::Rgba, filter)
}

pub(crate) fn png_of(
    samples: &[u8],
    (width, height): (u32, u32),
    colour: png::ColorType,
    filter: png::Filter,
) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(colour);
    // The fastest setting leaves flat colours several times larger.
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(filter);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(samples).and(writer.finish()));
    written.map(|()| bytes).map_err(|error| Error::Render(error.to_string()))
}

pub(crate) fn address(format: &str, bytes: &[u8]) -> String {
    format!("data:image/{format};base64,{}", STANDARD.encode(bytes))
}
