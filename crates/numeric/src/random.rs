//! Random streams that do not depend on which thread takes which work item.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The generator of one work item, among those of one purpose.
pub fn generator(seed: u64, purpose: u8, item: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(u64::from(purpose) << 56 | item);
    random
}
