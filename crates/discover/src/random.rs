//! The random streams of discovery.

use rand_chacha::ChaCha8Rng;

/// What a stream of random numbers is for.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Stream {
    Selection,
    Decoys,
    Triplets,
}

pub(crate) fn generator(seed: u64, stream: Stream, item: usize) -> ChaCha8Rng {
    aog_numeric::generator(seed, stream as u8, item as u64)
}
