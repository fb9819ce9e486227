//! What the network's channels mean.

use super::ring::RAYS;
use crate::network::WIDTH;

/// The log odds that a pixel is an object's centre, lies inside one, and lies on one's boundary.
pub(crate) const CENTRE: usize = 0;
pub(crate) const INSIDE: usize = 1;
pub(crate) const BOUNDARY: usize = 2;
/// From here on, the logarithm of each ray from the pixel, in units of [`USUAL_RAY`].
pub(crate) const FIRST_RAY: usize = WIDTH - RAYS;
/// In model pixels.
pub(crate) const USUAL_RAY: f32 = 6.0;

pub(crate) fn probability(log_odds: f32) -> f32 {
    // The floor keeps subnormal numbers away, which are very slow.
    1.0 / (1.0 + (-log_odds.max(-20.0)).exp())
}

/// The rays that a pixel expects, in model pixels.
pub(crate) fn rays(pixel: &[f32]) -> [f32; RAYS] {
    std::array::from_fn(|ray| USUAL_RAY * pixel[FIRST_RAY + ray].clamp(-2.5, 2.0).exp())
}
