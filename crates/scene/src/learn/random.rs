use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// What a stream of random numbers is for.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    Order,
    Descriptors,
    Regions,
    Network,
}

impl Stream {
    /// A generator for each work item, so that the result does not depend on which thread takes which.
    pub(super) fn of(self, seed: u64, [stage, item]: [usize; 2]) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream((self as u64) << 56 | (stage as u64) << 40 | item as u64);
        random
    }
}
