//! Maximum likelihood, against enumeration and numerical gradients.

use aog_rcm::learning::{
    Features, LikelihoodTraining, MaxLikelihood, Prediction, Training, add_expected_features, add_features,
};
use aog_rcm::{Error, Exact, Parse};
use aog_structured::Error as LearningError;
use approx::assert_abs_diff_eq;

use crate::random::{DIMENSION, Random, models};

/// Parses of one model.
struct Seen {
    model: Random,
    truths: Vec<Parse<usize>>,
    dimension: usize,
}

impl Training for Seen {
    type State = usize;
    type Model<'a> = Random;
    type Error = Error;

    fn dimension(&self) -> usize {
        self.dimension
    }

    fn examples(&self) -> usize {
        self.truths.len()
    }

    fn model(&self, weights: &[f64], _: usize) -> Result<Random, Error> {
        let mut model = self.model.clone();
        model.weights[..weights.len()].copy_from_slice(weights);
        Ok(model)
    }

    fn truth(&self, _: &Random, example: usize) -> Result<Parse<usize>, Error> {
        Ok(self.truths[example].clone())
    }

    fn predict(&self, model: &Random, _: usize) -> Result<Prediction<usize>, Error> {
        Ok(Exact::new(model)?.best()?.into())
    }
}

impl LikelihoodTraining for Seen {
    fn expect(&self, model: &Random, _: usize, features: &mut Features) -> Result<f64, Error> {
        add_expected_features(model, features)
    }
}

/// Three parses of each model that has ten or more.
fn sets(count: u64) -> impl Iterator<Item = Seen> {
    models(count).filter_map(|model| {
        let parses = model.parses();
        let truths = [0, 4, 9].iter().map(|&index| parses.get(index).cloned()).collect::<Option<_>>()?;
        Some(Seen { model, truths, dimension: DIMENSION })
    })
}

/// The mean features of some parses, each counted by its weight.
fn mean_features(model: &Random, parses: &[Parse<usize>], weight: fn(&Parse<usize>) -> f64) -> Vec<f64> {
    let total: f64 = parses.iter().map(weight).sum();
    let mut mean = vec![0.0; DIMENSION];
    for parse in parses {
        let mut features = Features::new(DIMENSION);
        add_features(model, parse, &mut features).unwrap();
        mean.iter_mut().zip(features.as_slice()).for_each(|(sum, value)| *sum += value * weight(parse) / total);
    }
    mean
}

fn gibbs_weight(parse: &Parse<usize>) -> f64 {
    (-parse.energy).exp()
}

#[test]
fn expected_features_are_the_mean_over_all_parses() {
    let mut checked = 0;
    for model in models(200) {
        let parses = model.parses();
        let mut features = Features::new(DIMENSION);
        let log_partition = add_expected_features(&model, &mut features);
        if parses.is_empty() {
            assert_eq!(log_partition, Err(Error::NoDistribution));
            continue;
        }
        assert_abs_diff_eq!(log_partition.unwrap(), parses.iter().map(gibbs_weight).sum::<f64>().ln(), epsilon = 1e-9);
        assert_abs_diff_eq!(features.as_slice(), &mean_features(&model, &parses, gibbs_weight)[..], epsilon = 1e-9);
        checked += 1;
    }
    assert!(checked > 100, "{checked}");
}

#[test]
fn the_gradient_is_the_slope_of_the_objective() {
    const STEP: f64 = 1e-5;
    let mut learner = MaxLikelihood::default();
    learner.penalty = 0.3;
    assert!(sets(40).count() > 10);
    for seen in sets(40) {
        let (_, gradient) = learner.objective(&seen, &seen.model.weights).unwrap();
        for (index, slope) in gradient.into_iter().enumerate() {
            let [below, above] = [-STEP, STEP].map(|step| {
                let mut weights = seen.model.weights.clone();
                weights[index] += step;
                learner.objective(&seen, &weights).unwrap().0
            });
            assert_abs_diff_eq!(slope, (above - below) / (2.0 * STEP), epsilon = 1e-6);
        }
    }
}

#[test]
fn a_fit_expects_the_features_that_it_saw_but_for_the_penalty() {
    let learner = MaxLikelihood::default();
    for seen in sets(40) {
        let fit = learner.fit(&seen).unwrap();
        assert!(fit.has_converged && fit.objectives.is_sorted_by(|before, after| before > after), "{fit:?}");
        let model = seen.model(&fit.weights, 0).unwrap();
        let observed = mean_features(&model, &seen.truths, |_| 1.0);
        let expected = mean_features(&model, &model.parses(), gibbs_weight);
        for ((observed, expected), weight) in observed.iter().zip(expected).zip(&fit.weights) {
            assert_abs_diff_eq!(expected - observed, learner.penalty * weight, epsilon = 2.0 * learner.tolerance);
        }
    }
}

#[test]
fn a_fit_says_when_it_ran_out_of_steps_and_refuses_bad_input() {
    let mut seen = sets(40).find(|seen| seen.truths[0].selected().count() > 0).unwrap();
    let mut learner = MaxLikelihood::default();
    learner.steps = 1;
    let fit = learner.fit(&seen).unwrap();
    assert_eq!((fit.has_converged, fit.objectives.len()), (false, 2));
    assert!(matches!(learner.objective(&seen, &[0.0]), Err(LearningError::Length { .. })));
    for (penalty, tolerance) in [(-1.0, 1.0), (f64::NAN, 1.0), (1.0, 0.0), (1.0, f64::NAN)] {
        let mut learner = learner.clone();
        (learner.penalty, learner.tolerance) = (penalty, tolerance);
        assert!(matches!(learner.fit(&seen), Err(LearningError::Setting { .. })));
    }
    seen.dimension = 1;
    assert!(matches!(learner.fit(&seen), Err(LearningError::FeatureIndex { example: 0, .. })));
    seen.dimension = DIMENSION;
    seen.truths[1] = seen.truths[0].subtrees().last().unwrap().clone();
    assert!(matches!(learner.fit(&seen), Err(LearningError::Problem { example: 1, source: Error::Parse { .. } })));
    seen.truths.clear();
    assert_eq!(learner.fit(&seen), Err(LearningError::NoExamples));
}
