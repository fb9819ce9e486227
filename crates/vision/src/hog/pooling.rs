//! The work on pixels: gradients, their votes for orientations, and the sums of cells.
//!
//! Each pixel is shared among the four nearest cells: first down the columns, then along a finished row of cells. A
//! *band* is the four rows of pixels between the middles of two rows of cells. Rows are read one at a time and held in
//! 16 bits, so that all but the cells stays in the cache, and a vector holds twice as many.
//!
//! A gradient is a sum of its two nearest orientations, and votes with their coefficients. With `a[k]` its absolute
//! component across orientation `k`, that vote is `(a[k − 1] + a[k + 1] − 2 cos(step) a[k]) / (2 sin(step))`. This is
//! linear, so only the components are summed over pixels, with no atan2 and no branch.

use fearless_simd::{Select, Simd, f32x8, f32x16, i16x16, i32x8, i32x16, prelude::*, u16x16, u32x8, u32x16};

use super::channels::{BORDERS, COLOUR, ORIENTATIONS, SIDE, STRENGTH};
use crate::simd::{LANES, load};

/// The cells in a vector.
const CELLS: usize = 8;
/// The rows of pixels that a band reads.
const RING: usize = SIDE + 2;
/// From one orientation to the next.
const STEP: f32 = std::f32::consts::PI / ORIENTATIONS as f32;
/// The two coefficients of a gradient add up to its length times the first, give or take 1%. Stored templates expect its
/// votes to add up to the second.
const MEAN_VOTE: f32 = 1.01;
const VOTED: f32 = 0.99;
/// The root of white, and white as the square of that. Four times the latter, or any component of a gradient, fits 16
/// bits.
const WHITE_ROOT: f32 = 8160.0;
const WHITE: f32 = WHITE_ROOT * WHITE_ROOT / 4096.0;
/// The sum of the weights of a cell's pixels.
const MASS: f32 = 128.0;
/// Column sums are held less this, so that they fit a signed number.
const MIDDLE: i16 = i16::MIN;

/// Where pixels come from.
pub(super) trait Rows {
    /// The red, green and blue of a row.
    fn row(&mut self, y: usize) -> [&[f32]; 3];
}

/// Writes the first [`BORDERS`] planes of `cells`: orientations, strength, and red, green and blue. With one colour,
/// the last two are left out.
#[inline(always)]
pub(super) fn pool<S: Simd, const COLOURS: usize>(
    simd: S,
    source: &mut dyn Rows,
    (width, height): (usize, usize),
    cells: &mut [f32],
) {
    let (columns, rows) = (width / SIDE, height / SIDE);
    let blocks = width.div_ceil(LANES);
    let zero = i16x16::splat(simd, 0);
    let mut ring = [(); RING].map(|()| Row([(); COLOURS].map(|()| vec![0; (blocks + 2) * LANES])));
    let mut gradients = [(); SIDE].map(|()| vec![[zero; 2]; blocks]);
    let mut sums = [(); BORDERS].map(|()| Sums::new(simd, blocks));
    let orientations = Orientations::new();
    let mut read = 0;
    for band in 0..=rows {
        let ys: [usize; SIDE] = std::array::from_fn(|row| (band * SIDE + row).saturating_sub(SIDE / 2).min(height - 1));
        for (y, gradients) in ys.into_iter().zip(&mut gradients) {
            while read < height.min(y + 2) {
                ring[read % RING].take(simd, source.row(read));
                read += 1;
            }
            let around = [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| &ring[y % RING]);
            strongest_gradients(simd, around, gradients);
        }
        orientations.project(&gradients, &mut sums);
        for colour in 0..COLOURS {
            let [first, second, third, fourth] = ys.map(|y| ring[y % RING].roots(colour, 0, blocks));
            for (sum, ((a, b), (c, d))) in
                sums[COLOUR + colour].blocks().zip(first.iter().zip(second).zip(third.iter().zip(fourth)))
            {
                add(sum, [squared(simd, a), squared(simd, b), squared(simd, c), squared(simd, d)]);
            }
        }
        if let Some(row) = band.checked_sub(1) {
            for (channel, sums) in sums.iter_mut().enumerate() {
                // The outermost columns have no gradient of their own.
                sums.repeat_border(width, usize::from(channel < COLOUR));
            }
            orientations.write_row::<S, COLOURS>(simd, &sums, (row, rows, columns), cells);
        }
    }
}

