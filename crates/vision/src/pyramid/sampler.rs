//! Bilinear sampling of a level, a row at a time.

use fearless_simd::{Simd, dispatch, f32x8, i16x8, i16x16, prelude::*, u8x32, u16x16, u32x8};

use super::level::{Level, SPARE};
use crate::Point;
use crate::simd::vectorised;

/// A row is made in blocks of so many pixels.
const BLOCK: usize = 8;
/// The whole of a pixel's share between two rows, and between two columns. A level times the first fits 15 bits.
const DOWN: f32 = 128.0;
const ACROSS: f32 = 16384.0;

/// The rows of one view.
pub(crate) struct Sampler<'a> {
    level: &'a Level,
    /// Where the first pixel lies among the level's indices, and the steps to the next column and row.
    first: Point,
    axes: [Point; 2],
    width: usize,
    /// One for grey, or three.
    pub(crate) channels: usize,
    method: Method,
    /// The last row, a line of whole blocks for each channel.
    lines: Vec<f32>,
}

enum Method {
    Upright(Upright),
    Turned(Turned),
}

impl<'a> Sampler<'a> {
    /// `first` is the middle of the view's first pixel.
    pub(super) fn new(
        level: &'a Level,
        first: Point,
        axes: [Point; 2],
        (width, height): (usize, usize),
        channels: usize,
    ) -> Self {
        /// Pixels by which a view may stray from the rows and columns, and still count as upright.
        const ASKEW: f32 = 0.004;

        let first = first - Point::new(0.5, 0.5);
        let padded = width.next_multiple_of(BLOCK);
        let is_upright = axes[0].y.abs() * (width as f32) < ASKEW && axes[1].x.abs() * (height as f32) < ASKEW;
        let upright = is_upright.then(|| Upright::new(first.x, axes[0].x, padded, level.width)).flatten();
        let method = upright.map_or_else(|| Method::Turned(Turned::new(padded)), Method::Upright);
        Self { level, first, axes, width, channels, method, lines: vec![0.0; channels * padded] }
    }

    /// The red, green and blue of a row, from 0 to 1. The view must have a column.
    pub(crate) fn row(&mut self, y: usize) -> [&[f32]; 3] {
        let Self { level, channels, ref mut lines, .. } = *self;
        let start = self.first + self.axes[1] * y as f32;
        match &mut self.method {
            Method::Upright(upright) => {
                dispatch!(fearless_simd::Level::new(), simd => upright.sample(simd, level, start.y, lines));
            }
            Method::Turned(turned) => vectorised!(turned.sample(level, start, self.axes[0], lines)),
        }
        [0, 1, 2].map(|channel| &self.lines[channel % channels * (self.lines.len() / channels)..][..self.width])
    }
}

/// All rows read the same columns, so two rows are blended whole, and byte shuffles fetch the neighbours.
struct Upright {
    /// The first column that is read.
    left: usize,
    blocks: Vec<Block>,
    /// The blend of the two rows, for each channel.
    blended: [Vec<i16>; 3],
}

/// Each half of a block finds its neighbours among eight columns.
struct Block {
    starts: [usize; 2],
    shuffle: [u8; 4 * BLOCK],
    shares: [i16; 2 * BLOCK],
}

impl Upright {
    /// `None` if the pixels lie too far apart.
    fn new(first: f32, step: f32, width: usize, side: usize) -> Option<Self> {
        let place = |x: usize| split(first + step * x as f32, side);
        let ends = [place(0).0 as usize, place(width.checked_sub(1)?).0 as usize];
        let left = ends[0].min(ends[1]);
        let block = |x: usize| {
            let mut block = Block { starts: [0; 2], shuffle: [0; 4 * BLOCK], shares: [0; 2 * BLOCK] };
            let places: [_; BLOCK] = std::array::from_fn(|lane| place(x + lane));
            for (lane, (column, share)) in places.into_iter().enumerate() {
                let start = places[lane / 4 * 4].0.min(places[lane / 4 * 4 + 3].0);
                let at = column.checked_sub(start).filter(|&at| at < 7)? as u8;
                let share = (share * ACROSS + 0.5) as i16;
                block.starts[lane / 4] = (start as usize).checked_sub(left)?;
                block.shuffle[4 * lane..][..4].copy_from_slice(&[2 * at, 2 * at + 1, 2 * at + 2, 2 * at + 3]);
                block.shares[2 * lane..][..2].copy_from_slice(&[ACROSS as i16 - share, share]);
            }
            Some(block)
        };
        let blocks = (0..width).step_by(BLOCK).map(block).collect::<Option<_>>()?;
        let span = (ends[0].abs_diff(ends[1]) + 2).next_multiple_of(SPARE);
        Some(Self { left, blocks, blended: [(); 3].map(|()| vec![0; span + BLOCK]) })
    }

