//! The perceptron against a literal version of its rule, its mistake bound, and its safeguards.

use std::convert::Infallible;
use std::ops::ControlFlow::{Break, Continue};

use aog_structured::{Error, Features, Outcome, Perceptron, Problem, Stop};
use approx::assert_abs_diff_eq;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const DIMENSION: usize = 4;
const TEACHER: Vector = [0.5, -0.5, 0.5, 0.5];
const MARGIN: f64 = 0.2;

type Vector = [f64; DIMENSION];

fn dot(weights: &[f64], features: &Vector) -> f64 {
    weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum()
}

/// Each example lists the features of its outputs, the true one last so that it loses ties.
struct Listed(Vec<[Vector; 3]>);

impl Listed {
    fn noisy() -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        Self((0..60).map(|_| [[0; DIMENSION]; 3].map(|output| output.map(|_| rng.random_range(-1.0..1.0)))).collect())
    }

    /// The unit vector `TEACHER` separates these by `MARGIN`.
    fn separable() -> Self {
        let mut examples = Self::noisy().0;
        examples.iter_mut().for_each(|outputs| outputs.sort_by(|a, b| dot(&TEACHER, b).total_cmp(&dot(&TEACHER, a))));
        examples.retain(|outputs| dot(&TEACHER, &outputs[1]) - dot(&TEACHER, &outputs[2]) >= MARGIN);
        Self(examples)
    }

    fn predict(&self, weights: &[f64], example: usize) -> usize {
        let energy = |output: &usize| dot(weights, &self.0[example][*output]);
        (0..3).min_by(|a, b| energy(a).partial_cmp(&energy(b)).unwrap()).unwrap()
    }
}

impl Problem for Listed {
    type Error = Infallible;

    fn dimension(&self) -> usize {
        DIMENSION
    }

    fn examples(&self) -> usize {
        self.0.len()
    }

    fn compare(
        &self,
        weights: &[f64],
        example: usize,
        truth: &mut Features,
        rival: &mut Features,
    ) -> Result<f64, Infallible> {
        let predicted = self.predict(weights, example);
        truth.add_all(0, self.0[example][2]);
        rival.add_all(0, self.0[example][predicted]);
        Ok(f64::from(predicted != 2))
    }
}

/// One example and one weight. Whatever the weight, the rival adds this feature and has this loss.
struct Fixed(usize, f64, Result<f64, &'static str>);

impl Problem for Fixed {
    type Error = &'static str;

    fn dimension(&self) -> usize {
        1
    }

    fn examples(&self) -> usize {
        1
    }

    fn compare(&self, _: &[f64], _: usize, _: &mut Features, rival: &mut Features) -> Result<f64, &'static str> {
        rival.add(self.0, self.1);
        self.2
    }
}

fn perceptron(change: impl FnOnce(&mut Perceptron)) -> Perceptron {
    let mut settings = Perceptron::default();
    change(&mut settings);
    settings
}

#[test]
fn the_result_is_the_mean_of_all_iterates() {
    let start = [0.3, -0.2, 0.0, 1.0];
    let bounds = [0.0, f64::NEG_INFINITY, -0.1, 0.2];
    let settings = perceptron(|settings| {
        settings.epochs = 30;
        settings.learning_rate = 0.25;
        settings.start = Some(start.into());
        settings.lower_bounds = Some(bounds.into());
    });
    for (problem, stop) in [(Listed::noisy(), Stop::EpochLimit), (Listed::separable(), Stop::Converged)] {
        let mut order = Vec::new();
        let observer = |progress: &aog_structured::PerceptronProgress| {
            order.push(progress.example);
            Continue(())
        };
        let fit = settings.fit_observed(&problem, observer).unwrap();
        assert_eq!((fit.report.stop, fit.report.comparisons), (stop, order.len()));

        // The literal rule also runs the passes that convergence made needless.
        let iterates = 30 * problem.examples();
        let mut weights = start;
        let mut mean = [0.0; DIMENSION];
        for &example in order.iter().cycle().take(iterates) {
            let truth = problem.0[example][2];
            let rival = problem.0[example][problem.predict(&weights, example)];
            for index in 0..DIMENSION {
                weights[index] = (weights[index] + 0.25 * (rival[index] - truth[index])).max(bounds[index]);
                mean[index] += weights[index] / iterates as f64;
            }
        }
        assert_abs_diff_eq!(fit.weights[..], mean[..], epsilon = 1e-9);
        assert_abs_diff_eq!(fit.last_weights[..], weights[..], epsilon = 1e-9);
    }
}

