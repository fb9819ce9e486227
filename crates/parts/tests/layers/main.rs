//! Tests of `aog_parts::layers`.

mod detection;
mod learning;
mod probability;

use aog_bits::BitImage;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn speckled(shape: (usize, usize, usize), density: f64, random: &mut ChaCha8Rng) -> BitImage {
    let mut image = BitImage::zeros(shape).unwrap();
    image.add_noise(density, random).unwrap();
    image
}