/// The square roots of a row of pixels in each colour, with a spare block on either side.
struct Row<const COLOURS: usize>([Vec<i16>; COLOURS]);

impl<const COLOURS: usize> Row<COLOURS> {
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, colours: [&[f32]; 3]) {
        let whole = colours[0].len() / LANES;
        let sources: [_; COLOURS] = std::array::from_fn(|colour| &colours[colour].as_chunks::<LANES>().0[..whole]);
        let roots = self.0.each_mut().map(|roots| &mut roots.as_chunks_mut::<LANES>().0[1..whole + 2]);
        // The colours side by side, so that memory fetches all at once.
        for block in 0..whole {
            for colour in 0..COLOURS {
                root(f32x16::from_slice(simd, &sources[colour][block])).store_slice(&mut roots[colour][block]);
            }
        }
        for (roots, values) in roots.into_iter().zip(colours).filter(|(_, values)| values.len() > whole * LANES) {
            let start = values.len().saturating_sub(LANES);
            root(load(simd, &values[start..])).store_slice(&mut roots.as_flattened_mut()[start..][..LANES]);
        }
    }

    /// Those of a colour, in blocks that start so many pixels to the right of their own.
    #[inline(always)]
    fn roots(&self, colour: usize, shift: isize, blocks: usize) -> &[[i16; LANES]] {
        &self.0[colour][LANES.wrapping_add_signed(shift)..].as_chunks().0[..blocks]
    }
}

#[inline(always)]
fn squared<S: Simd>(simd: S, roots: &[i16; LANES]) -> i16x16<S> {
    let roots = i16x16::from_slice(simd, roots) << 2;
    high_product(roots, roots)
}

/// The square root times [`WHITE_ROOT`], to 0.07%: a guess from the bits, and one Newton step with
/// Kadlec's constants. The CPU's own takes twice as long.
#[inline(always)]
fn root<S: Simd>(value: f32x16<S>) -> i16x16<S> {
    let inverse: f32x16<S> = (u32x16::splat(value.simd, 0x5f1f_fff9) - (value.bitcast::<u32x16<S>>() >> 1)).bitcast();
    let guess = value * inverse;
    let root = guess * -(0.703_952_25 * WHITE_ROOT) * guess.mul_sub(inverse, 2.389_244_6);
    let (first, second) = root.to_int::<i32x16<S>>().split();
    first.saturating_narrow(second)
}

/// The central differences of whichever colour changes most.
#[inline(always)]
fn strongest_gradients<S: Simd, const COLOURS: usize>(
    simd: S,
    [above, own, below]: [&Row<COLOURS>; 3],
    gradients: &mut [[i16x16<S>; 2]],
) {
    let blocks = gradients.len();
    let mut lines = [[own.roots(0, 0, blocks); 4]; COLOURS];
    for (colour, lines) in lines.iter_mut().enumerate() {
        *lines = [
            own.roots(colour, -1, blocks),
            own.roots(colour, 1, blocks),
            above.roots(colour, 0, blocks),
            below.roots(colour, 0, blocks),
        ];
    }
    for block in 0..blocks {
        let [mut strongest, mut greatest] = [[i32x8::splat(simd, 0); 2]; 2];
        for (colour, [left, right, above, below]) in lines.iter().enumerate() {
            let dx = i16x16::from_slice(simd, &right[block]) - i16x16::from_slice(simd, &left[block]);
            let dy = i16x16::from_slice(simd, &below[block]) - i16x16::from_slice(simd, &above[block]);
            for (half, pairs) in swapped([dx, dy]).into_iter().enumerate() {
                let squares = pairs.pairwise_dot_product(pairs);
                (strongest[half], greatest[half]) = match colour {
                    0 => (pairs.bitcast(), squares),
                    _ => (
                        squares.simd_gt(greatest[half]).select(pairs.bitcast(), strongest[half]),
                        squares.max(greatest[half]),
                    ),
                };
            }
        }
        gradients[block] = swapped([strongest[0].bitcast(), strongest[1].bitcast()]);
    }
}

