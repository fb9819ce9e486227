//! Pages of one bit a pixel, such as those of fax compression, which stay bits from the file to the image.

use aog_vision::Image;

use super::plane::Plane;
use super::samples::coloured;
use crate::turn::Turn;

pub(super) fn decode(plane: &mut Plane, turn: Turn) -> Option<Image> {
    let stored = (plane.layout.width, plane.layout.height);
    let mut bits = plane.bits()?;
    if plane.is_inverted {
        bits.iter_mut().for_each(|byte| *byte = !*byte);
    }
    let colours = match &plane.palette {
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
