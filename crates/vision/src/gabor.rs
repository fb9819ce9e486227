//! A bank of Gabor filters.
//!
//! With a round Gaussian envelope `g` and the wave vector `k`, the filters of one orientation are
//!
//! ```text
//! even(d) = g(d) (cos k·d − c)        odd(d) = g(d) sin k·d
//! ```
//!
//! where `c` makes the even one sum to zero. By the addition theorems each is a sum of products of a filter down the
//! columns and one along the rows. An orientation and its mirror image have the same four products with other signs,
//! so they are computed together.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use ndarray::{ArcArray, Array3, Array4, ArrayView2, Axis, Ix3};

use crate::Error;
use crate::error::require;
use crate::simd::{LANES, store};

/// Two vectors at a time, so that one sum need not wait for its own last product.
const BLOCK: usize = 2 * LANES;
type Block<S> = [f32x16<S>; 2];

/// Even and odd Gabor filters of one size, at equally spaced orientations.
///
/// The wave of orientation `o` runs in the direction `o·π / orientations`, clockwise on screen from the x axis, so
/// orientation 0 responds to upright lines. A matching wave of amplitude 1 has an energy of about 1, and a flat plane
/// has none. Beyond the plane, its border is repeated.
///
/// ```
/// use aog_vision::GaborBank;
/// use ndarray::Array2;
///
/// let upright_line = Array2::from_shape_fn((20, 20), |(_, x)| f32::from(x == 10));
/// let energies = GaborBank::new(4, 6.0, 2.5, 7)?.energies(upright_line.view());
/// assert!(energies[[0, 10, 10]] > 10.0 * energies[[2, 10, 10]]);
/// # Ok::<(), aog_vision::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct GaborBank {
    orientations: usize,
    /// The Gaussian's taps, from the centre outwards.
    envelope: Vec<f32>,
    /// The orientations up to a right angle; the others are their mirror images.
    waves: Vec<Wave>,
}

/// The responses of a [`GaborBank`], as (orientation, row, column).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct GaborResponses {
    /// Positive on a light line.
    pub even: ArcArray<f32, Ix3>,
    /// Positive where the plane grows lighter in the wave's direction.
    pub odd: ArcArray<f32, Ix3>,
}

/// The cosine and sine taps along each axis, from the centre outwards. Sines that are all zero are left out.
#[derive(Debug, Clone, PartialEq)]
struct Wave {
    across: [Vec<f32>; 2],
    down: [Vec<f32>; 2],
    /// The sum of the even filter before it is corrected.
    sum: f32,
}

impl GaborBank {
    /// Filters of `2 · radius + 1` pixels a side, whose envelope has the standard deviation `sigma`.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 180 orientations, the wavelength is at least 2 pixels, `sigma` is positive and the radius
    /// is from 1 to 256.
    pub fn new(orientations: usize, wavelength: f32, sigma: f32, radius: usize) -> Result<Self, Error> {
        /// One for each degree.
        const MOST_ORIENTATIONS: usize = 180;
        /// Wider filters are better served by shrinking the image.
        const MOST_RADIUS: usize = 256;
        /// Pixels cannot hold a shorter wave.
        const LEAST_WAVELENGTH: f32 = 2.0;

        require((1..=MOST_ORIENTATIONS).contains(&orientations), "orientations", "from 1 to 180")?;
        require((LEAST_WAVELENGTH..f32::INFINITY).contains(&wavelength), "wavelength", "at least 2 pixels")?;
        require(sigma > 0.0 && sigma.is_finite(), "sigma", "a positive number")?;
        require((1..=MOST_RADIUS).contains(&radius), "radius", "from 1 to 256 pixels")?;
        let bell: Vec<f64> = (0..=radius).map(|step| (-0.5 * (step as f64 / f64::from(sigma)).powi(2)).exp()).collect();
        let wave = |orientation: usize| {
            let (sin, cos) = (PI * orientation as f64 / orientations as f64).sin_cos();
            let frequency = TAU / f64::from(wavelength);
            // Half of a real wave's amplitude lies at the opposite frequency, which the filter does not pass.
            Wave::new(&bell, frequency * cos, frequency * sin, 2.0)
        };
        let waves: Vec<Wave> = (0..=orientations / 2).map(wave).collect();
        Ok(Self { orientations, envelope: waves[0].down[0].clone(), waves })
    }

    /// The number of orientations.
    pub fn orientations(&self) -> usize {
        self.orientations
    }

    /// How many pixels the filters reach on each side of their centre.
    pub fn radius(&self) -> usize {
        self.envelope.len() - 1
    }

    /// The even and odd response of every orientation at every pixel.
    pub fn responses(&self, plane: ArrayView2<f32>) -> GaborResponses {
        self.responses_with(Level::new(), plane)
    }

