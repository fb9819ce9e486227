//! Checkpoints and warm starts.

use std::ops::ControlFlow::{Break, Continue};

use aog_structured::{Checkpoint, Error, MaxMargin, Stop};
use approx::assert_abs_diff_eq;

use crate::listed::{Listed, learner};

fn checkpoints(learner: &MaxMargin, problem: &Listed) -> Vec<Checkpoint> {
    let mut all = Vec::new();
    let keep = |checkpoint: &Checkpoint| {
        all.push(checkpoint.clone());
        Continue(())
    };
    learner.fit_observed(problem, keep).unwrap();
    all
}

#[test]
fn a_run_resumed_from_any_checkpoint_equals_an_unbroken_one() {
    let problem = Listed::random(0, 10, 20);
    for (memory, measure) in [(usize::MAX, true), (3000, true), (3000, false)] {
        let learner = learner(|learner| {
            learner.batch = 3;
            learner.epochs = 6;
            learner.memory = memory;
            learner.measure = measure;
            learner.effort = 5000;
            learner.lower_bounds = Some([0.0, f64::NEG_INFINITY].repeat(10));
        });
        let unbroken = learner.fit(&problem).unwrap();
        for checkpoint in checkpoints(&learner, &problem) {
            #[cfg(feature = "serde")]
            let checkpoint = serde_json::from_str(&serde_json::to_string(&checkpoint).unwrap()).unwrap();
            assert_eq!(learner.resume(&problem, checkpoint, |_| Continue(())).unwrap(), unbroken);
        }
    }
}

#[test]
fn an_observer_can_end_training() {
    let observer = |checkpoint: &Checkpoint| if checkpoint.oracle_calls() < 13 { Continue(()) } else { Break(()) };
    let report = MaxMargin::default().fit_observed(&Listed::random(0, 10, 20), observer).unwrap().report;
    assert_eq!((report.stop, report.oracle_calls, report.gap), (Stop::Observer, 13, None));
}

#[test]
fn a_checkpoint_of_another_run_is_refused() {
    let checkpoint = checkpoints(&MaxMargin::default(), &Listed::random(0, 10, 20)).remove(5);
    for (c, examples, dimension) in [(2.0, 10, 20), (1.0, 9, 20), (1.0, 10, 19)] {
        let problem = Listed::random(0, examples, dimension);
        let result = learner(|learner| learner.c = c).resume(&problem, checkpoint.clone(), |_| Continue(()));
        assert!(matches!(result, Err(Error::Checkpoint { .. })));
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_damaged_checkpoint_never_panics() {
    let problem = Listed::random(0, 3, 9);
    let learner = learner(|learner| (learner.epochs, learner.effort) = (3, 1000));
    let text = serde_json::to_string(&checkpoints(&learner, &problem)[3]).unwrap();
    let mut refused = 0;
    for (at, _) in text.match_indices([':', '[']) {
        let Ok(damaged) = serde_json::from_str(&format!("{}9{}", &text[..=at], &text[at + 1..])) else { continue };
        refused += usize::from(learner.resume(&problem, damaged, |_| Continue(())).is_err());
    }
    assert!(refused > 0);
}

#[test]
fn a_warm_start_reaches_the_new_optimum_in_fewer_calls() {
    let mut problem = Listed::random(1, 30, 20);
    let precise = |c| learner(|learner| (learner.c, learner.tolerance) = (c, 1e-7));
    let earlier = precise(1.0).fit(&problem).unwrap();
    for (c, changed) in [(1.5, &[][..]), (0.7, &[]), (1.0, &[4])] {
        changed.iter().for_each(|&example| problem.0[example] = Listed::random(9, 1, 20).0.remove(0));
        let warm = precise(c).refit(&problem, earlier.clone(), changed).unwrap();
        assert_abs_diff_eq!(warm.weights[..], problem.solve(&precise(c))[..], epsilon = 5e-3);
        assert!(warm.report.oracle_calls < precise(c).fit(&problem).unwrap().report.oracle_calls);
    }
}
