//! A training set of models as a structured learning problem.

use aog_structured::{Features, MarginProblem, Problem};

use super::violation::Search;
use super::{Linear, Prediction, add_features};
use crate::{Error, Parse, rescore};

/// Examples with true parses, and the way to model and search each.
pub trait Training: Sync {
    /// The models' state.
    type State: Clone + PartialEq;

    /// The model of one example under given weights. It may borrow both.
    type Model<'a>: Linear<State = Self::State>
    where
        Self: 'a;

    /// Why an example can fail. The engine's own [`Error`] will do.
    type Error: From<Error> + Send;

    /// The number of weights.
    fn dimension(&self) -> usize;

    /// The number of examples.
    fn examples(&self) -> usize;

    /// The model of an example.
    fn model<'a>(&'a self, weights: &'a [f64], example: usize) -> Result<Self::Model<'a>, Self::Error>;

    /// An example's true parse. Its energies need not be set. Where the labels leave part of it open, the model is at
    /// hand to fill that in.
    fn truth(&self, model: &Self::Model<'_>, example: usize) -> Result<Parse<Self::State>, Self::Error>;

    /// Searches an example with any kind of inference. The energies of a bare [`Parse`] need not be set.
    fn predict(&self, model: &Self::Model<'_>, example: usize) -> Result<Prediction<Self::State>, Self::Error>;

    /// How wrong a rival is: zero if it is good enough, and then nothing is learned from it. It is asked of subtrees as
    /// well as of whole parses. By default it is the number of [`mismatches`](Parse::mismatches) in state.
    fn loss(&self, _example: usize, truth: &Parse<Self::State>, rival: &Parse<Self::State>) -> f64 {
        truth.mismatches(rival, |_, a, b| a == b) as f64
    }
}

/// A [`Training`] set that can also do loss-augmented inference, as max-margin needs.
pub trait MarginTraining: Training {
    /// The parse of lowest energy less [`loss`](Training::loss): any inference on the
    /// [`Augmented`](crate::loss::Augmented) model gives it. Its energies are not used. `None` passes over the example.
    fn most_violating(
        &self,
        model: &Self::Model<'_>,
        example: usize,
        truth: &Parse<Self::State>,
    ) -> Result<Option<Parse<Self::State>>, Self::Error>;
}

/// A [`Training`] set as a [`Problem`], and a [`MarginTraining`] set as a [`MarginProblem`].
#[derive(Debug)]
pub struct Bridge<'t, T>(&'t T);

impl<'t, T: Training> Bridge<'t, T> {
    /// Wraps a training set, to hand to a learner.
    pub fn new(training: &'t T) -> Self {
        Self(training)
    }
}

impl<T: Training> Problem for Bridge<'_, T> {
    type Error = T::Error;

    fn dimension(&self) -> usize {
        self.0.dimension()
    }

    fn examples(&self) -> usize {
        self.0.examples()
    }

    fn compare(
        &self,
        weights: &[f64],
        example: usize,
        truth_features: &mut Features,
        rival_features: &mut Features,
    ) -> Result<f64, Self::Error> {
        let model = self.0.model(weights, example)?;
        let mut truth = self.0.truth(&model, example)?;
        let Prediction { mut best, composition } = self.0.predict(&model, example)?;
        for parse in best.iter_mut().chain([&mut truth]) {
            rescore(&model, parse)?;
        }
        // With no parse at all, every node of the truth is missed.
        let loss = best.as_ref().map_or(truth.subtrees().count() as f64, |best| self.0.loss(example, &truth, best));
        if loss == 0.0 {
            return Ok(loss);
        }
        let search = Search { truth: &truth, loss: |truth: &_, rival: &_| self.0.loss(example, truth, rival) };
        let found = search.violations(best.as_ref(), composition.as_ref());
        for violation in &found {
            add_features(&model, violation.truth, truth_features)?;
            add_features(&model, &violation.rival, rival_features)?;
        }
        Ok(if found.is_empty() { loss } else { found.iter().map(|violation| violation.loss).sum() })
    }
}

impl<T: MarginTraining> MarginProblem for Bridge<'_, T> {
    fn most_violating(
        &self,
        weights: &[f64],
        example: usize,
        truth_features: &mut Features,
        rival_features: &mut Features,
    ) -> Result<f64, Self::Error> {
        let model = self.0.model(weights, example)?;
        let truth = self.0.truth(&model, example)?;
        let Some(rival) = self.0.most_violating(&model, example, &truth)? else { return Ok(0.0) };
        add_features(&model, &truth, truth_features)?;
        add_features(&model, &rival, rival_features)?;
        // A truth that was filled in may miss the labels itself, and no weights can win that margin.
        Ok((self.0.loss(example, &truth, &rival) - self.0.loss(example, &truth, &truth)).max(0.0))
    }
}