    /// The magnitude √(even² + odd²) of every orientation at every pixel, as (orientation, row, column).
    pub fn energies(&self, plane: ArrayView2<f32>) -> Array3<f32> {
        let mut energies = Array3::zeros((self.orientations, plane.nrows(), plane.ncols()));
        if let Some(values) = energies.as_slice_mut() {
            dispatch!(Level::new(), simd => self.filter(simd, plane, &mut Magnitudes(values)));
        }
        energies
    }

    fn responses_with(&self, level: Level, plane: ArrayView2<f32>) -> GaborResponses {
        // One block, since an allocator hands two large ones back to the system, and page faults cost more than filtering.
        let mut both = Array4::zeros((2, self.orientations, plane.nrows(), plane.ncols()));
        if let Some(values) = both.as_slice_mut() {
            let (even, odd) = values.split_at_mut(values.len() / 2);
            dispatch!(level, simd => self.filter(simd, plane, &mut Pairs(even, odd)));
        }
        let both = both.into_shared();
        GaborResponses { even: both.clone().index_axis_move(Axis(0), 0), odd: both.index_axis_move(Axis(0), 1) }
    }

    /// Works a row at a time, so that all but the results stays in the cache.
    #[inline(always)]
    fn filter<S: Simd>(&self, simd: S, plane: ArrayView2<f32>, sink: &mut impl Sink) {
        let (height, width) = plane.dim();
        let radius = self.radius();
        if plane.is_empty() {
            return;
        }
        let stride = (width.next_multiple_of(BLOCK) + 2 * radius).next_multiple_of(BLOCK);
        let padded = pad(plane, radius, stride);
        let zero = f32x16::splat(simd, 0.0);
        let mut folds = [(); 2].map(|()| vec![[zero; 2]; radius + 1]);
        let mut lines = vec![[(); 2].map(|()| vec![0.0; stride]); self.waves.len()];
        let mut blur = vec![[zero; 2]; width.div_ceil(BLOCK)];
        for y in 0..height {
            let row = |y: usize| padded[y.min(height - 1) * stride..][..stride].as_chunks().0;
            let rows: Vec<_> = (0..=radius).map(|step| [row(y + step), row(y.saturating_sub(step))]).collect();
            for block in 0..stride / BLOCK {
                fold(simd, &rows, block, &mut folds);
                for (wave, lines) in self.waves.iter().zip(&mut lines) {
                    wave.filter_down(simd, &folds, block, lines);
                }
            }
            // The first wave is level down the columns. The blur is the one even response that keeps its mean.
            for (block, blur) in blur.iter_mut().enumerate() {
                [*blur, _] =
                    filter_across::<S, false>(simd, &lines[0][0][block * BLOCK..], &self.envelope, &self.envelope);
            }
            for (orientation, (wave, lines)) in self.waves.iter().zip(&lines).enumerate() {
                let mirrored = self.orientations - orientation;
                let row = |orientation: usize| (orientation * height + y) * width;
                for (x, blur) in (0..).step_by(BLOCK).zip(&blur) {
                    // Each product is named by its filter across, then by its filter down.
                    let [cos_cos, sin_cos] = wave.filter_across(simd, &lines[0][x..]);
                    let is_level = wave.down[1].is_empty();
                    let [cos_sin, sin_sin] =
                        if is_level { [[zero; 2]; 2] } else { wave.filter_across(simd, &lines[1][x..]) };
                    for half in 0..2 {
                        let place =
                            |orientation| row(orientation) + width.min(x + half * LANES)..row(orientation) + width;
                        let cos_cos = blur[half].mul_add(-wave.sum, cos_cos[half]);
                        sink.put(place(orientation), cos_cos - sin_sin[half], cos_sin[half] + sin_cos[half]);
                        if orientation > 0 && mirrored != orientation {
                            sink.put(place(mirrored), cos_cos + sin_sin[half], cos_sin[half] - sin_cos[half]);
                        }
                    }
                }
            }
        }
    }
}

/// Rows of `stride` values, which start `radius` before the plane's and repeat its border.
fn pad(plane: ArrayView2<f32>, radius: usize, stride: usize) -> Vec<f32> {
    let mut padded = Vec::with_capacity(plane.nrows() * stride);
    for (y, row) in plane.rows().into_iter().enumerate() {
        padded.resize(y * stride + radius, row[0]);
        match row.as_slice() {
            Some(values) => padded.extend_from_slice(values),
            None => padded.extend(row),
        }
        padded.resize((y + 1) * stride, row[row.len() - 1]);
    }
    padded
}

