//! One level of a pyramid.

use crate::Image;
use crate::simd::vectorised;

/// Words after the last row, so that a whole vector can be read from any pixel.
pub(super) const SPARE: usize = 16;

/// Pixels packed into words, so that one load fetches all three channels. The last column and row stand twice,
/// which spares the sampler a test.
pub(super) struct Level {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) pixels: Vec<u32>,
}

impl Level {
    pub(super) fn of_image(image: &Image) -> Self {
        Self::from_rows(image.width(), image.height(), &mut |y, row| pack_row(image, y, row))
    }

    pub(super) fn of_halved_image(image: &Image) -> Self {
        Self::halving(image.width(), image.height(), &|y, row| pack_row(image, y, row))
    }

    pub(super) fn halved(&self) -> Self {
        let Self { width, height, pixels } = self;
        Self::halving(*width, *height, &|y, row| row.copy_from_slice(&pixels[y * (width + 1)..][..*width]))
    }

    pub(super) fn from_rows(width: usize, height: usize, fill: &mut dyn FnMut(usize, &mut [u32])) -> Self {
        let mut pixels = vec![0; (width + 1) * (height + 1) + SPARE];
        for (y, row) in pixels.chunks_exact_mut(width + 1).take(height).enumerate() {
            fill(y, &mut row[..width]);
            row[width] = row[width - 1];
        }
        pixels.copy_within((height - 1) * (width + 1)..height * (width + 1), height * (width + 1));
        Self { width, height, pixels }
    }

    /// Half the size of an image whose rows `read` gives.
    fn halving(width: usize, height: usize, read: &dyn Fn(usize, &mut [u32])) -> Self {
        const EVEN_BYTES: u32 = 0x00ff_00ff;
        let mut lines = [vec![0; width + 1], vec![0; width + 1]];
        Self::from_rows(width.div_ceil(2), height.div_ceil(2), &mut |y, row| {
            for (y, line) in (2 * y..).zip(&mut lines) {
                read(y.min(height - 1), &mut line[..width]);
                line[width] = line[width - 1];
            }
            let [upper, lower] = lines.each_ref().map(|line| line.as_chunks::<2>().0);
            vectorised!(for ((word, &[a, b]), &[c, d]) in row.iter_mut().zip(upper).zip(lower) {
                *word = 0;
                for shift in [0, 8] {
                    let [a, b] = [(a >> shift) & EVEN_BYTES, (b >> shift) & EVEN_BYTES];
                    let sum = a + b + ((c >> shift) & EVEN_BYTES) + ((d >> shift) & EVEN_BYTES);
                    *word |= (((sum + 0x0002_0002) >> 2) & EVEN_BYTES) << shift;
                }
            });
        })
    }
}

fn pack_row(image: &Image, y: usize, row: &mut [u32]) {
    let mut scratch = Vec::new();
    let colours = image.rgb_row(y, &mut scratch);
    vectorised!(for (word, &[red, green, blue]) in row.iter_mut().zip(colours) {
        *word = u32::from_le_bytes([red, green, blue, 0]);
    });
}

/// The nearest level to a number from 0 to 1. Adding 2²³ leaves it in the mantissa; unlike a cast, this vectorises.
#[inline(always)]
pub(super) fn to_byte(value: f32) -> u32 {
    (value * 255.0 + 8_388_608.0).to_bits() & 0xff
}