    #[inline(always)]
    fn sample<S: Simd>(&mut self, simd: S, level: &Level, y: f32, lines: &mut [f32]) {
        let (row, share) = split(y, level.height);
        let share = (share * DOWN + 0.5) as u16;
        let upper = &level.pixels[row as usize * (level.width + 1) + self.left..];
        let rows = upper.as_chunks::<SPARE>().0.iter().zip(upper[level.width + 1..].as_chunks::<SPARE>().0);
        let [reds, greens, blues] = &mut self.blended;
        let outs = reds.chunks_exact_mut(SPARE).zip(greens.chunks_exact_mut(SPARE)).zip(blues.chunks_exact_mut(SPARE));
        for ((upper, lower), ((red, green), blue)) in rows.zip(outs) {
            let [upper, lower] = [unpacked(simd, upper), unpacked(simd, lower)];
            for (channel, out) in [red, green, blue].into_iter().enumerate() {
                let blend = upper[channel] * (DOWN as u16 - share) + lower[channel] * share;
                blend.bitcast::<i16x16<S>>().store_slice(out);
            }
        }
        for (line, blended) in lines.chunks_exact_mut(self.blocks.len() * BLOCK).zip(&self.blended) {
            for (out, Block { starts, shuffle, shares }) in line.chunks_exact_mut(BLOCK).zip(&self.blocks) {
                let near = i16x8::from_slice(simd, &blended[starts[0]..starts[0] + 8])
                    .combine(i16x8::from_slice(simd, &blended[starts[1]..starts[1] + 8]));
                let pairs = near.swizzle_dyn_within_blocks(u8x32::from_slice(simd, shuffle));
                let sums = pairs.pairwise_dot_product(i16x16::from_slice(simd, shares));
                (sums.to_float::<f32x8<S>>() * (1.0 / (255.0 * DOWN * ACROSS))).store_slice(out);
            }
        }
    }
}

#[inline(always)]
fn unpacked<S: Simd>(simd: S, words: &[u32; SPARE]) -> [u16x16<S>; 3] {
    let (first, second) = (u32x8::from_slice(simd, &words[..8]), u32x8::from_slice(simd, &words[8..]));
    let warm = (first & 0xffff).relaxed_narrow(second & 0xffff);
    [warm & 0xff, warm >> 8, (first >> 16).relaxed_narrow(second >> 16)]
}

/// Three passes a row, of which only the middle one, the fetch, cannot be vectorised.
struct Turned {
    places: Vec<u32>,
    shares: [Vec<f32>; 2],
    /// A row for each corner: pairs of words would halve the lanes of the last pass.
    corners: [Vec<u32>; 4],
}

impl Turned {
    fn new(width: usize) -> Self {
        Self {
            places: vec![0; width],
            shares: [(); 2].map(|()| vec![0.0; width]),
            corners: [(); 4].map(|()| vec![0; width]),
        }
    }

    #[inline(always)]
    fn sample(&mut self, level: &Level, start: Point, step: Point, lines: &mut [f32]) {
        let (width, stride) = (self.places.len(), level.width + 1);
        let [across, down] = &mut self.shares;
        let (across, down) = (&mut across[..width], &mut down[..width]);
        let [top_left, top_right, bottom_left, bottom_right] = &mut self.corners;
        let (top_left, top_right) = (&mut top_left[..width], &mut top_right[..width]);
        let (bottom_left, bottom_right) = (&mut bottom_left[..width], &mut bottom_right[..width]);
        for (x, place) in self.places.iter_mut().enumerate() {
            let (column, row);
            (column, across[x]) = split(start.x + step.x * x as i32 as f32, level.width);
            (row, down[x]) = split(start.y + step.y * x as i32 as f32, level.height);
            *place = row.wrapping_mul(stride as u32) + column;
        }
        let pixels = level.pixels.as_slice();
        for (x, &place) in self.places.iter().enumerate() {
            let block = &pixels[place as usize..][..stride + 2];
            (top_left[x], top_right[x]) = (block[0], block[1]);
            (bottom_left[x], bottom_right[x]) = (block[stride], block[stride + 1]);
        }
        for (line, shift) in lines.chunks_exact_mut(width).zip([0, 8, 16]) {
            let level = |word: u32| ((word >> shift) & 0xff) as i32 as f32;
            for x in 0..width {
                let blend = |left: u32, right: u32| level(left) + (level(right) - level(left)) * across[x];
                let (top, bottom) = (blend(top_left[x], top_right[x]), blend(bottom_left[x], bottom_right[x]));
                line[x] = (top + (bottom - top) * down[x]) * (1.0 / 255.0);
            }
        }
    }
}

/// The whole and fractional parts of a coordinate held within `0..side`.
#[inline(always)]
pub(crate) fn split(coordinate: f32, side: usize) -> (u32, f32) {
    // Adding 2²³ leaves the whole part in the mantissa; unlike a cast, this vectorises.
    const SHIFT: f32 = 8_388_608.0;
    let last = ((side - 1) as f32).min(SHIFT - 1.0);
    let above_zero = if coordinate > 0.0 { coordinate } else { 0.0 };
    let held = if above_zero < last { above_zero } else { last };
    let whole = held.floor();
    ((whole + SHIFT).to_bits() & 0x007f_ffff, held - whole)
}
