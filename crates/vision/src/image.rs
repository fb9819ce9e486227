//! An image in memory.

use std::ops::Range;
use std::sync::OnceLock;

use crate::{Error, Rect, luma};

/// An 8-bit sRGB image of at least one pixel. A grey image reads as three equal channels.
///
/// It stays as it was made: three bytes a pixel, one byte, or one bit. Equal pixels make equal images.
#[derive(Clone)]
pub struct Image {
    width: usize,
    height: usize,
    /// By rows, each of which starts at a whole byte.
    bytes: Vec<u8>,
    layout: Layout,
    /// Filled only when [`rgb`](Self::rgb) is asked of another layout.
    expanded: OnceLock<Vec<u8>>,
}

#[derive(Clone, Copy)]
enum Layout {
    Rgb,
    Grey,
    /// The colours of 0 and 1.
    Bits([[u8; 3]; 2]),
}

impl Image {
    /// Takes rows of interleaved red, green and blue bytes, top row first.
    pub fn from_rgb(width: usize, height: usize, rgb: Vec<u8>) -> Result<Self, Error> {
        Self::checked(width, height, rgb, Layout::Rgb)
    }

    /// Takes rows of grey levels, top row first.
    pub fn from_grey(width: usize, height: usize, levels: Vec<u8>) -> Result<Self, Error> {
        Self::checked(width, height, levels, Layout::Grey)
    }

    /// Takes rows of bits, and the colours of 0 and 1. Each row starts at the highest bit of a new byte.
    pub fn from_bits(width: usize, height: usize, bits: Vec<u8>, colours: [[u8; 3]; 2]) -> Result<Self, Error> {
        Self::checked(width, height, bits, Layout::Bits(colours))
    }

    fn checked(width: usize, height: usize, bytes: Vec<u8>, layout: Layout) -> Result<Self, Error> {
        if width == 0 || height == 0 {
            return Err(Error::EmptyImage);
        }
        let image = Self { width, height, bytes, layout, expanded: OnceLock::new() };
        match image.stride().checked_mul(height) == Some(image.bytes.len()) {
            true => Ok(image),
            false => Err(Error::BufferLength { width, height, bytes: image.bytes.len() }),
        }
    }

