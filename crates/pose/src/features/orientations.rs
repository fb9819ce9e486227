//! The top of the search's pyramid: how well each cell agrees with each orientation, as in LINE-2D (Hinterstoisser and
//! others).
//!
//! Where that spreads quantised gradients, this pools them as vectors of twice their angle. Texture without a direction
//! then cancels, instead of agreeing with everything. The side that is the darker one does not count.

use std::f32::consts::{PI, TAU};

use aog_numeric::median;
use aog_vision::Point;

use super::gradients::Gradients;
use super::greys::Greys;
use super::vectorised;

pub(crate) const ORIENTATIONS: usize = 12;
/// The response of a cell that agrees fully.
pub(crate) const FULL: u8 = 4;
/// A gradient of so many grey levels a cell counts half. Rounding and faint noise stay below it.
pub(crate) const FAINT: f32 = 0.4;

pub(crate) struct Orientations {
    /// By rows: the cosine and sine of twice the angle, times how much the cell's gradients agree on it.
    pub(crate) doubled: Vec<Point>,
}

impl Orientations {
    /// Where the ground has a grain, gradients must stand out from it, unless they come near the `contrast` that is sought.
    pub(crate) fn new(greys: &Greys, corner: Point, cell: f32, [width, height]: [usize; 2], contrast: f32) -> Self {
        /// A gradient counts half at so many times the median one, or at this share of the contrast.
        const GRAIN: f32 = 1.5;
        const MOST: f32 = 0.2;

        let half = 0.5 * cell;
        let gradients = Gradients::new(greys, corner - Point::new(half, half), half, 2 * width + 2, 2 * height + 2);
        let sampled =
            gradients.values.iter().step_by((gradients.values.len() / 400) | 1).map(|gradient| gradient.length());
        let faint = (GRAIN * median(sampled.filter(|&length| length > 0.0))).min(MOST * contrast).max(FAINT);
        Self { doubled: vectorised!(pooled(&gradients, width, height, faint)) }
    }

    /// A plane of responses for each orientation, and then `spare` zeros.
    pub(crate) fn responses(&self, spare: usize) -> Vec<u8> {
        /// A cell that agrees to nine tenths responds fully.
        const GAIN: f32 = 1.1 * FULL as f32;

        let fixed =
            |part: fn(&Point) -> f32| self.doubled.iter().map(|it| (64.0 * part(it)) as i16).collect::<Vec<_>>();
        let cosines = fixed(|it| it.x);
        let sines = fixed(|it| it.y);
        let mut responses = vec![0; ORIENTATIONS * self.doubled.len() + spare];
        for (index, plane) in responses.chunks_exact_mut(self.doubled.len()).take(ORIENTATIONS).enumerate() {
            let (sin, cos) = (TAU * index as f32 / ORIENTATIONS as f32).sin_cos();
            let wanted = [cos, sin].map(|part| (16.0 * GAIN * part) as i16);
            vectorised!(respond(&cosines, &sines, wanted, plane));
        }
        responses
    }
}

/// The orientation that is nearest to a direction in radians.
pub(crate) fn orientation(radians: f32) -> usize {
    ((radians / PI * ORIENTATIONS as f32).round() as i32).rem_euclid(ORIENTATIONS as i32) as usize
}

#[inline(always)]
fn respond(cosines: &[i16], sines: &[i16], wanted: [i16; 2], plane: &mut [u8]) {
    for ((response, cos), sin) in plane.iter_mut().zip(cosines).zip(sines) {
        let product = cos.wrapping_mul(wanted[0]).wrapping_add(sin.wrapping_mul(wanted[1]));
        *response = (product.wrapping_add(512) >> 10).clamp(0, FULL.into()) as u8;
    }
}

/// Under a binomial filter of four gradients a side.
#[inline(always)]
fn pooled(gradients: &Gradients, width: usize, height: usize, faint: f32) -> Vec<Point> {
    let stride = gradients.width;
    // Of the last four rows: the two parts of the doubled vectors, and their lengths.
    let mut rows = vec![0.0; 4 * 3 * stride];
    let mut sums = vec![0.0; 3 * stride];
    let mut doubled = vec![Point::default(); width * height];
    for (y, row) in gradients.values.chunks_exact(stride).enumerate() {
        let (cosines, rest) = rows[y % 4 * 3 * stride..][..3 * stride].split_at_mut(stride);
        let (sines, lengths) = rest.split_at_mut(stride);
        for (((cos, sin), length), &Point { x, y }) in cosines.iter_mut().zip(sines).zip(lengths).zip(row) {
            *length = (x * x + y * y).sqrt();
            let inverse = (*length + 1e-6).recip();
            *cos = (x * x - y * y) * inverse;
            *sin = 2.0 * x * y * inverse;
        }
        if y < 3 || y % 2 == 0 {
            continue;
        }
        let earlier = |back: usize| &rows[(y - back) % 4 * 3 * stride..][..3 * stride];
        for ((((sum, a), b), c), d) in sums.iter_mut().zip(earlier(0)).zip(earlier(1)).zip(earlier(2)).zip(earlier(3)) {
            *sum = a + d + 3.0 * (b + c);
        }
        let pairs = |part: usize| &sums[part * stride..][..stride].as_chunks::<2>().0[..width + 1];
        let parts = [pairs(0), pairs(1), pairs(2)];
        for (x, out) in doubled[(y - 3) / 2 * width..][..width].iter_mut().enumerate() {
            let sum = |part: &[[f32; 2]]| part[x][0] + part[x + 1][1] + 3.0 * (part[x][1] + part[x + 1][0]);
            *out = Point::new(sum(parts[0]), sum(parts[1])) * (sum(parts[2]) + 64.0 * faint).recip();
        }
    }
    doubled
}