/// The even lanes of both side by side, and then the odd ones. Doing it twice changes nothing.
#[inline(always)]
fn swapped<S: Simd>([first, second]: [i16x16<S>; 2]) -> [i16x16<S>; 2] {
    let (first, second) = (first.bitcast::<u32x8<S>>(), second.bitcast::<u32x8<S>>());
    [(first & 0xffff | second << 16).bitcast(), (first >> 16 | second & 0xffff_0000).bitcast()]
}

/// The component across an orientation is taken as one difference plus a fraction of the other, and scaled later.
struct Orientations {
    /// Those fractions up to a right angle, in 15 bits.
    slopes: [i16; ORIENTATIONS / 2 + 1],
    gains: [f32; ORIENTATIONS],
}

impl Orientations {
    fn new() -> Self {
        let sides = |channel: usize| {
            let (sin, cos) = (channel as f32 * STEP).sin_cos();
            (sin.min(cos.abs()), sin.max(cos.abs()))
        };
        Self {
            slopes: std::array::from_fn(|channel| (sides(channel).0 / sides(channel).1 * 32768.0) as i16),
            gains: std::array::from_fn(|channel| {
                sides(channel).1 / (MASS * WHITE_ROOT * 2.0 * STEP.sin() * MEAN_VOTE) * VOTED
            }),
        }
    }

    /// An orientation and its mirror image have the same product.
    #[inline(always)]
    fn project<S: Simd>(&self, gradients: &[Vec<[i16x16<S>; 2]>; SIDE], sums: &mut [Sums<S>; BORDERS]) {
        let [first, second, third, fourth] = gradients;
        let bands = || first.iter().zip(second).zip(third.iter().zip(fourth));
        for (sum, ((a, b), (c, d))) in sums[0].blocks().zip(bands()) {
            add(sum, [a[1].abs(), b[1].abs(), c[1].abs(), d[1].abs()]);
        }
        for (channel, &slope) in self.slopes.iter().enumerate().skip(1) {
            let scaled = usize::from(4 * channel > ORIENTATIONS);
            // What rounds the product to the nearest.
            let half = (32768.0 / f32::from(slope)) as i16;
            let (before, after) = sums.split_at_mut(ORIENTATIONS - channel);
            for ((own, mirrored), ((a, b), (c, d))) in before[channel].blocks().zip(after[0].blocks()).zip(bands()) {
                let [mut less, mut more] = [[a[0]; SIDE]; 2];
                for (row, gradient) in [a, b, c, d].into_iter().enumerate() {
                    let part =
                        high_product(gradient[scaled] + gradient[scaled] + half, i16x16::splat(a[0].simd, slope));
                    (less[row], more[row]) = ((gradient[1 - scaled] - part).abs(), (gradient[1 - scaled] + part).abs());
                }
                add(own, less);
                add(mirrored, more);
            }
        }
    }

    #[inline(always)]
    fn write_row<S: Simd, const COLOURS: usize>(
        &self,
        simd: S,
        sums: &[Sums<S>; BORDERS],
        (row, rows, columns): (usize, usize, usize),
        cells: &mut [f32],
    ) {
        for x in (0..columns).step_by(CELLS) {
            let zero = f32x8::splat(simd, 0.0);
            let (mut components, mut values) = ([zero; ORIENTATIONS], [zero; BORDERS]);
            for channel in 0..ORIENTATIONS {
                components[channel] = sums[channel].cells(simd, x) * self.gains[channel];
            }
            for channel in 0..ORIENTATIONS {
                let beside =
                    components[(channel + 1) % ORIENTATIONS] + components[(channel + ORIENTATIONS - 1) % ORIENTATIONS];
                values[channel] = components[channel].mul_add(-2.0 * STEP.cos(), beside).max(zero);
                values[STRENGTH] = values[channel].mul_add(VOTED.recip(), values[STRENGTH]);
            }
            for channel in COLOUR..COLOUR + COLOURS {
                values[channel] = sums[channel].cells(simd, x) * (MASS * WHITE).recip();
            }
            // A last block runs over into the next row, which is written later.
            let is_roomy = row * columns + x + CELLS <= rows * columns;
            for (plane, values) in cells.chunks_exact_mut(rows * columns).zip(&values[..COLOUR + COLOURS]) {
                let line = &mut plane[row * columns + x..];
                if is_roomy {
                    values.store_slice(&mut line[..CELLS]);
                } else {
                    line[..columns - x].copy_from_slice(&values.as_slice()[..columns - x]);
                }
            }
        }
    }
}

