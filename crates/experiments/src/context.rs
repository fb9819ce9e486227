//! What an experiment is given.

use std::path::PathBuf;

use anyhow::Result;
use aog::numeric::try_par_map;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// How to run an experiment.
#[derive(Debug, Clone, Default)]
pub struct Context {
    /// Few runs and small sizes: enough to see that it works.
    pub quick: bool,
    /// The folder of real data sets. Without it, generated data stands in.
    pub data: Option<PathBuf>,
    /// Decides every random choice.
    pub seed: u64,
}

impl Context {
    /// One of two values, by whether the run is full or quick.
    pub fn pick<T>(&self, full: T, quick: T) -> T {
        if self.quick { quick } else { full }
    }

    /// Random numbers that depend only on the seed and on what they are for.
    pub fn random(&self, purpose: &str) -> ChaCha8Rng {
        // FNV-1a, since the standard library's hash may change between releases.
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        key[8..16].copy_from_slice(&purpose.bytes().fold(0xcbf2_9ce4_8422_2325, mix).to_le_bytes());
        ChaCha8Rng::from_seed(key)
    }

    /// So many independent runs, in parallel. Each has its own random stream, so the threads change nothing.
    pub fn repeat<T: Send>(
        &self,
        purpose: &str,
        runs: usize,
        run: impl Fn(&mut ChaCha8Rng) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let one = |index: usize| {
            let mut random = self.random(purpose);
            random.set_stream(index as u64);
            run(&mut random)
        };
        try_par_map(0..runs, one)
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn runs_differ_by_seed_purpose_and_index_but_not_by_threads() {
        let draw = |threads, seed, purpose| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                Context { seed, ..Context::default() }.repeat(purpose, 50, |run| Ok(run.next_u64())).unwrap()
            })
        };
        assert_eq!(draw(1, 0, "a"), draw(3, 0, "a"));
        let all = [draw(1, 0, "a"), draw(1, 1, "a"), draw(1, 0, "b")].concat();
        assert_eq!(all.iter().collect::<std::collections::HashSet<_>>().len(), 150);
    }
}
