//! What the tests of the kernels share.

use fearless_simd::Level;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::BitMatrix;

/// Every back end that this CPU can run.
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
        levels.extend(best.as_avx2().map(Level::Avx2));
    }
    levels.push(best);
    levels
}

pub(crate) fn random(seed: usize) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed as u64)
}

/// The first row is full and the second empty, since those drive counters to their limits.
pub(crate) fn matrix(rows: usize, columns: usize, random: &mut ChaCha8Rng) -> BitMatrix {
    BitMatrix::from_fn(rows, columns, |row, _| row == 0 || (row > 1 && random.random()))
}
