//! The weights under which the true parses are likeliest.
//!
//! Zhu, Chen and Yuille name this method and pass it over, for the cost of the partition function. Where states can be
//! listed, sum-product gives that exactly. The penalty and the optimiser are our choice.

use aog_structured::{Error as LearningError, Features};

use super::descent::{Descent, Probe, dot};
use super::{Training, add_features};
use crate::{Error, Model, rescore};

/// A [`Training`] set that can also sum over the parses of an example, as [`MaxLikelihood`] needs.
pub trait LikelihoodTraining: Training {
    /// Adds the model's expected features, and returns `log Z`. For a [`Listed`](crate::Listed) model, that is
    /// [`add_expected_features`](super::add_expected_features). The true parse must be among those summed over.
    fn expect(&self, model: &Self::Model<'_>, example: usize, features: &mut Features) -> Result<f64, Self::Error>;
}

/// Maximum likelihood for `P(z | I)`, or for the prior `P(z)` if the models have no data terms. From zero, it minimises
///
/// ```text
/// mean over examples of [E(truth) + log Z]  +  ½ · penalty · |w|²
/// ```
///
/// whose gradient is the mean of the observed less the expected features, plus `penalty · w`. That is convex, unless
/// the truths change with the weights. Unlike the perceptron's and max-margin's, these weights give probabilities.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MaxLikelihood {
    /// At least 0; by default 0.001. Without it, examples that can all be parsed rightly have no finite optimum.
    pub penalty: f64,
    /// It has converged when no entry of the gradient is larger. Above 0; by default 10⁻⁵.
    pub tolerance: f64,
    /// The most steps, each of which passes over the examples at least once. By default 200.
    pub steps: usize,
}

impl Default for MaxLikelihood {
    fn default() -> Self {
        Self { penalty: 1e-3, tolerance: 1e-5, steps: 200 }
    }
}

/// What [`MaxLikelihood`] found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LikelihoodFit {
    /// The best weights that were reached.
    pub weights: Vec<f64>,
    /// The objective at the start and after each step.
    pub objectives: Vec<f64>,
    /// Whether the tolerance was met, before the steps ran out or rounding stopped them.
    pub has_converged: bool,
}

impl MaxLikelihood {
    /// Learns the weights.
    ///
    /// # Errors
    ///
    /// As for [`objective`](Self::objective), and if the tolerance is not above 0.
    pub fn fit<T: LikelihoodTraining>(&self, training: &T) -> Result<LikelihoodFit, LearningError<T::Error>> {
        require(self.tolerance > 0.0, "tolerance", "above 0")?;
        let probe = |at: Vec<f64>| self.objective(training, &at).map(|(value, gradient)| Probe { at, value, gradient });
        let is_flat = |probe: &Probe| probe.gradient.iter().all(|slope| slope.abs() <= self.tolerance);
        let mut best = probe(vec![0.0; training.dimension()])?;
        let mut objectives = vec![best.value];
        let mut descent = Descent::default();
        while objectives.len() <= self.steps && !is_flat(&best) {
            let Some(lower) = descent.step(&best, probe)? else { break };
            objectives.push(lower.value);
            best = lower;
        }
        Ok(LikelihoodFit { has_converged: is_flat(&best), weights: best.at, objectives })
    }

    /// The objective and its gradient. With no penalty, it is the mean of `−log P(truth)`, in nats.
    ///
    /// # Errors
    ///
    /// If the penalty is out of range, the weights do not fit, there are no examples, a feature is out of range or not
    /// finite, or an example fails. One does if its truth is forbidden or does not start at a root.
    pub fn objective<T: LikelihoodTraining>(
        &self,
        training: &T,
        weights: &[f64],
    ) -> Result<(f64, Vec<f64>), LearningError<T::Error>> {
        require(self.penalty >= 0.0 && self.penalty.is_finite(), "penalty", "finite and at least 0")?;
        let (dimension, examples) = (training.dimension(), training.examples());
        if weights.len() != dimension {
            return Err(LearningError::Length { name: "weights", length: weights.len(), dimension });
        }
        if examples == 0 {
            return Err(LearningError::NoExamples);
        }
        let mut value = 0.5 * self.penalty * dot(weights, weights);
        let mut gradient: Vec<f64> = weights.iter().map(|weight| self.penalty * weight).collect();
        for example in 0..examples {
            let (surprise, slopes) =
                surprise(training, weights, example).map_err(|source| LearningError::Problem { example, source })?;
            if let Some(index) = slopes.stray() {
                return Err(LearningError::FeatureIndex { example, index, dimension });
            }
            if let Some(index) = slopes.as_slice().iter().position(|slope| !slope.is_finite()) {
                return Err(LearningError::FeatureValue { example, index });
            }
            value += surprise / examples as f64;
            gradient.iter_mut().zip(slopes.as_slice()).for_each(|(sum, slope)| *sum += slope / examples as f64);
        }
        Ok((value, gradient))
    }
}

/// `−log P(truth)` of one example, and its observed less its expected features.
fn surprise<T: LikelihoodTraining>(training: &T, weights: &[f64], example: usize) -> Result<(f64, Features), T::Error> {
    let model = training.model(weights, example)?;
    let mut truth = training.truth(&model, example)?;
    let energy = rescore(&model, &mut truth)?;
    if energy == f64::INFINITY || !model.graph().roots().contains(&truth.node) {
        let name = model.graph().name(truth.node).into();
        return Err(Error::Parse { name, fault: "must be a root, and its true parse one that is allowed" }.into());
    }
    let [mut observed, mut expected] = [(); 2].map(|()| Features::new(weights.len()));
    add_features(&model, &truth, &mut observed)?;
    let log_partition = training.expect(&model, example, &mut expected)?;
    observed.add_scaled(&expected, -1.0);
    Ok((energy + log_partition, observed))
}

fn require<E>(holds: bool, name: &'static str, requirement: &'static str) -> Result<(), LearningError<E>> {
    if holds { Ok(()) } else { Err(LearningError::Setting { name, requirement }) }
}
