use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// What a stream of random numbers is for.
#[derive(Debug, Clone, Copy)]
pub(super) enum Stream {
    Selection,
    Views,
    Patches,
    Jitter,
    Lessons,
    Disguises,
    Rivals,
    Clutter,
    Pixels,
    Network,
    Polish,
    Hints,
}

/// A generator for each work item, so that the result does not depend on which thread takes which.
pub(super) fn generator(seed: u64, stream: Stream, item: usize) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream((stream as u64) << 56 | item as u64);
    random
}
