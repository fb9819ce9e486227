//! The indices of a palette PNG, which decoding to colours loses.

use std::io::Cursor;

use super::{ImageFile, exif};

pub(crate) struct Indexed {
    /// By rows.
    pub(crate) indices: Vec<u32>,
    /// Whether the palette is all black, as when a program never filled it.
    pub(crate) is_unfilled: bool,
    /// Whether index 0 is transparent.
    pub(crate) first_is_clear: bool,
}

/// Nothing for any other file, or for one that has been turned. It must have passed the limit on pixels.
pub(crate) fn palette_indices(file: &ImageFile, width: usize) -> Option<Indexed> {
    let mut reader = png::Decoder::new(Cursor::new(&file.bytes[..])).read_info().ok()?;
    let info = reader.info();
    let is_indexed = info.color_type == png::ColorType::Indexed && exif::of_png(&file.bytes).is_none();
    let is_unfilled = info.palette.as_deref().filter(|_| is_indexed)?.iter().all(|&sample| sample == 0);
    let first_is_clear = info.trns.as_deref().is_some_and(|alphas| alphas.first() == Some(&0));
    let mut packed = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut packed).ok().filter(|frame| frame.width as usize == width)?;
    let bits = frame.bit_depth as usize;
    let index = |row: &[u8], x: usize| u32::from(row[x * bits / 8] << (x * bits % 8) >> (8 - bits));
    let indices = packed.chunks_exact(frame.line_size).flat_map(|row| (0..width).map(move |x| index(row, x)));
    Some(Indexed { indices: indices.collect(), is_unfilled, first_is_clear })
}
