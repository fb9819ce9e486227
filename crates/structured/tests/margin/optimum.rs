//! The solver reaches the optimum, and its gap is a true bound.

use aog_structured::{Error, MaxMargin, Stop};
use approx::assert_abs_diff_eq;

use crate::listed::{Listed, learner};

const DIMENSION: usize = 35;

/// Plain, with a centre, with bounds, and with both.
fn learners(c: f64) -> impl Iterator<Item = MaxMargin> {
    let centre = || (0..DIMENSION).map(|index| (index as f64).sin()).collect();
    let bounds = || (0..DIMENSION).map(|index| [0.0, f64::NEG_INFINITY, 0.25][index % 3]).collect();
    (0..4).map(move |case| {
        learner(|learner| {
            learner.c = c;
            learner.tolerance = 1e-8;
            learner.epochs = 500;
            learner.batch = 1 + case;
            learner.centre = (case % 2 == 1).then(centre);
            learner.lower_bounds = (case > 1).then(bounds);
        })
    })
}

#[test]
fn reaches_the_optimum_of_the_fully_listed_problem() {
    for (seed, learner) in (0..).zip([0.05, 1.0, 10.0].into_iter().flat_map(learners)) {
        let problem = Listed::random(seed, 12, DIMENSION);
        let fit = learner.fit(&problem).unwrap();
        let optimum = problem.solve(&learner);
        assert_eq!(fit.report.stop, Stop::Converged);
        assert_abs_diff_eq!(fit.weights[..], optimum[..], epsilon = 2e-3);
        assert_abs_diff_eq!(fit.report.dual, problem.objective(&learner, &optimum), epsilon = 1e-5);
        assert!(fit.weights.iter().zip(learner.lower_bounds.iter().flatten()).all(|(weight, least)| weight >= least));
    }
}

#[test]
fn the_gap_bounds_how_far_an_early_stop_is_from_the_optimum() {
    let problem = Listed::random(1, 20, DIMENSION);
    for mut learner in learners(1.0) {
        let optimum = problem.objective(&learner, &problem.solve(&learner));
        for (epochs, memory) in [(2, usize::MAX), (3, usize::MAX), (3, 0), (6, 0)] {
            learner.epochs = epochs;
            learner.memory = memory;
            let fit = learner.fit(&problem).unwrap();
            let objective = problem.objective(&learner, &fit.weights);
            assert_eq!((fit.report.stop, fit.report.oracle_calls), (Stop::EpochLimit, 20 * epochs));
            assert_abs_diff_eq!(fit.report.primal.unwrap(), objective, epsilon = 1e-6);
            assert!(fit.report.dual <= optimum + 1e-6 && objective - optimum <= fit.report.gap.unwrap() + 1e-6);
        }
    }
}

#[test]
fn a_few_passes_come_close_and_claim_no_gap_that_was_not_measured() {
    let problem = Listed::random(2, 40, DIMENSION);
    let learner = learner(|learner| (learner.epochs, learner.measure) = (4, false));
    let fit = learner.fit(&problem).unwrap();
    assert_eq!((fit.report.primal, fit.report.gap), (None, None));
    assert!(problem.objective(&learner, &fit.weights) < 1.02 * problem.objective(&learner, &problem.solve(&learner)));
}

#[test]
fn converges_with_room_for_one_constraint_an_example() {
    let problem = Listed::random(3, 12, DIMENSION);
    let learner = learner(|learner| (learner.memory, learner.epochs) = (0, 5000));
    let fit = learner.fit(&problem).unwrap();
    assert_eq!(fit.report.stop, Stop::Converged);
    assert!(fit.report.constraints <= 12);
    assert!(problem.objective(&learner, &fit.weights) < 1.011 * problem.objective(&learner, &problem.solve(&learner)));
}

#[test]
fn gives_the_same_bytes_on_any_number_of_threads() {
    let problem = Listed::random(4, 30, DIMENSION);
    let fit = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| learner(|learner| learner.batch = 7).fit(&problem).unwrap())
    };
    assert_eq!(fit(1), fit(3));
}

#[test]
fn refuses_bad_settings_and_features() {
    let mut problem = Listed::random(5, 3, DIMENSION);
    let refused = |change: fn(&mut MaxMargin)| match learner(change).fit(&problem) {
        Err(Error::Setting { name, .. } | Error::Length { name, .. }) => name,
        other => panic!("{other:?}"),
    };
    assert_eq!(refused(|learner| learner.c = f64::NAN), "c");
    assert_eq!(refused(|learner| learner.tolerance = -1.0), "tolerance");
    assert_eq!(refused(|learner| learner.epochs = 0), "epochs");
    assert_eq!(refused(|learner| learner.batch = 0), "batch");
    assert_eq!(refused(|learner| learner.centre = Some(vec![0.0])), "centre");
    assert_eq!(refused(|learner| learner.lower_bounds = Some(vec![f64::NAN; DIMENSION])), "lower_bounds");
    assert_eq!(MaxMargin::default().fit(&Listed(Vec::new())), Err(Error::NoExamples));
    problem.0[1].iter_mut().for_each(|output| output.features[0] = -1e60 * output.loss);
    assert_eq!(learner(|learner| learner.batch = 3).fit(&problem), Err(Error::Overflow { example: 1 }));
}
