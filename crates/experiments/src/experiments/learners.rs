//! The structured perceptron against max-margin, both from zero: accuracy, and how many weights stay near zero.

mod star;

use anyhow::{Context as _, Result, anyhow};
use aog::Example;
use aog::numeric::par_map;
use aog::rcm::learning::Bridge;
use aog::structured::{CrossValidation, MaxMargin, Perceptron};

use crate::plot::{Axis, Drawing, Plot, Series, panels};
use crate::{Context, Experiment, Figure, Outcome, Table, datasets};
use star::{DICTIONARY, NODES, Photo, SIGMA, Stars};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "learners",
    title: "The perceptron against max-margin",
    claim: "The perceptron is simpler, and max-margin has better guarantees. Started at zero, the perceptron leaves many \
            weights close to zero, and so selects potentials from a dictionary.",
    run,
};

const LEARNERS: [&str; 2] = ["perceptron", "max-margin"];
const PASSES: &[usize] = &[1, 2, 4, 8, 16];
const QUICK_PASSES: &[usize] = &[1, 3];
/// The values of C that cross-validation tries, and its folds and passes.
const CANDIDATES: [f64; 4] = [0.01, 0.1, 1.0, 10.0];
const FOLDS: usize = 3;
const VALIDATION_PASSES: usize = 4;
/// A weight is near zero below this share of the largest.
const NEAR_ZERO: f64 = 0.1;

/// One learner after some passes.
struct Trial {
    learner: &'static str,
    passes: usize,
    accuracy: f64,
    /// With the weights near zero set to zero.
    pruned_accuracy: f64,
    /// Of the dictionary's weights, as shares of the largest, in rising order.
    sizes: Vec<f64>,
}

impl Trial {
    fn new(learner: &'static str, passes: usize, mut weights: Vec<f64>, test: &Stars) -> Result<Self> {
        let accuracy = test.accuracy(&weights)?;
        let dictionary = &mut weights[..DICTIONARY];
        let largest = dictionary.iter().fold(f64::MIN_POSITIVE, |largest, weight| weight.abs().max(largest));
        let mut sizes: Vec<f64> = dictionary.iter().map(|weight| weight.abs() / largest).collect();
        sizes.sort_by(f64::total_cmp);
        dictionary.iter_mut().filter(|weight| weight.abs() < NEAR_ZERO * largest).for_each(|weight| *weight = 0.0);
        Ok(Self { learner, passes, accuracy, pruned_accuracy: test.accuracy(&weights)?, sizes })
    }

    fn share_below(&self, size: f64) -> f64 {
        self.sizes.partition_point(|&own| own < size) as f64 / self.sizes.len() as f64
    }

    fn sentence(&self) -> String {
        format!(
            "After {} passes, {} puts {:.1}% of the nodes within σ. Of its weights {:.0}% are under a tenth of the \
             largest, and with those set to zero it gets {:.1}%.",
            self.passes,
            self.learner,
            100.0 * self.accuracy,
            100.0 * self.share_below(NEAR_ZERO),
            100.0 * self.pruned_accuracy,
        )
    }
}

fn run(context: &Context) -> Result<Outcome> {
    let ([training, test], stand_in) = datasets::horses(context, context.pick(50, 8), context.pick(100, 8))?;
    let photos = |purpose: &str, examples: &[Example]| {
        let mut random = context.random(purpose);
        examples.iter().map(|example| Photo::new(example, &mut random)).collect::<Result<Vec<_>>>()
    };
    let training = photos("training views", &training)?;
    let test = photos("test views", &test)?;
    let (c, trials) = trials(context, &Stars::new(&training, &training)?, &Stars::new(&training, &test)?)?;

    let mut table = Table::new("learners", &["learner", "passes", "accuracy", "near zero", "accuracy without those"]);
    for trial in &trials {
        let [accuracy, near_zero, pruned] =
            [trial.accuracy, trial.share_below(NEAR_ZERO), trial.pruned_accuracy].map(|share| format!("{share:.3}"));
        table.push(&[&trial.learner, &trial.passes, &accuracy, &near_zero, &pruned]);
    }
    let last = trials.last_chunk::<2>().context("no model was trained")?;
    let setting = format!(
        "A star of {NODES} nodes finds an object's middle and its outermost points, with a dictionary of {DICTIONARY} \
         data potentials. It learns from {} photos and is tested on {}; σ is {SIGMA} cells. Cross-validation on the \
         training photos chose C = {c}.",
        training.len(),
        test.len(),
    );
    Ok(Outcome {
        figures: vec![Figure::new("learners", "The weights are those after the most passes.", curves(&trials, last))],
        tables: vec![table],
        measured: [setting].into_iter().chain(last.iter().map(Trial::sentence)).collect(),
        differences: vec![
            "The paper gives no figure for this claim, and no measure of \"close to zero\". The model here is a small \
             one, since object models start from closed-form weights and not from zero."
                .to_owned(),
        ],
        stand_in,
    })
}

/// The chosen C, and both learners after each number of passes.
fn trials(context: &Context, training: &Stars, test: &Stars) -> Result<(f64, Vec<Trial>)> {
    let problem = Bridge::new(training);
    let mut perceptron = Perceptron::default();
    let mut margin = MaxMargin::default();
    perceptron.seed = context.seed;
    perceptron.lower_bounds = Some(Stars::lower_bounds());
    margin.seed = context.seed;
    margin.lower_bounds = Some(Stars::lower_bounds());
    margin.measure = false;
    let mut validation = CrossValidation::default();
    validation.learner = margin.clone();
    validation.candidates = CANDIDATES.into();
    validation.folds = FOLDS;
    validation.learner.epochs = context.pick(VALIDATION_PASSES, 1);
    margin.c = validation.run(&problem).map_err(|error| anyhow!("{error}"))?.c;

    let trial = |&passes: &usize| {
        let mut perceptron = perceptron.clone();
        let mut margin = margin.clone();
        perceptron.epochs = passes;
        margin.epochs = passes;
        let fits = [perceptron.fit(&problem).map(|fit| fit.weights), margin.fit(&problem).map(|fit| fit.weights)];
        let trial = |(learner, fit): (_, Result<_, _>)| {
            Trial::new(learner, passes, fit.map_err(|error| anyhow!("{error}"))?, test)
        };
        LEARNERS.into_iter().zip(fits).map(trial).collect::<Vec<_>>()
    };
    let trials = par_map(context.pick(PASSES, QUICK_PASSES), |passes| Vec::from_iter(trial(passes)));
    Ok((margin.c, trials.into_iter().flatten().collect::<Result<_>>()?))
}

fn curves(trials: &[Trial], last: &[Trial; 2]) -> Drawing {
    let mut accuracy = Plot::new("", Axis::log("passes"), Axis::linear("share of test nodes within σ"));
    let mut sizes =
        Plot::new("", Axis::linear("size, as a share of the largest"), Axis::linear("share of smaller weights"));
    for last in last {
        let own = trials.iter().filter(|trial| trial.learner == last.learner);
        accuracy = accuracy.with(Series::curve(last.learner, own.map(|trial| (trial.passes as f64, trial.accuracy))));
        let steps = (0..=100).map(|step| f64::from(step) / 100.0);
        sizes = sizes.with(Series::line(last.learner, steps.map(|size| (size, last.share_below(size)))));
    }
    panels(&[accuracy, sizes], 2)
}
