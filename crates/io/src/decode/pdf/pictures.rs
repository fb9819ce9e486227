//! Holds the pictures on a page to the limit on pixels, before any is decoded.

use hayro::hayro_interpret::Image;
use hayro::hayro_syntax::object::dict::keys::{COLUMNS, DECODE_PARMS, DP, HEIGHT, MASK, SMASK, WIDTH};
use hayro::hayro_syntax::object::{Array, Dict, Stream};

use super::document::unreadable;
use super::streams;
use crate::Cause;
use crate::decode::limits::check_size;

/// The pixels of a picture and its masks together.
pub(super) fn checked_pixels(image: &Image, max_pixels: u64) -> Result<u64, Cause> {
    let stream = match image {
        Image::Stencil(stencil) => stencil.stream(),
        Image::Raster(raster) => raster.stream(),
    };
    let mut pixels = checked(stream, (image.width(), image.height()), max_pixels)?;
    for mask in [SMASK, MASK].into_iter().filter_map(|key| stream.dict().get::<Stream>(key)) {
        let side = |key| mask.dict().get(key).unwrap_or(0);
        pixels = pixels.saturating_add(checked(&mask, (side(WIDTH), side(HEIGHT)), max_pixels)?);
    }
    Ok(pixels)
}

fn checked(stream: &Stream, (width, height): (u32, u32), max_pixels: u64) -> Result<u64, Cause> {
    /// Four channels of 16 bits, and a predictor's byte.
    const PIXEL_BYTES: u64 = 9;
    /// For padding, and for the headers of a JPEG.
    const SPARE_BYTES: u64 = 16 << 20;
    // A fax is decoded at the width that its filter is given.
    let single = [DECODE_PARMS, DP].into_iter().filter_map(|key| stream.dict().get::<Dict>(key));
    let lists = [DECODE_PARMS, DP].into_iter().filter_map(|key| stream.dict().get::<Array>(key));
    let filters = single.chain(lists.flat_map(|list| list.filter_iter::<Dict>().collect::<Vec<_>>()));
    let width = filters.filter_map(|filter| filter.get(COLUMNS)).fold(width, u32::max);
    let pixels = u64::from(width) * u64::from(height);
    if pixels > 0 {
        check_size((width, height), max_pixels)?;
    }
    match streams::stream_fits(stream, pixels.saturating_mul(PIXEL_BYTES).saturating_add(SPARE_BYTES)) {
        true => Ok(pixels),
        false => Err(unreadable("a picture on this page inflates to far more than its pixels")),
    }
}