impl Wave {
    fn new(bell: &[f64], across: f64, down: f64, gain: f64) -> Self {
        let mass = 2.0 * bell.iter().sum::<f64>() - bell[0];
        let taps = |frequency: f64, gain: f64| {
            let tap = |(step, height): (usize, &f64)| {
                // The filters add the pixels on both sides of the centre, which counts the centre itself twice.
                let weight = gain * height / mass * if step == 0 { 0.5 } else { 1.0 };
                let (sin, cos) = (frequency * step as f64).sin_cos();
                ((weight * cos) as f32, (weight * sin) as f32)
            };
            let (cosines, sines): (Vec<f32>, _) = bell.iter().enumerate().map(tap).unzip();
            [cosines, if frequency.abs() < 1e-12 { Vec::new() } else { sines }]
        };
        let (across, down) = (taps(across, gain), taps(down, 1.0));
        let sum = |taps: &[f32]| 2.0 * taps.iter().sum::<f32>();
        Self { sum: sum(&across[0]) * sum(&down[0]), across, down }
    }

    /// Applies the cosine and the sine taps to a block of [`fold`]ed rows.
    #[inline(always)]
    fn filter_down<S: Simd>(&self, simd: S, folds: &Folds<S>, block: usize, lines: &mut [Vec<f32>; 2]) {
        let mut sums = [[f32x16::splat(simd, 0.0); 2]; 2];
        let [cosines, sines] = &self.down;
        let sines = if sines.is_empty() { cosines } else { sines };
        for ((added, taken), (&cos, &sin)) in folds[0].iter().zip(&folds[1]).zip(cosines.iter().zip(sines)) {
            for half in 0..2 {
                sums[0][half] = added[half].mul_add(cos, sums[0][half]);
                sums[1][half] = taken[half].mul_add(sin, sums[1][half]);
            }
        }
        for (line, [first, second]) in lines.iter_mut().zip(sums) {
            let out = &mut line[BLOCK * block..][..BLOCK];
            first.store_slice(&mut out[..LANES]);
            second.store_slice(&mut out[LANES..]);
        }
    }

    #[inline(always)]
    fn filter_across<S: Simd>(&self, simd: S, line: &[f32]) -> [Block<S>; 2] {
        match &self.across {
            [cosines, sines] if sines.is_empty() => filter_across::<S, false>(simd, line, cosines, cosines),
            [cosines, sines] => filter_across::<S, true>(simd, line, cosines, sines),
        }
    }
}

/// The sums, and the differences, of the rows at each distance below and above the centre. All waves share them.
type Folds<S> = [Vec<Block<S>>; 2];

#[inline(always)]
fn fold<S: Simd>(simd: S, rows: &[[&[[f32; BLOCK]]; 2]], block: usize, [sums, differences]: &mut Folds<S>) {
    for ([below, above], (sum, difference)) in rows.iter().zip(sums.iter_mut().zip(differences)) {
        for half in 0..2 {
            let below = f32x16::from_slice(simd, &below[block][half * LANES..][..LANES]);
            let above = f32x16::from_slice(simd, &above[block][half * LANES..][..LANES]);
            (sum[half], difference[half]) = (below + above, below - above);
        }
    }
}

/// The responses to the cosines, and to the sines if they count, of the block whose taps start the line.
#[inline(always)]
fn filter_across<S: Simd, const SINES: bool>(simd: S, line: &[f32], cosines: &[f32], sines: &[f32]) -> [Block<S>; 2] {
    let radius = cosines.len() - 1;
    let (line, sines) = (&line[..2 * radius + BLOCK], &sines[..=radius]);
    let [mut even, mut odd] = [[f32x16::splat(simd, 0.0); 2]; 2];
    for (step, (&cos, &sin)) in cosines.iter().zip(sines).enumerate() {
        // Each half with its own test of the bounds, or all loads come first and spill.
        for half in 0..2 {
            let [left, right] = [radius - step + half * LANES, radius + step + half * LANES];
            let left = f32x16::from_slice(simd, &line[left..left + LANES]);
            let right = f32x16::from_slice(simd, &line[right..right + LANES]);
            even[half] = (right + left).mul_add(cos, even[half]);
            if SINES {
                odd[half] = (right - left).mul_add(sin, odd[half]);
            }
        }
    }
    [even, odd]
}

/// Takes a vector of one orientation, for the rest of its row. A closure would not be sure to be compiled for the
/// caller's instructions.
trait Sink {
    fn put<S: Simd>(&mut self, place: Range<usize>, even: f32x16<S>, odd: f32x16<S>);
}

struct Pairs<'a>(&'a mut [f32], &'a mut [f32]);

impl Sink for Pairs<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, place: Range<usize>, even: f32x16<S>, odd: f32x16<S>) {
        store(even, &mut self.0[place.clone()]);
        store(odd, &mut self.1[place]);
    }
}

struct Magnitudes<'a>(&'a mut [f32]);

impl Sink for Magnitudes<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, place: Range<usize>, even: f32x16<S>, odd: f32x16<S>) {
        store((even * even + odd * odd).sqrt(), &mut self.0[place]);
    }
}

#[cfg(test)]
mod tests;
