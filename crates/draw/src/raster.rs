//! Pictures inside SVG and HTML.

use aog_vision::Image;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{self, CompressionType, PngEncoder};
use image::imageops::{self, FilterType};
use image::{ExtendedColorType, ImageBuffer, ImageEncoder, Rgb, RgbaImage};

const JPEG_QUALITY: u8 = 82;
/// From this much shrinking on, plain averages of whole pixels look as good, and need no large buffer.
const BOX_FILTER_RATIO: u32 = 3;

/// The size of an image scaled so that its longer side is `side`.
pub(crate) fn fitted(image: &Image, side: u32) -> (u32, u32) {
    let scale = f64::from(side) / image.width().max(image.height()) as f64;
    let scaled = |length: usize| ((length as f64 * scale).round() as u32).max(1);
    (scaled(image.width()), scaled(image.height()))
}

/// A data address of a JPEG whose longer side is at most `side`.
pub(crate) fn jpeg_address(image: &Image, side: u32) -> String {
    let full = (image.width() as u32, image.height() as u32);
    let small = fitted(image, side);
    let mut bytes = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
    let pixels = ImageBuffer::<Rgb<u8>, _>::from_raw(full.0, full.1, image.rgb());
    let shrunk = pixels.and_then(|pixels| match full.0.max(full.1) {
        longer if longer <= side => None,
        longer if longer < BOX_FILTER_RATIO * side => {
            Some(imageops::resize(&pixels, small.0, small.1, FilterType::Triangle))
        }
        _ => Some(imageops::thumbnail(&pixels, small.0, small.1)),
    });
    let (rgb, (width, height)) = shrunk.as_deref().map_or((image.rgb(), full), |rgb| (rgb, small));
    let encoded = encoder.write_image(rgb, width, height, ExtendedColorType::Rgb8);
    encoded.map(|()| address("jpeg", &bytes)).unwrap_or_default()
}

/// A data address of a PNG.
pub(crate) fn png_address(layer: &RgbaImage) -> String {
    let mut bytes = Vec::new();
    // A layer is a few flat colours, which the fast default leaves several times larger.
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(3), png::FilterType::NoFilter);
    layer.write_with_encoder(encoder).map(|()| address("png", &bytes)).unwrap_or_default()
}

fn address(format: &str, bytes: &[u8]) -> String {
    format!("data:image/{format};base64,{}", STANDARD.encode(bytes))
}
