//! The mixture against naive arithmetic, and its learners against planted templates.

mod learning;
mod model;

use aog_bits::BitMatrix;
use aog_mixture::Mixture;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn generator(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Templates with about this share of their bits ON.
fn planted(weights: &[f64], columns: usize, share: f64, noise_level: f64, random: &mut ChaCha8Rng) -> Mixture {
    let templates = BitMatrix::from_fn(weights.len(), columns, |_, _| random.random_bool(share));
    Mixture::with_shared_noise(weights.to_vec(), templates, noise_level).unwrap()
}

fn per_bit(weights: &[f64], columns: usize, random: &mut ChaCha8Rng) -> Mixture {
    let probabilities = (0..weights.len() * columns).map(|_| random.random_range(0.02..0.98)).collect();
    Mixture::with_probabilities(weights.to_vec(), probabilities).unwrap()
}
