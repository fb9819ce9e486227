//! Joint training of the weights, and of the kernel's curves, through `aog-rcm`'s bridge.

use aog_numeric::try_par_map;
use aog_rcm::learning::{Bridge, Features};
use aog_structured::{Problem, Schedule};

use super::training_set::{TrainingExample, TrainingSet};
use crate::model::{Curve, Term};
use crate::{Error, Kernel, Learner};

const EPOCHS: usize = 4;
/// An object then moves max-margin about as far as it moves the perceptron's mean.
const SLACK_PRICE: f64 = 0.004;

/// The weights after training from the plain weights `start`. With the RBF kernel, the parts' curves follow them.
pub(super) fn train_weights(
    examples: Vec<TrainingExample>,
    start: &[f64],
    learner: Learner,
    kernel: Kernel,
    seed: u64,
) -> Result<Vec<f64>, Error> {
    /// Small steps: the closed-form start is good, and a few dozen objects cannot support a long way from it.
    const LEARNING_RATE: f64 = 0.002;
    /// Searches under the same weights, so that they can run at once.
    const BATCH: usize = 4;

    // An object unlike all others may have no parse near its truth, and can teach nothing.
    let responses = try_par_map(&examples, |example| example.true_responses(start))?;
    let examples: Vec<_> =
        examples.into_iter().zip(&responses).filter(|(_, seen)| !seen.is_empty()).map(|(example, _)| example).collect();
    if examples.is_empty() {
        return Ok(start.to_vec());
    }
    let curves =
        if kernel == Kernel::Rbf { flat_curves(&responses, start.len() / Term::ALL.len()) } else { Vec::new() };
    let whole = [start, &curves].concat();
    let floors = floors(&whole, start.len() / Term::ALL.len());
    let examples = TrainingSet { examples, dimension: whole.len() };
    let problem = Bridge::new(&examples);
    if learner == Learner::ClosedForm {
        return closed_form(&problem, whole, start.len());
    }
    let mut schedule = Schedule::new(EPOCHS, if learner == Learner::Perceptron { LEARNING_RATE } else { SLACK_PRICE });
    schedule.seed = seed;
    schedule.batch = BATCH;
    schedule.lower_bounds = Some(floors);
    learner.fit(&problem, whole, schedule).map_err(|error| Error::Learning(error.to_string()))
}

/// The least that each weight may become.
pub(super) fn floors(start: &[f64], parts: usize) -> Vec<f64> {
    /// No spring may go slack and no template count against its part: a weight keeps this share of its start.
    const FLOOR: f64 = 0.2;

    let floor = |(term, start): (&Term, &f64)| if *term == Term::Hidden { f64::NEG_INFINITY } else { FLOOR * start };
    let mut floors: Vec<f64> = Term::ALL.iter().cycle().zip(start).take(parts * Term::ALL.len()).map(floor).collect();
    floors.resize(start.len(), f64::NEG_INFINITY);
    floors
}

/// A flat curve for each part, with landmarks where its true responses lie.
pub(super) fn flat_curves(responses: &[Vec<(usize, f32)>], parts: usize) -> Vec<f64> {
    let mut by_part = vec![Vec::new(); parts];
    responses.iter().flatten().for_each(|&(part, response)| by_part[part].push(response));
    by_part.iter().flat_map(|responses| Curve::flat(responses)).collect()
}

/// Leaves the first `plain` weights alone. Each curve becomes the kernel density of the start's wrong responses less
/// that of the true ones, as in a Parzen classifier.
fn closed_form(problem: &Bridge<TrainingSet>, start: Vec<f64>, plain: usize) -> Result<Vec<f64>, Error> {
    let compare = |example| {
        let mut truth = Features::new(start.len());
        let mut predicted = Features::new(start.len());
        problem.compare(&start, example, &mut truth, &mut predicted).map(|_| (truth, predicted))
    };
    let comparisons = try_par_map(0..problem.examples(), compare)?;
    let mut weights = start;
    for (truth, predicted) in &comparisons {
        for (index, weight) in weights.iter_mut().enumerate().skip(plain) {
            *weight += SLACK_PRICE * (predicted.as_slice()[index] - truth.as_slice()[index]);
        }
    }
    Ok(weights)
}
