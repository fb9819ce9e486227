//! The terminals of a window: a byte for each cell, with a bit for each channel.

use aog_bits::BitImage;

use super::TerminalKind;
use crate::Point;

/// A grid of cells, each a byte with a bit for every channel.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TerminalMap {
    kind: TerminalKind,
    width: usize,
    height: usize,
    cells: Vec<u8>,
}

impl TerminalMap {
    /// A map whose cells are `cell(column, row)`, less the bits that its kind has no channel for.
    pub fn from_fn(kind: TerminalKind, width: usize, height: usize, mut cell: impl FnMut(usize, usize) -> u8) -> Self {
        let mut map = Self::blank(kind, width, height);
        let channels = u8::MAX >> (8 - kind.channels());
        for (y, row) in map.cells.chunks_exact_mut(width.max(1)).enumerate() {
            row.iter_mut().enumerate().for_each(|(x, value)| *value = cell(x, y) & channels);
        }
        map
    }

    pub(super) fn blank(kind: TerminalKind, width: usize, height: usize) -> Self {
        Self { kind, width, height, cells: vec![0; width * height] }
    }

    /// Each cell is the OR of the pixels whose centres it covers, or the nearest pixel if it covers none. The first
    /// cell's corner is `start`, and cells are `step` pixels wide.
    pub(super) fn pooled(
        kind: TerminalKind,
        pixels: &[u8],
        stride: usize,
        start: Point,
        step: f32,
        (width, height): (usize, usize),
    ) -> Self {
        let span = |start: f32, cell: usize, length: usize| {
            let [low, high] = [cell, cell + 1].map(|edge| ((start + edge as f32 * step).round() as usize).min(length));
            if low < high { low..high } else { low.min(length - 1)..low.min(length - 1) + 1 }
        };
        let columns: Vec<_> = (0..width).map(|x| span(start.x, x, stride)).collect();
        let mut map = Self::blank(kind, width, height);
        let mut line = vec![0; stride];
        for (y, cells) in map.cells.chunks_exact_mut(width).enumerate() {
            line.fill(0);
            for row in span(start.y, y, pixels.len() / stride) {
                line.iter_mut().zip(&pixels[row * stride..]).for_each(|(sum, bits)| *sum |= bits);
            }
            for (cell, columns) in cells.iter_mut().zip(&columns) {
                *cell = line[columns.clone()].iter().fold(0, |sum, bits| sum | bits);
            }
        }
        map
    }

    /// What its bits mean.
    pub fn kind(&self) -> TerminalKind {
        self.kind
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// All cells, row by row.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The cell at a column and row; outside the map, 0.
    #[inline]
    pub fn cell(&self, x: isize, y: isize) -> u8 {
        let is_inside = (x as usize) < self.width && (y as usize) < self.height;
        if is_inside { self.cells[y as usize * self.width + x as usize] } else { 0 }
    }

    /// Each terminal copied to the eight cells around it, so that a stroke may lie a cell from where it is expected.
    #[must_use]
    pub fn spread(&self) -> Self {
        let mut spread = Self::blank(self.kind, self.width, self.height);
        let width = self.width.max(1);
        let mut line = vec![0; width + 2];
        for (y, cells) in spread.cells.chunks_exact_mut(width).enumerate() {
            line.fill(0);
            for row in self.cells[y.saturating_sub(1) * width..(y + 2).min(self.height) * width].chunks_exact(width) {
                line[1..].iter_mut().zip(row).for_each(|(sum, bits)| *sum |= bits);
            }
            for (((cell, left), middle), right) in cells.iter_mut().zip(&line).zip(&line[1..]).zip(&line[2..]) {
                *cell = left | middle | right;
            }
        }
        spread
    }

    /// The same bits, a channel at a time; `None` for a map without cells.
    pub fn to_bits(&self) -> Option<BitImage> {
        let channel = |channel: usize| {
            let bytes: Vec<u8> = self.cells.iter().map(|cell| cell & (1 << channel)).collect();
            BitImage::from_bytes((1, self.height, self.width), &bytes, 1).ok()
        };
        BitImage::stack(&(0..self.kind.channels()).map(channel).collect::<Option<Vec<_>>>()?).ok()
    }
}