    /// Paints each pixel from its column and row. A side of zero is raised to one.
    pub fn from_fn(width: usize, height: usize, mut colour: impl FnMut(usize, usize) -> [u8; 3]) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let mut bytes = Vec::with_capacity(width * height * 3);
        for y in 0..height {
            for x in 0..width {
                bytes.extend(colour(x, y));
            }
        }
        Self { width, height, bytes, layout: Layout::Rgb, expanded: OnceLock::new() }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The box that it fills.
    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width as f32, self.height as f32)
    }

    /// Whether it is stored without colour. One that was made from RGB may have none either.
    pub fn is_stored_grey(&self) -> bool {
        match self.layout {
            Layout::Rgb => false,
            Layout::Grey => true,
            Layout::Bits(colours) => colours.iter().all(|colour| *colour == [colour[0]; 3]),
        }
    }

    /// Rows of interleaved red, green and blue bytes. An image of greys or bits makes them once and keeps them, so a
    /// scan is better read by [`grey_span`](Self::grey_span) or [`rgb_row`](Self::rgb_row).
    pub fn rgb(&self) -> &[u8] {
        match self.layout {
            Layout::Rgb => &self.bytes,
            _ => self.expanded.get_or_init(|| Self::from_fn(self.width, self.height, |x, y| self.pixel(x, y)).bytes),
        }
    }

    /// The colours of a row; beyond the image, of the last one. They are written to `scratch` unless stored as RGB.
    pub fn rgb_row<'a>(&'a self, y: usize, scratch: &'a mut Vec<[u8; 3]>) -> &'a [[u8; 3]] {
        let row = self.row(y);
        scratch.clear();
        match self.layout {
            Layout::Rgb => return row.as_chunks().0,
            Layout::Grey => scratch.extend(row.iter().map(|&level| [level; 3])),
            Layout::Bits(colours) => scratch.extend((0..self.width).map(|x| colours[bit(row, x)])),
        }
        scratch
    }

    /// The [`luma`] of those `columns` of a row that lie in the image; below it, of the last row. They are borrowed from
    /// a grey image, and otherwise written to `scratch`.
    #[inline(always)]
    pub fn grey_span<'a>(&'a self, y: usize, columns: Range<usize>, scratch: &'a mut Vec<u8>) -> &'a [u8] {
        let end = columns.end.min(self.width);
        let start = columns.start.min(end);
        let row = self.row(y);
        match self.layout {
            Layout::Grey => &row[start..end],
            Layout::Rgb => {
                scratch.resize(end - start, 0);
                for (level, &pixel) in scratch.iter_mut().zip(&row.as_chunks().0[start..end]) {
                    *level = luma(pixel);
                }
                scratch
            }
            Layout::Bits(colours) => {
                let [off, on] = colours.map(|colour| u64::from_ne_bytes([luma(colour); 8]));
                let packed = &row[start / 8..end.div_ceil(8)];
                scratch.resize(8 * packed.len(), 0);
                for (levels, &byte) in scratch.as_chunks_mut().0.iter_mut().zip(packed) {
                    *levels = (off ^ ((off ^ on) & spread(byte))).to_le_bytes();
                }
                &scratch[start % 8..][..end - start]
            }
        }
    }

    /// The sum of the red, green and blue of those `columns` of a row that lie in the image.
    pub fn span_sum(&self, y: usize, columns: Range<usize>) -> u64 {
        let end = columns.end.min(self.width);
        let (row, start) = (self.row(y), columns.start.min(end));
        let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u64::from(byte)).sum::<u64>();
        match self.layout {
            Layout::Rgb => sum(&row[3 * start..3 * end]),
            Layout::Grey => 3 * sum(&row[start..end]),
            Layout::Bits(colours) => (start..end).map(|x| sum(&colours[bit(row, x)])).sum(),
        }
    }

    /// The image in shades of grey.
    pub fn without_colour(&self) -> Self {
        let mut bytes = Vec::with_capacity(self.width * self.height);
        let mut scratch = Vec::new();
        (0..self.height).for_each(|y| bytes.extend(self.grey_span(y, 0..self.width, &mut scratch)));
        Self { width: self.width, height: self.height, bytes, layout: Layout::Grey, expanded: OnceLock::new() }
    }

    /// The colour at a column and row; beyond the image, that of the nearest pixel.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let (x, y) = (x.min(self.width - 1), y.min(self.height - 1));
        match self.layout {
            Layout::Rgb => self.bytes.as_chunks().0[y * self.width + x],
            Layout::Grey => [self.bytes[y * self.width + x]; 3],
            Layout::Bits(colours) => colours[bit(self.row(y), x)],
        }
    }

    #[inline]
    fn stride(&self) -> usize {
        match self.layout {
            Layout::Rgb => self.width.saturating_mul(3),
            Layout::Grey => self.width,
            Layout::Bits(_) => self.width.div_ceil(8),
        }
    }

    #[inline]
    fn row(&self, y: usize) -> &[u8] {
        &self.bytes[y.min(self.height - 1) * self.stride()..][..self.stride()]
    }
}

#[inline]
fn bit(row: &[u8], x: usize) -> usize {
    usize::from(row[x / 8] >> (7 - x % 8) & 1)
}

/// Each bit as a byte of 0 or 255, the highest bit in the lowest byte.
#[inline(always)]
fn spread(byte: u8) -> u64 {
    (u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101) * 255
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        let [mut own, mut others] = [Vec::new(), Vec::new()];
        (self.width, self.height) == (other.width, other.height)
            && (0..self.height).all(|y| self.rgb_row(y, &mut own) == other.rgb_row(y, &mut others))
    }
}

impl Eq for Image {}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Image({}×{})", self.width, self.height)
    }
}
