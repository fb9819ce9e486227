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

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use ndarray::{Array3, ArrayView2};

use crate::Error;
use crate::error::require;

const LANES: usize = 16;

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
    /// The wave of no frequency, which is a blur.
    envelope: Wave,
    /// The orientations up to a right angle; the others are their mirror images.
    waves: Vec<Wave>,
}

/// The responses of a [`GaborBank`], as (orientation, row, column).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct GaborResponses {
    /// Positive on a light line.
    pub even: Array3<f32>,
    /// Positive where the plane grows lighter in the wave's direction.
    pub odd: Array3<f32>,
}

/// The cosine and sine taps along each axis, from the centre outwards.
#[derive(Debug, Clone, PartialEq)]
struct Wave {
    across: Vec<[f32; 2]>,
    down: Vec<[f32; 2]>,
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
        let waves = (0..=orientations / 2).map(wave).collect();
        Ok(Self { orientations, envelope: Wave::new(&bell, 0.0, 0.0, 1.0), waves })
    }

    /// The number of orientations.
    pub fn orientations(&self) -> usize {
        self.orientations
    }

    /// How many pixels the filters reach on each side of their centre.
    pub fn radius(&self) -> usize {
        self.envelope.across.len() - 1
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
        let shape = (self.orientations, plane.nrows(), plane.ncols());
        let mut even = Array3::zeros(shape);
        let mut odd = Array3::zeros(shape);
        if let (Some(even), Some(odd)) = (even.as_slice_mut(), odd.as_slice_mut()) {
            dispatch!(level, simd => self.filter(simd, plane, &mut Pairs(even, odd)));
        }
        GaborResponses { even, odd }
    }

    /// Works a row at a time, so that all but the results stays in the cache.
    #[inline(always)]
    fn filter<S: Simd>(&self, simd: S, plane: ArrayView2<f32>, sink: &mut impl Sink) {
        let (height, width) = plane.dim();
        let radius = self.radius();
        if plane.is_empty() {
            return;
        }
        let columns = width.next_multiple_of(LANES);
        let stride = (columns + 2 * radius).next_multiple_of(LANES);
        let padded = pad(plane, radius, stride);
        let mut lines = [(); 2].map(|()| vec![0.0; stride]);
        let mut results = [(); 4].map(|()| vec![0.0; columns]);
        let mut blur = vec![0.0; columns];
        for y in 0..height {
            let row = |y: usize| &padded[y.min(height - 1) * stride..][..stride];
            let rows: Vec<_> = (0..=radius).map(|step| [row(y + step), row(y.saturating_sub(step))]).collect();
            // The blur is the one even response that keeps its mean.
            blur.fill(0.0);
            self.envelope.filter_down(simd, &rows, &mut lines);
            self.envelope.filter_across(simd, &lines, &blur, &mut results);
            std::mem::swap(&mut blur, &mut results[0]);
            for (orientation, wave) in self.waves.iter().enumerate() {
                wave.filter_down(simd, &rows, &mut lines);
                wave.filter_across(simd, &lines, &blur, &mut results);
                let [even, odd, mirrored_even, mirrored_odd] = results.each_ref().map(|line| &line[..width]);
                sink.put((orientation * height + y) * width, even, odd);
                let mirrored = self.orientations - orientation;
                if orientation > 0 && mirrored != orientation {
                    sink.put((mirrored * height + y) * width, mirrored_even, mirrored_odd);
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
        let taps = |frequency: f64, gain: f64| -> Vec<[f32; 2]> {
            let tap = |(step, height): (usize, &f64)| {
                // The filters add the pixels on both sides of the centre, which counts the centre itself twice.
                let weight = gain * height / mass * if step == 0 { 0.5 } else { 1.0 };
                let (sin, cos) = (frequency * step as f64).sin_cos();
                [(weight * cos) as f32, (weight * sin) as f32]
            };
            bell.iter().enumerate().map(tap).collect()
        };
        let (across, down) = (taps(across, gain), taps(down, 1.0));
        let sum = |taps: &[[f32; 2]]| 2.0 * taps.iter().map(|[cos, _]| cos).sum::<f32>();
        Self { sum: sum(&across) * sum(&down), across, down }
    }

    /// Applies the cosine and the sine taps to `rows`, which are the pairs below and above the centre.
    #[inline(always)]
    fn filter_down<S: Simd>(&self, simd: S, rows: &[[&[f32]; 2]], lines: &mut [Vec<f32>; 2]) {
        for x in (0..lines[0].len()).step_by(LANES) {
            let mut sums = [f32x16::splat(simd, 0.0); 2];
            for (&[below, above], &[cos, sin]) in rows.iter().zip(&self.down) {
                let below = load(simd, below, x);
                let above = load(simd, above, x);
                sums[0] = (below + above).mul_add(f32x16::splat(simd, cos), sums[0]);
                sums[1] = (below - above).mul_add(f32x16::splat(simd, sin), sums[1]);
            }
            sums[0].store_slice(&mut lines[0][x..x + LANES]);
            sums[1].store_slice(&mut lines[1][x..x + LANES]);
        }
    }

    /// Finishes `lines` into the even and odd response of this wave, then those of its mirror image.
    #[inline(always)]
    fn filter_across<S: Simd>(&self, simd: S, lines: &[Vec<f32>; 2], blur: &[f32], results: &mut [Vec<f32>; 4]) {
        let radius = self.across.len() - 1;
        for x in (0..blur.len()).step_by(LANES) {
            let cosine_line = &lines[0][x..x + 2 * radius + LANES];
            let sine_line = &lines[1][x..x + 2 * radius + LANES];
            // Each product is named by its filter across, then by its filter down.
            let [mut sin_cos, mut cos_sin, mut sin_sin] = [f32x16::splat(simd, 0.0); 3];
            let mut cos_cos = load(simd, blur, x) * f32x16::splat(simd, -self.sum);
            for (step, &[cos, sin]) in self.across.iter().enumerate() {
                let (cos, sin) = (f32x16::splat(simd, cos), f32x16::splat(simd, sin));
                let (right, left) = (load(simd, cosine_line, radius + step), load(simd, cosine_line, radius - step));
                cos_cos = (right + left).mul_add(cos, cos_cos);
                sin_cos = (right - left).mul_add(sin, sin_cos);
                let (right, left) = (load(simd, sine_line, radius + step), load(simd, sine_line, radius - step));
                cos_sin = (right + left).mul_add(cos, cos_sin);
                sin_sin = (right - left).mul_add(sin, sin_sin);
            }
            let sums = [cos_cos - sin_sin, cos_sin + sin_cos, cos_cos + sin_sin, cos_sin - sin_cos];
            for (sum, result) in sums.iter().zip(results.iter_mut()) {
                sum.store_slice(&mut result[x..x + LANES]);
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], start: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[start..start + LANES])
}

/// Takes one row of one orientation. A closure would not be sure to be compiled for the caller's instructions.
trait Sink {
    fn put(&mut self, start: usize, even: &[f32], odd: &[f32]);
}

struct Pairs<'a>(&'a mut [f32], &'a mut [f32]);

impl Sink for Pairs<'_> {
    #[inline(always)]
    fn put(&mut self, start: usize, even: &[f32], odd: &[f32]) {
        self.0[start..][..even.len()].copy_from_slice(even);
        self.1[start..][..odd.len()].copy_from_slice(odd);
    }
}

struct Magnitudes<'a>(&'a mut [f32]);

impl Sink for Magnitudes<'_> {
    #[inline(always)]
    fn put(&mut self, start: usize, even: &[f32], odd: &[f32]) {
        for ((magnitude, even), odd) in self.0[start..].iter_mut().zip(even).zip(odd) {
            *magnitude = (even * even + odd * odd).sqrt();
        }
    }
}

#[cfg(test)]
mod tests;
