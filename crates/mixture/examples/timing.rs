//! Times the default learner on ten planted templates of 4,050 bits, over 20 seeds and at two numbers of rows.
//!
//! `RAYON_NUM_THREADS=1 cargo run --release -p aog-mixture --example timing`

use std::io::{Write, stdout};
use std::time::Instant;

use aog_bits::BitMatrix;
use aog_mixture::{Em, Mixture};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const COMPONENTS: usize = 10;
const SEEDS: u64 = 20;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for count in [20_000, 200_000] {
        let mut times = Vec::new();
        let mut exact = 0;
        for seed in 0..SEEDS {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let templates = BitMatrix::from_fn(COMPONENTS, 4050, |_, _| random.random());
            let truth = Mixture::with_shared_noise(vec![0.1; COMPONENTS], templates, 0.1)?;
            let rows = truth.sample(count, &mut random)?.0;
            let mut learner = Em::new(COMPONENTS);
            learner.seed = seed;

            let start = Instant::now();
            let found = learner.fit(&rows)?.mixture;
            times.push(start.elapsed());

            let mut distances = [0; COMPONENTS * COMPONENTS];
            truth.templates().view().hamming_into(found.templates().view(), &mut distances)?;
            exact += usize::from(distances.chunks(COMPONENTS).all(|distances| distances.contains(&0)));
        }
        times.sort();
        writeln!(stdout(), "{count} rows: median {:.1?}, exact in {exact} of {SEEDS}", times[times.len() / 2])?;
    }
    Ok(())
}
