//! Max-margin through the bridge.

use aog_rcm::learning::{Bridge, MarginTraining, Prediction, Training};
use aog_rcm::loss::Augmented;
use aog_rcm::{Error, Exact, Model, Parse};
use aog_structured::{MaxMargin, Stop};
use approx::assert_abs_diff_eq;

use crate::loss::mixed_loss;
use crate::random::{DIMENSION, Random, models};

/// Random models under shared weights. The truth of each is a parse of least loss.
struct Examples(Vec<(Random, Parse<usize>)>);

impl Training for Examples {
    type State = usize;
    type Model<'a> = Random;
    type Error = Error;

    fn dimension(&self) -> usize {
        DIMENSION
    }

    fn examples(&self) -> usize {
        self.0.len()
    }

    fn model(&self, weights: &[f64], example: usize) -> Result<Random, Error> {
        let mut model = self.0[example].0.clone();
        model.weights = weights.to_vec();
        Ok(model)
    }

    fn truth(&self, _: &Random, example: usize) -> Result<Parse<usize>, Error> {
        Ok(self.0[example].1.clone())
    }

    fn predict(&self, model: &Random, _: usize) -> Result<Prediction<usize>, Error> {
        Ok(Exact::new(model)?.best()?.into())
    }

    fn loss(&self, example: usize, _: &Parse<usize>, rival: &Parse<usize>) -> f64 {
        mixed_loss(self.0[example].0.graph(), 0).of(rival)
    }
}

impl MarginTraining for Examples {
    fn most_violating(&self, model: &Random, _: usize, _: &Parse<usize>) -> Result<Option<Parse<usize>>, Error> {
        Exact::new(&Augmented::new(model, &mixed_loss(model.graph(), 0)))?.best()
    }
}

#[test]
fn the_objective_is_that_of_every_enumerated_parse() {
    let labelled = |model: Random| {
        let loss = mixed_loss(model.graph(), 0);
        let truth = model.parses().into_iter().min_by(|a, b| loss.of(a).total_cmp(&loss.of(b)))?;
        Some((model, truth))
    };
    let examples = Examples(models(30).filter_map(labelled).collect());
    let mut learner = MaxMargin::default();
    learner.tolerance = 1e-5;
    let fit = learner.fit(&Bridge::new(&examples)).unwrap();

    let slack = |example: usize| {
        let model = examples.model(&fit.weights, example).unwrap();
        let mut truth = examples.0[example].1.clone();
        let loss = mixed_loss(model.graph(), 0);
        let bar = aog_rcm::rescore(&model, &mut truth).unwrap() - loss.of(&truth);
        model.parses().iter().map(|parse| bar - (parse.energy - loss.of(parse))).fold(0.0, f64::max)
    };
    let regulariser = 0.5 * fit.weights.iter().map(|weight| weight * weight).sum::<f64>();
    let objective = regulariser + (0..examples.0.len()).map(slack).sum::<f64>();
    assert_eq!(fit.report.stop, Stop::Converged);
    assert!(regulariser > 0.0);
    assert_abs_diff_eq!(fit.report.dual, objective, epsilon = 1e-4 * objective);
}
