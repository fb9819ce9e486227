//! From a grey plane to a byte of terminals for each of its pixels.

use std::sync::LazyLock;

use ndarray::{ArrayView2, Axis};

use crate::GaborBank;
use crate::plane::blur;
use crate::simd::vectorised;

/// How many pixels around a window bear on its terminals.
pub(super) const SKETCH_REACH: usize = 6;
pub(super) const GABOR_REACH: usize = 20;

/// The least slope of a blurred stroke's edge, in inks a pixel. A stroke one pixel wide reaches 0.17.
const LEAST_SLOPE: f32 = 0.09;
/// In a block of many pixels a thin stroke is faint; but below this slope lie shading and compression.
const FAINTEST_SLOPE: f32 = 0.03;
/// An edge must stand so many standard deviations above speckle, which one bare pixel in 1,000 then does.
const SPECKLE_DEVIATIONS: f32 = 3.7;
/// cos 33.75°: an edge between two directions counts for both, so that a slight turn loses nothing.
const DIRECTION_COSINE: f32 = 0.8315;

/// A wavelength of 2.5 cells, under an envelope of one cell.
static BANK: LazyLock<Option<GaborBank>> = LazyLock::new(|| GaborBank::new(8, 5.0, 2.0, 5).ok());
/// A response must beat the mean of those within about so many pixels by this factor, so that light and contrast cancel.
const SURROUND: f32 = 6.0;
const SALIENCE: f32 = 1.3;
/// Less is the noise of a flat patch.
const LEAST_ENERGY: f32 = 0.003;
/// A pixel keeps the orientations that are nearly its strongest.
const RIVAL_SHARE: f32 = 0.7;

/// `pixel` is the side of the plane's pixels in those of the image.
pub(super) fn ink(plane: ArrayView2<f32>, pixel: f32) -> Vec<u8> {
    let least = (0.5 / pixel.max(1.0)).max(0.25);
    plane.iter().map(|&ink| u8::from(ink > least)).collect()
}

pub(super) fn sketch(plane: ArrayView2<f32>, pixel: f32, speckle: f32) -> Vec<u8> {
    // Averaging a block lowers speckle and thin strokes alike.
    let (pixel, deviation) = (pixel.max(1.0), (speckle * (1.0 - speckle)).sqrt());
    let sigma = 1.0 + 1.5 * (deviation - 0.15).max(0.0);
    let speckle_slope = 0.85 * deviation / ((8.0 * std::f32::consts::PI).sqrt() * sigma * sigma);
    let least = ((LEAST_SLOPE / (sigma * sigma)).max(SPECKLE_DEVIATIONS * speckle_slope) / pixel).max(FAINTEST_SLOPE);
    let (smooth, mut bits) = (blur(plane, sigma), vec![0; plane.len()]);
    if let Some(smooth) = smooth.as_slice() {
        vectorised!(edges(smooth, plane.ncols(), least, &mut bits));
    }
    bits
}

/// Leaves the first and last row blank. The first and last column are wrong, and lie beyond every cell.
#[inline(always)]
fn edges(smooth: &[f32], width: usize, least: f32, bits: &mut [u8]) {
    let count = smooth.len().saturating_sub(2 * width);
    let [up, left, right, down] = [0, width - 1, width + 1, 2 * width].map(|start| &smooth[start..][..count]);
    let bits = &mut bits[width..][..count];
    for at in 0..count {
        let (dx, dy) = (0.5 * (right[at] - left[at]), 0.5 * (down[at] - up[at]));
        let slope = (dx * dx + dy * dy).sqrt();
        let needed = if slope >= least { DIRECTION_COSINE * slope } else { f32::INFINITY };
        let diagonal = std::f32::consts::FRAC_1_SQRT_2;
        let pair = |along: f32, channel: u32| (u32::from(along > needed) | u32::from(-along > needed) << 4) << channel;
        bits[at] = (pair(dx, 0) | pair(diagonal * (dx + dy), 1) | pair(dy, 2) | pair(diagonal * (dy - dx), 3)) as u8;
    }
}

pub(super) fn gabor(plane: ArrayView2<f32>) -> Vec<u8> {
    let mut bits = vec![0; plane.len()];
    let Some(energies) = BANK.as_ref().map(|bank| bank.energies(plane)) else { return bits };
    let mean = energies.sum_axis(Axis(0)) / energies.len_of(Axis(0)) as f32;
    let mut needed = blur(mean.view(), SURROUND) * SALIENCE + LEAST_ENERGY;
    for channel in energies.outer_iter() {
        needed.zip_mut_with(&channel, |needed, energy| *needed = needed.max(RIVAL_SHARE * energy));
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
