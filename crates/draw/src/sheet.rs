//! Many small pictures as one image.

use aog_vision::Image;

/// Small pictures are enlarged by a whole factor, up to about this many pixels a side.
const LEAST_SIDE: usize = 96;
const GAP: usize = 4;
/// A colour, so that it stands apart from grey pictures.
const GAP_COLOUR: [u8; 3] = [70, 110, 170];
/// Ten to a line make it easy to tell a picture's number.
const LINE: usize = 10;

/// The pictures in lines of ten, in reading order.
pub fn contact_sheet(pictures: &[Image]) -> Image {
    let [width, height] = [Image::width, Image::height].map(|side| pictures.iter().map(side).max().unwrap_or(0).max(1));
    let zoom = (LEAST_SIDE / width.max(height)).max(1);
    let (across, down) = (width * zoom + GAP, height * zoom + GAP);
    let (columns, rows) = (pictures.len().min(LINE), pictures.len().div_ceil(LINE));
    let pixel = |x: usize, y: usize| {
        let (left, top) = ((x % across).checked_sub(GAP)? / zoom, (y % down).checked_sub(GAP)? / zoom);
        let picture = pictures.get(y / down * LINE + x / across)?;
        (left < picture.width() && top < picture.height()).then(|| picture.pixel(left, top))
    };
    Image::from_fn(columns * across + GAP, rows * down + GAP, |x, y| pixel(x, y).unwrap_or(GAP_COLOUR))
}
