//! Pages of one bit a pixel, such as those of fax compression, which stay bits from the file to the image.

use std::io::{Read, Seek};

use aog_vision::Image;
use tiff::decoder::{Decoder, DecodingResult};

use super::samples::coloured;
use crate::turn::Turn;

pub(super) fn decode(mut decoder: Decoder<impl Read + Seek>, palette: Option<&[u16]>, turn: Turn) -> Option<Image> {
    let (width, height) = decoder.dimensions().ok()?;
    let stored = (width as usize, height as usize);
    let mut samples = DecodingResult::U8(Vec::new());
    decoder.read_image_to_buffer(&mut samples).ok()?;
    let DecodingResult::U8(bits) = samples else { return None };
    let colours = match palette {
        Some(palette) => coloured(0..2, palette).as_chunks().0.try_into().ok()?,
        None => [[0; 3], [u8::MAX; 3]],
    };
    let (width, height) = turn.pair(stored);
    let bits = if turn == Turn::NONE { bits } else { turned(&bits, stored.0.div_ceil(8), turn, (width, height)) };
    Image::from_bits(width, height, bits, colours).ok()
}

fn turned(stored: &[u8], stride: usize, turn: Turn, (width, height): (usize, usize)) -> Vec<u8> {
    let mut bits = vec![0; width.div_ceil(8) * height];
    for (y, row) in bits.chunks_exact_mut(width.div_ceil(8)).enumerate() {
        for x in 0..width {
            let (column, line) = turn.stored_pixel((x, y), (width, height));
            row[x / 8] |= (stored[line * stride + column / 8] << (column % 8) & 0x80) >> (x % 8);
        }
    }
    bits
}
