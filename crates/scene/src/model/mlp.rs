//! A multilayer perceptron (MLP) with one hidden layer of ReLUs, which corrects a weighted sum of votes.

use aog_numeric::{product, softmax};
use ndarray::{Array1, Array2, ArrayView2, Axis};

#[derive(Clone)]
pub(crate) struct Mlp {
    /// (input, unit).
    pub(crate) hidden: Array2<f32>,
    pub(crate) hidden_biases: Array1<f32>,
    /// (unit, class).
    pub(crate) output: Array2<f32>,
    pub(crate) biases: Array1<f32>,
    /// The weight of each vote. It is the same for all classes, since a rare class has too few photos for its own.
    pub(crate) vote_weights: Array1<f32>,
}

impl Mlp {
    /// The log odds of each class for each row of cues. `votes` has a run of one column a class for each vote.
    pub(crate) fn odds(&self, cues: ArrayView2<f32>, votes: ArrayView2<f32>) -> Array2<f32> {
        self.odds_of_units(self.units(cues).view(), votes)
    }

    pub(crate) fn units(&self, cues: ArrayView2<f32>) -> Array2<f32> {
        (product(cues, self.hidden.view()) + &self.hidden_biases).mapv_into(|sum| sum.max(0.0))
    }

    pub(crate) fn odds_of_units(&self, units: ArrayView2<f32>, votes: ArrayView2<f32>) -> Array2<f32> {
        let mut odds = product(units, self.output.view()) + &self.biases;
        for (vote, &weight) in votes.axis_chunks_iter(Axis(1), self.biases.len()).zip(&self.vote_weights) {
            odds.scaled_add(weight, &vote);
        }
        odds
    }
}

/// The probabilities from the mean log odds of at least one network.
pub(crate) fn beliefs(networks: &[Mlp], cues: ArrayView2<f32>, votes: ArrayView2<f32>) -> Array2<f32> {
    let sum = networks.iter().map(|network| network.odds(cues, votes)).reduce(|sum, odds| sum + odds);
    let mut beliefs = sum.unwrap_or_default() / networks.len() as f32;
    beliefs.outer_iter_mut().for_each(softmax);
    beliefs
}
