//! From a grey plane to a byte of terminals for each of its pixels.

use ndarray::{Array2, ArrayView2, Axis};

use super::Filters;
use crate::GaborBank;
use crate::plane::blur;
use crate::simd::vectorised;

/// How many pixels around a window bear on its terminals.
pub(super) const SKETCH_REACH: usize = 6;

/// The same for Gabor terminals.
pub(super) fn gabor_reach(filters: &Filters) -> usize {
    radius(filters.envelope) + radius(filters.surround)
}

/// Where a Gaussian of this standard deviation is cut off.
fn radius(sigma: f32) -> usize {
    (2.5 * sigma).ceil() as usize
}

/// `pixel` is the side of the plane's pixels in those of a scan at the usual resolution.
pub(super) fn ink(plane: ArrayView2<f32>, pixel: f32) -> Vec<u8> {
    let least = (0.5 / pixel.max(1.0)).max(0.25);
    plane.iter().map(|&ink| u8::from(ink > least)).collect()
}

/// The plane blurred by at least `finest` pixels and as its speckle needs, and the least slope of an edge in that.
pub(super) fn smoothed(
    plane: ArrayView2<f32>,
    finest: f32,
    pixel: f32,
    speckle: f32,
    filters: &Filters,
) -> (Array2<f32>, f32) {
    // Averaging a block lowers speckle and thin strokes alike.
    let pixel = pixel.max(1.0);
    let deviation = (speckle * (1.0 - speckle)).sqrt();
    let sigma = (1.0 + 1.5 * (deviation - 0.15).max(0.0)).min(finest + 3.0 * deviation);
    let speckle_slope = 0.85 * deviation / ((8.0 * std::f32::consts::PI).sqrt() * sigma * sigma);
    let least =
        (filters.least_slope / (sigma * sigma).max(1.0)).max(filters.speckle_deviations * speckle_slope) / pixel;
    (blur(plane, sigma), least.max(filters.faintest_slope))
}

pub(super) fn sketch(plane: ArrayView2<f32>, pixel: f32, speckle: f32, filters: &Filters) -> Vec<u8> {
    let (smooth, least) = smoothed(plane, 1.0, pixel, speckle, filters);
    let mut bits = vec![0; plane.len()];
    if let Some(smooth) = smooth.as_slice() {
        vectorised!(edges(smooth, plane.ncols(), least, filters.direction_cosine, &mut bits));
    }
    bits
}

/// Leaves the first and last row blank. The first and last column are wrong, and lie beyond every cell.
#[inline(always)]
fn edges(smooth: &[f32], width: usize, least: f32, cosine: f32, bits: &mut [u8]) {
    let count = smooth.len().saturating_sub(2 * width);
    let [up, left, right, down] = [0, width - 1, width + 1, 2 * width].map(|start| &smooth[start..][..count]);
    let bits = &mut bits[width..][..count];
    for at in 0..count {
        let (dx, dy) = (0.5 * (right[at] - left[at]), 0.5 * (down[at] - up[at]));
        let slope = (dx * dx + dy * dy).sqrt();
        let needed = if slope >= least { cosine * slope } else { f32::INFINITY };
        let diagonal = std::f32::consts::FRAC_1_SQRT_2;
        let pair = |along: f32, channel: u32| (u32::from(along > needed) | u32::from(-along > needed) << 4) << channel;
        bits[at] = (pair(dx, 0) | pair(diagonal * (dx + dy), 1) | pair(dy, 2) | pair(diagonal * (dy - dx), 3)) as u8;
    }
}

pub(super) fn gabor(plane: ArrayView2<f32>, filters: &Filters) -> Vec<u8> {
    let mut bits = vec![0; plane.len()];
    let Ok(bank) = GaborBank::new(8, filters.wavelength, filters.envelope, radius(filters.envelope)) else {
        return bits;
    };
    let energies = bank.energies(plane);
    let mean = energies.sum_axis(Axis(0)) / energies.len_of(Axis(0)) as f32;
    let mut needed = blur(mean.view(), filters.surround) * filters.salience + filters.least_energy;
    for channel in energies.outer_iter() {
        needed.zip_mut_with(&channel, |needed, energy| *needed = needed.max(filters.rival_share * energy));
    }
    for (channel, energies) in energies.outer_iter().enumerate() {
        if let Some((energies, needed)) = energies.as_slice().zip(needed.as_slice()) {
            for ((bits, energy), needed) in bits.iter_mut().zip(energies).zip(needed) {
                *bits |= u8::from(energy > needed) << channel;
            }
        }
    }
    bits
}
