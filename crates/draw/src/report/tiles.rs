//! A photo as a pyramid of tiles, so that a page decodes only what is in view.

use std::ops::Range;

use aog_vision::Image;
use serde_json::{Value, json};

use super::store::Body;
use crate::raster::{address, averaged, jpeg_bytes, png_of};

/// A multiple of JPEG's blocks, so that no seam shows.
const TILE: usize = 1024;
/// Of JPEG. Its blocks must not pass for detail when single pixels are in view.
const QUALITY: u8 = 88;
/// From one level to the next. A browser shrinks by so much without harm, and all levels add an eighth to the first.
const STEP: usize = 3;

/// The levels from fine to coarse, and the factor by which they were brightened.
pub(super) fn pyramid(image: &Image) -> Value {
    let mut coarser: Vec<Image> = Vec::new();
    while let last = coarser.last().unwrap_or(image)
        && last.width().max(last.height()) > TILE
    {
        let [width, height] = [last.width(), last.height()].map(|side| side.div_ceil(STEP));
        let Ok(next) = Image::from_rgb(width, height, averaged(last, width, height)) else { break };
        coarser.push(next);
    }
    let gain = gain(image);
    let levels: Value = [image].into_iter().chain(&coarser).map(|it| level(it, gain)).collect();
    json!({"side": TILE, "gain": gain, "levels": levels})
}

/// Takes the tiles out of a large pyramid, so that a close-up of a scan loads a tile and not the scan. Each leaves its
/// number from 1 and its key in its place. The coarsest level stays.
pub(super) fn set_apart(pyramid: &mut Value) -> Vec<Body> {
    /// So many bytes load unnoticed, and more files would only be a burden.
    const MOST_TOGETHER: usize = 1_500_000;
    let levels = pyramid.get_mut("levels").and_then(Value::as_array_mut).into_iter().flatten();
    let mut tiles: Vec<_> = levels.filter_map(|level| level["tiles"].as_array_mut()).flatten().collect();
    tiles.pop();
    if tiles.iter().filter_map(|tile| tile.as_str()).map(str::len).sum::<usize>() <= MOST_TOGETHER {
        return Vec::new();
    }
    let take = |(tile, number): (&mut Value, usize)| {
        let body = Body::new(tile);
        *tile = json!([number, body.key()]);
        body
    };
    tiles.into_iter().zip(1..).map(take).collect()
}

/// Fluorescence is often too dim to judge by eye. It is brightened as far as no pixel saturates.
fn gain(image: &Image) -> u8 {
    /// More would show only noise.
    const MOST: u8 = 8;
    let mut scratch = Vec::new();
    let mut gain = MOST;
    for y in 0..image.height() {
        let brightest = image.rgb_row(y, &mut scratch).as_flattened().iter().copied().max().unwrap_or(0);
        gain = gain.min(u8::MAX / brightest.max(1));
        if gain == 1 {
            break;
        }
    }
    gain
}

fn level(image: &Image, gain: u8) -> Value {
    let spans = |length: usize| (0..length).step_by(TILE).map(move |start| start..(start + TILE).min(length));
    let row = |rows: Range<usize>| spans(image.width()).map(move |columns| tile(image, columns, rows.clone(), gain));
    let mut level = json!({"width": image.width(), "height": image.height()});
    level["tiles"] = spans(image.height()).flat_map(row).collect();
    level
}

/// A JPEG; or a PNG if it has only two tones, which is then smaller and exact.
fn tile(image: &Image, columns: Range<usize>, rows: Range<usize>, gain: u8) -> String {
    let size = (columns.len() as u32, rows.len() as u32);
    let mut samples = Vec::new();
    if image.is_stored_grey() {
        let mut scratch = Vec::new();
        rows.for_each(|y| samples.extend_from_slice(image.grey_span(y, columns.clone(), &mut scratch)));
    } else {
        let mut scratch = Vec::new();
        rows.for_each(|y| samples.extend_from_slice(image.rgb_row(y, &mut scratch)[columns.clone()].as_flattened()));
        if samples.as_chunks().0.iter().all(|[red, green, blue]| red == green && green == blue) {
            samples = samples.into_iter().step_by(3).collect();
        }
    }
    samples.iter_mut().for_each(|sample| *sample *= gain);
    let is_grey = samples.len() == (size.0 * size.1) as usize;
    let second = samples.iter().copied().find(|&sample| sample != samples[0]);
    if samples.iter().all(|&sample| sample == samples[0] || Some(sample) == second) {
        let colour = if is_grey { png::ColorType::Grayscale } else { png::ColorType::Rgb };
        return address("png", &png_of(&samples, size, colour, png::Filter::NoFilter).unwrap_or_default());
    }
    address("jpeg", &jpeg_bytes(&samples, size, is_grey, QUALITY))
}
