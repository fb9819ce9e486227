//! EM over data that is never in memory at once: `cargo run --release -p aog-mixture --example streaming`.

use std::io::{Write, stdout};

use aog_mixture::bits::BitMatrix;
use aog_mixture::rand::rngs::Xoshiro256PlusPlus;
use aog_mixture::rand::{RngExt, SeedableRng};
use aog_mixture::{Em, Error, Mixture};

const CHUNKS: u64 = 200;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let templates = BitMatrix::from_fn(3, 1000, |_, _| random.random());
    let truth = Mixture::with_shared_noise(vec![0.6, 0.3, 0.1], templates, 0.4)?;
    // This stands for reading one piece of a large file.
    let chunk = |index: u64| Ok::<_, Error>(truth.sample(1000, &mut Xoshiro256PlusPlus::seed_from_u64(index + 1))?.0);

    let learner = Em::new(3);
    let start = learner.fit(&chunk(0)?)?.mixture;
    let fit = learner.refine(start.clone(), |mixture| {
        let mut total = mixture.statistics(&chunk(0)?)?;
        for index in 1..CHUNKS {
            total.merge(&mixture.statistics(&chunk(index)?)?)?;
        }
        Ok::<_, Error>(total)
    })?;
    for (source, mixture) in [("one chunk", &start), ("all chunks", &fit.mixture)] {
        let is_exact = mixture.templates() == truth.templates();
        writeln!(stdout(), "from {source}: weights {:.3?}, exact templates: {is_exact}", mixture.weights())?;
    }
    Ok(())
}
