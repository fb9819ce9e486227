//! What a benchmark is made of.

use std::hint::black_box;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// What is measured.
pub(crate) type Work = Box<dyn FnMut()>;
/// A name, and a function that prepares the data, unmeasured, and returns the work.
pub(crate) type Case = (&'static str, fn() -> Work);

/// Keeps the compiler from dropping work whose result is unused.
pub(crate) fn work<T>(mut run: impl FnMut() -> T + 'static) -> Work {
    Box::new(move || drop(black_box(run())))
}

pub(crate) fn random() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(0)
}
