//! The random streams of training.

use aog_numeric::generator;
use rand_chacha::ChaCha8Rng;

/// What a stream of random numbers is for.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    Order,
    Descriptors,
    Regions,
    Mlp,
}

impl Stream {
    pub(super) fn of(self, seed: u64, [stage, item]: [usize; 2]) -> ChaCha8Rng {
        generator(seed, self as u8, (stage as u64) << 40 | item as u64)
    }
}
