//! Gaussian noise.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// A draw of mean 0 and deviation 1, by Box and Muller's method.
pub(crate) fn normal(random: &mut ChaCha8Rng) -> f64 {
    let radius = (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt();
    radius * (std::f64::consts::TAU * random.random::<f64>()).cos()
}
