//! The pages of a PDF, drawn by `hayro` on white.

mod document;
mod effort;
mod pictures;
mod resolution;
mod streams;
mod survey;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use aog_vision::Image;
use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::page::Page;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};

pub(super) use self::document::is_pdf;
use self::document::{too_long, unreadable};
use self::survey::Survey;
use super::limits::{check_room, check_size, guarded};
use crate::Cause;

/// The renderer counts pixels in 16 bits, and rounds sides up to whole tiles.
const MOST_SIDE: u32 = 65_000;
/// The renderer holds the page, and the scan on it as it is decoded and as it is drawn.
const BYTES_PER_PIXEL: u64 = 12;
/// Contents are inflated into a buffer that doubles, and then copied.
const BYTES_PER_BYTE: u64 = 3;

pub(super) fn count_pages(path: &Path) -> Option<usize> {
    guarded(|| Ok(document::open(path)?.pages().len())).ok()
}

/// Pages count from 1.
pub(super) fn read_page(path: &Path, page: usize, max_pixels: u64) -> Result<Image, Cause> {
    let mut is_over = true;
    let image = guarded(|| {
        let pdf = document::shared(path)?;
        let pages = pdf.pages().len();
        let found = page.checked_sub(1).and_then(|index| pdf.pages().get(index));
        let image = draw(found.ok_or(Cause::NoSuchPage { page, pages })?, max_pixels);
        is_over = page == pages;
        image
    });
    // A panic, too, may have left the document unfit for use.
    if is_over {
        document::forget();
    }
    image
}

fn draw<'a>(page: &'a Page<'a>, max_pixels: u64) -> Result<Image, Cause> {
    let length = streams::contents_length(page).ok_or_else(too_long)?;
    check_room(BYTES_PER_BYTE * length)?;
    document::note_kept(length);
    let needs = Survey::of(page, max_pixels)?;
    let points = <[f32; 2]>::from(page.render_dimensions());
    let [width, height] = points.map(|side| (f64::from(side) * needs.pixels_per_point).round() as u32);
    check_size((width, height), max_pixels)?;
    if width.max(height) > MOST_SIDE {
        return Err(unreadable(&format!("a side of its {width}×{height} pixels is over the limit of {MOST_SIDE}")));
    }
    check_room(BYTES_PER_PIXEL * u64::from(width) * u64::from(height) + needs.bytes)?;
    let has_gap = Arc::new(AtomicBool::new(false));
    let seen = has_gap.clone();
    let warning_sink = Arc::new(move |warning| {
        seen.fetch_or(matches!(warning, InterpreterWarning::ImageDecodeFailure), Ordering::Relaxed);
    });
    // The renderer rounds the size down.
    let scale = |pixels: u32, points: f32| (pixels as f32 / points).next_up();
    let canvas =
        PixmapSettings { x_scale: scale(width, points[0]), y_scale: scale(height, points[1]), bg_color: WHITE };
    let settings = InterpreterSettings { warning_sink, ..InterpreterSettings::default() };
    let drawn = hayro::render(page, &RenderCache::new(), &settings, &RenderSettings::default(), &canvas);
    if has_gap.load(Ordering::Relaxed) {
        return Err(unreadable("a picture on this page cannot be decoded"));
    }
    let [width, height] = [drawn.width(), drawn.height()].map(usize::from);
    let (pixels, _) = drawn.data_as_u8_slice().as_chunks::<4>();
    let image = if pixels.iter().all(|&[red, green, blue, _]| red == green && green == blue) {
        Image::from_grey(width, height, pixels.iter().map(|pixel| pixel[0]).collect())
    } else {
        Image::from_rgb(width, height, pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect())
    };
    image.map_err(|error| Cause::BadImage(error.to_string()))
}
