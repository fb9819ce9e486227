//! The table of mixtures on MNIST.

use anyhow::Result;
use aog::bits::BitMatrix;
use aog::mixture::{Em, Noise};
use rand::RngExt;

use crate::Context;
use crate::digits::{PIXELS, idx};
use crate::results::table::{CheckedBy, ResultTable, Row};
use crate::results::trial::Trial;

pub(super) fn table() -> ResultTable {
    let row = |clusters: usize| Row {
        data: "`mnist`".to_owned(),
        options: format!("`-k {clusters} --noise per-bit`"),
        needs: vec!["mnist".to_owned()],
        guard: CheckedBy::None,
        measure: Box::new(move |trial| {
            let mut learner = Em::new(clusters);
            let test = drawn(trial, "t10k")?;
            learner.noise = Noise::PerBit;
            let mixture = learner.fit(&drawn(trial, "train")?)?.mixture;
            Ok(vec![mixture.log_likelihood(&test)? / test.rows() as f64])
        }),
    };
    ResultTable {
        name: "results-mixtures",
        figures: &["Log-likelihood, nats an image"],
        rows: [10, 100].map(row).into(),
    }
}

/// Each pixel is drawn once, as ON with the probability of its grey value.
fn drawn(trial: &Trial, split: &str) -> Result<BitMatrix> {
    let digits = idx::read(&trial.folder("mnist"), split)?;
    let mut random = Context::default().random(split);
    Ok(BitMatrix::from_fn(digits.len(), PIXELS, |row, pixel| random.random_range(0..255) < digits[row].grey[pixel]))
}
