//! Odd input gives an error or nothing, and never a panic.

use std::ops::ControlFlow;

use aog_pose::detect::Error;
use aog_pose::vision::{Image, ParseSettings, Rect};
use aog_pose::{PoseModel, Sample, are_drawings, looks, train};
use serde_json::{Value, json};

use crate::bench::{at, bench, bracket, find, model};

#[test]
fn noise_and_odd_boxes_teach_nothing_or_something_that_can_be_stored() {
    let blank = bench(60, 60, &[]);
    assert!(looks("a", &[Sample { image: &blank, bounds: blank.bounds(), mask: None }], 1).is_empty());
    let image = bench(100, 80, &[(bracket, at(50.0, 40.0, 10.0))]);
    for [x, y, width, height] in [
        [0.0, 0.0, 1.0, 1.0],
        [-30.0, 0.0, 150.0, 80.0],
        [0.0, 38.0, 100.0, 3.0],
        [500.0, 0.0, 9.0, 9.0],
        [5.0, 0.0, 20.0, 20.0],
    ] {
        let samples = [Sample { image: &image, bounds: Rect::new(x, y, width, height), mask: None }];
        are_drawings(&samples);
        let stored = serde_json::to_value(train(&looks("a", &samples, 1), &[])).unwrap();
        assert!(find(&serde_json::from_value(stored).unwrap(), &image).iter().all(|it| it.score.is_finite()));
    }
}

#[test]
fn tiny_images_hold_nothing_and_a_search_can_be_cancelled() {
    let model = model(&[("bracket", bracket)], 90, 70);
    for (width, height) in [(1, 1), (1, 300), (300, 7)] {
        assert!(find(&model, &Image::from_fn(width, height, |x, y| [(x * y) as u8; 3])).is_empty());
    }
    let cancelled = model.find(&bench(99, 99, &[]), &ParseSettings::default(), &|_| ControlFlow::Break(()));
    assert_eq!(cancelled.err(), Some(Error::Cancelled));
}

#[test]
fn a_background_raises_the_threshold() {
    let crop = bench(90, 70, &[(bracket, at(45.0, 35.0, 0.0))]);
    let looks = looks("bracket", &[Sample { image: &crop, bounds: crop.bounds(), mask: None }], 1);
    let short = bench(140, 140, &[(|at| bracket(at).min(18.0 - at.y), at(70.0, 70.0, 30.0))]);
    assert_eq!([&[][..], &[&short]].map(|backgrounds| find(&train(&looks, backgrounds), &short).len()), [1, 0]);
}

#[test]
fn a_stored_model_finds_the_same_and_a_damaged_one_is_refused() {
    let model = model(&[("bracket", bracket)], 90, 70);
    let stored = serde_json::to_value(&model).unwrap();
    let open = |value: Value| serde_json::from_value::<PoseModel>(value);
    let image = bench(140, 140, &[(bracket, at(70.0, 70.0, 30.0))]);
    assert_eq!(find(&open(stored.clone()).unwrap(), &image)[0].pose, find(&model, &image)[0].pose);
    let faults = [
        ("/0/cells/2", json!(0)),
        ("/0/edges/0/0/0", json!(1e9)),
        ("/0/coarse", json!([])),
        ("/0/twins", json!([[0, [60000]]])),
        ("/0/usual", json!(0)),
    ];
    for (place, value) in faults {
        let mut damaged = stored.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        assert!(open(damaged).unwrap_err().to_string().contains("invalid"), "{place}");
    }
}
