//! Cross-validation, against solving each fold on its own.

use aog_structured::{CrossValidation, Error};
use approx::assert_abs_diff_eq;

use crate::listed::{Listed, learner};

#[test]
fn leaving_one_out_equals_solving_without_each_example() {
    let problem = Listed::random(0, 12, 20);
    let mut validation = CrossValidation::default();
    validation.folds = usize::MAX;
    validation.candidates = vec![0.01, 0.3, 30.0];
    validation.learner.tolerance = 1e-8;
    validation.learner.batch = 2;
    let held_out_loss = |&c: &f64| {
        let loss = |example| {
            let mut rest = problem.clone();
            Listed(vec![rest.0.remove(example)]).mean_loss(&rest.solve(&learner(|learner| learner.c = c)))
        };
        (0..12).map(loss).sum::<f64>() / 12.0
    };
    let found = validation.run(&problem).unwrap();
    let wanted = validation.candidates.iter().map(held_out_loss);
    let wanted: Vec<f64> = wanted.collect();
    assert_abs_diff_eq!(found.losses[..], wanted[..], epsilon = 1e-9);
    let best = validation.candidates.iter().position(|&c| c == found.c).unwrap();
    assert!(wanted.iter().all(|&loss| loss >= wanted[best]) && wanted.iter().any(|&loss| loss > wanted[best]));
}

#[test]
fn needs_two_examples_and_ordered_candidates() {
    let mut validation = CrossValidation::default();
    assert!(matches!(validation.run(&Listed::random(0, 1, 9)), Err(Error::Setting { name: "folds", .. })));
    validation.candidates.reverse();
    assert!(matches!(validation.run(&Listed::random(0, 5, 9)), Err(Error::Setting { name: "candidates", .. })));
}
