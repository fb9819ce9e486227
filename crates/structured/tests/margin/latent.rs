//! Learning with latent variables.

use std::convert::Infallible;

use aog_structured::{Features, Latent, LatentProblem, MarginProblem, Problem};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::listed::{Listed, Output, dot};

const PLACES: usize = 4;
const MOTIF: [f64; 6] = [1.0, -1.0, 1.0, 1.0, -1.0, -1.0];

/// Each example holds the motif at one of several unlabelled places, and decoys that must lose to it.
struct Hidden {
    places: Vec<Vec<Vec<f64>>>,
    guesses: Vec<usize>,
    listed: Listed,
}

impl Hidden {
    /// The motif of example `i` is at place `i % PLACES`, and the first guess is always place 0.
    fn new() -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut patch = |strength: f64| MOTIF.map(|at| strength * at + rng.random_range(-0.5..0.5)).to_vec();
        let places: Vec<Vec<_>> =
            (0..40).map(|at| (0..PLACES).map(|place| patch(f64::from(place == at % PLACES))).collect()).collect();
        let outputs = |places: &Vec<Vec<f64>>| {
            let decoys = (0..3).map(|_| Output { features: patch(0.0), loss: 1.0 });
            [Output { features: places[0].clone(), loss: 0.0 }].into_iter().chain(decoys).collect()
        };
        Self { listed: Listed(places.iter().map(outputs).collect()), guesses: vec![0; places.len()], places }
    }
}

impl Problem for Hidden {
    type Error = Infallible;

    fn dimension(&self) -> usize {
        MOTIF.len()
    }

    fn examples(&self) -> usize {
        self.places.len()
    }

    fn compare(
        &self,
        weights: &[f64],
        example: usize,
        truth: &mut Features,
        rival: &mut Features,
    ) -> Result<f64, Infallible> {
        self.listed.compare(weights, example, truth, rival)
    }
}

impl MarginProblem for Hidden {
    fn most_violating(
        &self,
        weights: &[f64],
        example: usize,
        truth: &mut Features,
        rival: &mut Features,
    ) -> Result<f64, Infallible> {
        self.listed.most_violating(weights, example, truth, rival)
    }
}

impl LatentProblem for Hidden {
    fn impute(&mut self, weights: &[f64]) -> Result<Vec<usize>, (usize, Infallible)> {
        let mut changed = Vec::new();
        for (example, places) in self.places.iter().enumerate() {
            let best =
                (0..PLACES).min_by(|&a, &b| dot(weights, &places[a]).total_cmp(&dot(weights, &places[b]))).unwrap();
            self.listed.0[example][0].features.clone_from(&places[best]);
            changed.extend((std::mem::replace(&mut self.guesses[example], best) != best).then_some(example));
        }
        Ok(changed)
    }
}

#[test]
fn finds_the_hidden_places_and_never_raises_the_objective() {
    let mut problem = Hidden::new();
    let mut latent = Latent::default();
    latent.learner.tolerance = 1e-5;
    let fit = latent.fit(&mut problem).unwrap();
    assert!(fit.is_settled && fit.rounds.len() > 1);
    assert_eq!(problem.guesses, (0..40).map(|example| example % PLACES).collect::<Vec<_>>());
    assert!(fit.rounds.is_sorted_by(|round, next| next.primal <= round.primal));
    let optimum = problem.listed.objective(&latent.learner, &problem.listed.solve(&latent.learner));
    assert!(problem.listed.objective(&latent.learner, &fit.weights) < 1.001 * optimum);

    latent.rounds = 1;
    assert!(!latent.fit(&mut Hidden::new()).unwrap().is_settled);
}
