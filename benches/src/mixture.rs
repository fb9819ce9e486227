//! EM on planted templates.

use aog::bits::BitMatrix;
use aog::mixture::{Em, Method, Mixture};
use rand::RngExt;

use crate::case::{Case, random, work};

pub(crate) const CASES: &[Case] = &[
    ("default", || {
        let rows = planted(20_000, 4050, 0.5, 0.1).1;
        work(move || Em::new(10).fit(&rows).unwrap())
    }),
    ("two_round", || {
        let rows = planted(2000, 4050, 0.5, 0.1).1;
        let mut learner = Em::new(10);
        learner.method = Method::TwoRound;
        work(move || learner.fit(&rows).unwrap())
    }),
    ("sparse_with_moves", || {
        let rows = planted(1000, 1024, 0.025, 0.2).1;
        work(move || Em::new(10).fit(&rows).unwrap())
    }),
    ("per_bit_round", || {
        let (truth, rows) = planted(20_000, 784, 0.05, 0.1);
        let mixture = Mixture::with_probabilities(truth.weights().to_vec(), truth.probabilities()).unwrap();
        work(move || mixture.updated(&mixture.statistics(&rows).unwrap()).unwrap())
    }),
];

/// Ten templates with this share of their bits ON, and rows drawn from them.
fn planted(rows: usize, columns: usize, share: f64, noise_level: f64) -> (Mixture, BitMatrix) {
    let mut random = random();
    let templates = BitMatrix::from_fn(10, columns, |_, _| random.random_bool(share));
    let truth = Mixture::with_shared_noise(vec![0.1; 10], templates, noise_level).unwrap();
    let rows = truth.sample(rows, &mut random).unwrap().0;
    (truth, rows)
}