#[test]
fn separable_problems_converge_within_the_mistake_bound() {
    let problem = Listed::separable();
    for batch in [1, 7, usize::MAX] {
        let fit = perceptron(|settings| (settings.epochs, settings.batch) = (500, batch)).fit(&problem).unwrap();
        assert_eq!(fit.report.stop, Stop::Converged);
        let steps: usize = fit.report.epochs.iter().map(|epoch| epoch.updated).sum();
        assert!(steps > 0 && steps as f64 <= 4.0 * DIMENSION as f64 / MARGIN.powi(2));
        assert!((0..problem.examples()).all(|example| problem.predict(&fit.last_weights, example) == 2));
    }
}

#[test]
fn the_seed_decides_the_result_and_the_threads_do_not() {
    let fit = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            perceptron(|settings| (settings.seed, settings.batch) = (seed, 8)).fit(&Listed::noisy()).unwrap()
        })
    };
    assert_eq!(fit(1, 1), fit(1, 3));
    assert_ne!(fit(1, 1).weights, fit(2, 1).weights);
}

#[test]
fn a_rival_that_is_no_violation_moves_nothing() {
    // The first step puts the rival above the truth, yet this search goes on returning it.
    let fit = Perceptron::default().fit(&Fixed(0, 1.0, Ok(1.0))).unwrap();
    assert_eq!((fit.weights, fit.report.stop), (vec![1.0], Stop::Stalled));
    let counts: Vec<_> = fit.report.epochs.iter().map(|epoch| (epoch.updated, epoch.skipped)).collect();
    assert_eq!(counts, [(1, 0), (0, 1)]);
}

#[test]
fn a_start_is_raised_to_its_bound_and_a_blocked_step_is_skipped() {
    let settings = perceptron(|settings| (settings.start, settings.lower_bounds) = (Some(vec![-3.0]), Some(vec![0.0])));
    let fit = settings.fit(&Fixed(0, -1.0, Ok(1.0))).unwrap();
    assert_eq!((fit.weights, fit.report.stop), (vec![0.0], Stop::Stalled));
}

#[test]
fn an_observer_can_stop_and_keep_the_weights_it_saw() {
    let mut seen = Vec::new();
    let mut updates = 0;
    let fit = Perceptron::default()
        .fit_observed(&Listed::noisy(), |progress| {
            seen = progress.weights();
            updates += usize::from(progress.outcome == Outcome::Updated);
            if progress.epoch == 1 && progress.ends_epoch { Break(()) } else { Continue(()) }
        })
        .unwrap();
    assert_eq!((fit.weights, fit.report.stop, fit.report.comparisons), (seen, Stop::Observer, 120));
    assert_eq!(fit.report.epochs.iter().map(|epoch| epoch.updated).sum::<usize>(), updates);
}

#[test]
fn a_faulty_problem_is_an_error() {
    let error = |problem| perceptron(|settings| settings.learning_rate = 2.0).fit(&problem).unwrap_err();
    assert_eq!(error(Fixed(1, 1.0, Ok(1.0))), Error::FeatureIndex { example: 0, index: 1, dimension: 1 });
    assert_eq!(error(Fixed(0, f64::NAN, Ok(1.0))), Error::FeatureValue { example: 0, index: 0 });
    assert_eq!(error(Fixed(0, f64::MAX, Ok(1.0))), Error::Overflow { example: 0 });
    assert_eq!(error(Fixed(0, 1.0, Ok(-1.0))), Error::Loss { example: 0, loss: -1.0 });
    assert!(matches!(error(Fixed(0, 1.0, Ok(f64::NAN))), Error::Loss { .. }));
    assert_eq!(error(Fixed(0, 1.0, Err("lost"))), Error::Problem { example: 0, source: "lost" });
    assert_eq!(Perceptron::default().fit(&Listed(Vec::new())), Err(Error::NoExamples));
}

#[test]
fn a_bad_setting_is_named() {
    for (name, settings) in [
        ("`epochs`", perceptron(|settings| settings.epochs = 0)),
        ("`batch`", perceptron(|settings| settings.batch = 0)),
        ("`learning_rate`", perceptron(|settings| settings.learning_rate = f64::NAN)),
        ("`start`", perceptron(|settings| settings.start = Some(vec![f64::INFINITY]))),
        ("`start`", perceptron(|settings| settings.start = Some(vec![0.0; 2]))),
        ("`lower_bounds`", perceptron(|settings| settings.lower_bounds = Some(vec![f64::NAN]))),
        ("`lower_bounds`", perceptron(|settings| settings.lower_bounds = Some(Vec::new()))),
    ] {
        let error = settings.fit(&Fixed(0, 1.0, Ok(0.0))).unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
    }
}