/// The upper half of each product, in a form that the compiler knows for one instruction.
#[inline(always)]
fn high_product<S: Simd>(values: i16x16<S>, factors: i16x16<S>) -> i16x16<S> {
    let mut products = [0; LANES];
    for (product, (&value, &factor)) in products.iter_mut().zip(values.as_slice().iter().zip(factors.as_slice())) {
        *product = ((i32::from(value) * i32::from(factor)) >> 16) as i16;
    }
    i16x16::from_slice(values.simd, &products)
}

/// The column sums of one channel: of the cells above a band, after a block for the border, and so far of those below.
struct Sums<S: Simd> {
    finished: Vec<i16>,
    carried: Vec<i16x16<S>>,
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn new(simd: S, blocks: usize) -> Self {
        Self { finished: vec![0; (blocks + 3) * LANES], carried: vec![i16x16::splat(simd, 0); blocks] }
    }

    #[inline(always)]
    fn blocks(&mut self) -> impl Iterator<Item = (&mut [i16; LANES], &mut i16x16<S>)> {
        self.finished[LANES..].as_chunks_mut().0.iter_mut().zip(&mut self.carried)
    }

    #[inline(always)]
    fn repeat_border(&mut self, width: usize, inset: usize) {
        let (first, last) = (LANES + inset, LANES + width - 1 - inset);
        let (before, after) = (self.finished[first], self.finished[last]);
        self.finished[first - 3..first].fill(before);
        self.finished[last + 1..last + 4].fill(after);
    }

    /// The sums of the cells from this column on, with weights that add up to [`MASS`].
    #[inline(always)]
    fn cells(&self, simd: S, column: usize) -> f32x8<S> {
        let rising = i16x16::from_slice(simd, [[1, 3, 5, 7]; 4].as_flattened());
        let line = &self.finished[LANES - SIDE / 2 + column * SIDE..][..2 * LANES + SIDE];
        let mut halves = [i32x8::splat(simd, 0); 2];
        for (half, sums) in halves.iter_mut().enumerate() {
            let line = &line[half * LANES..];
            *sums = i16x16::from_slice(simd, &line[..LANES]).pairwise_dot_product(rising)
                + i16x16::from_slice(simd, &line[SIDE..][..LANES]).pairwise_dot_product(rising.reverse());
        }
        let (even, odd) = halves[0].deinterleave(halves[1]);
        (even + odd - 32 * i32::from(MIDDLE)).to_float::<f32x8<S>>()
    }
}

/// Completes the sums of the cells above a band, and begins those below it. These get ⅛, ⅜, ⅝ and ⅞ of its rows.
#[inline(always)]
fn add<S: Simd>(
    (finished, carried): (&mut [i16; LANES], &mut i16x16<S>),
    [first, second, third, fourth]: [i16x16<S>; SIDE],
) {
    let two = fourth + third;
    let three = two + second;
    let all = three + first;
    // Each term on its own, since their sum would overflow.
    let below = part(fourth + two, 2) + part(three, 2) + part(all, 3);
    (*carried + all - below + MIDDLE).store_slice(finished);
    *carried = below;
}

/// Over a power of two, with the sign bit as a digit.
#[inline(always)]
fn part<S: Simd>(values: i16x16<S>, bits: u32) -> i16x16<S> {
    (values.bitcast::<u16x16<S>>() >> bits).bitcast()
}
