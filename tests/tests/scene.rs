//! Scene models as a library, on evidence whose faults are known.

use aog::scene::{Error, Evidence, Learner, SceneModel, Term, TrainSettings, train, train_on_evidence};
use aog::synthetic::countryside;
use aog::vision::metrics::LabelScores;
use aog::vision::{LabelMap, Scene, SceneClass};
use aog::{Example, Image};
use ndarray::Array3;
use serde_json::json;

/// A classifier that is fairly sure of the truth, but of a wrong class in a quarter of all blocks of 4 × 4 pixels.
fn blotchy(example: &Example) -> Evidence {
    let labels = &example.scene.as_ref().unwrap().labels;
    let belief = |(class, y, x): (usize, usize, usize)| {
        let lot = ((x / 4 * 97 + y / 4 + 1) as u64).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        let guess = labels.get(x, y).unwrap_or(1) + if lot.is_multiple_of(4) { 1 + lot as usize / 4 % 5 } else { 0 };
        if class == guess % 6 { 5.0 } else { 1.0 }
    };
    let beliefs = Array3::from_shape_fn((6, labels.height(), labels.width()), belief);
    Evidence::new(beliefs.dim(), beliefs.as_slice().unwrap()).unwrap()
}

fn trained(change: impl FnOnce(&mut TrainSettings)) -> Result<SceneModel, Error> {
    let examples: Vec<_> = (0..4).map(|seed| countryside(seed, 120)).collect();
    let mut settings = TrainSettings::default();
    settings.depth = 4;
    change(&mut settings);
    Ok(train_on_evidence(&examples, &examples.iter().map(blotchy).collect::<Vec<_>>(), &settings)?.0)
}

/// The share of pixels that the evidence, the leaves and the snapped labels get right.
fn accuracies(model: &SceneModel) -> [f64; 3] {
    let example = countryside(101, 120);
    let truth = example.scene.as_ref().unwrap();
    let evidence = blotchy(&example);
    let Scene { classes, labels, mut levels, .. } = model.parse_with(&example.image, &evidence).unwrap();
    let stages = [evidence.likeliest(), levels.pop().unwrap(), labels];
    stages.map(|labels| LabelScores::of_image(truth, &Scene::new(classes.clone(), labels)).pixel_accuracy())
}

#[test]
fn the_tree_mends_blotches_under_every_learner_and_snapping_mends_its_borders() {
    for learner in [Learner::ClosedForm, Learner::Perceptron, Learner::MaxMargin] {
        let [evidence, leaves, snapped] = accuracies(&trained(|settings| settings.learner = learner).unwrap());
        assert!(evidence < 0.8 && leaves > 0.88 && snapped > leaves, "{learner:?}: {evidence} {leaves} {snapped}");
    }
}

#[test]
fn leaves_that_ignore_their_parents_do_worse() {
    let apart = trained(|settings| settings.without = vec![Term::Agreement, Term::Cooccurrence]).unwrap();
    assert!(accuracies(&apart)[1] < accuracies(&trained(|_| {}).unwrap())[1]);
}

#[test]
fn settings_and_evidence_that_do_not_fit_are_refused() {
    let changes: [fn(&mut TrainSettings); 4] =
        [|it| it.depth = 0, |it| it.depth = 8, |it| it.balance = f32::NAN, |it| it.examples = Some(0)];
    assert!(changes.into_iter().all(|change| matches!(trained(change), Err(Error::Setting { .. }))));
    assert!([-1.0, f32::NAN, f32::INFINITY].iter().all(|&bad| Evidence::new((2, 1, 1), &[bad; 2]).is_err()));

    let model = trained(|settings| settings.depth = 1).unwrap();
    let image = countryside(0, 30).image;
    assert!([1, 3].iter().all(|&count| Evidence::new((2, 1, 1), &vec![0.5; count]).is_err()));
    let silent = Evidence::new((2, 1, 1), &[0.0; 2]).unwrap();
    assert_eq!(silent.probabilities(), [0.5; 2]);
    assert!(model.parse_with(&image, &silent).is_err() && matches!(model.parse(&image), Err(Error::NoClassifier)));
}

#[test]
fn one_blank_pixel_trains_a_model_that_can_be_stored_and_is_refused_when_damaged() {
    let classes = countryside(0, 9).scene.unwrap().classes[..2].into();
    let image = Image::from_fn(1, 1, |_, _| [0; 3]);
    let example =
        Example::from_scene("dot", image.clone(), Scene::new(classes, LabelMap::from_fn(1, 1, |_, _| Some(1))));
    let (model, report) = train(&[example], &[], &TrainSettings::default(), &|_| {}).unwrap();
    assert_eq!((report.warnings.len(), model.parse(&image).unwrap().labels.get(0, 0)), (3, Some(1)));

    let stored = serde_json::to_value(&model).unwrap();
    let opened: SceneModel = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(opened.evidence(&image).unwrap(), model.evidence(&image).unwrap());
    let damages = [
        ("/learned/depth", json!(4)),
        ("/learned/pixels", json!(0)),
        ("/learned/templates/1/5", json!(9)),
        ("/learned/priors/2", json!([])),
        ("/learned/weights/0", json!(1e30)),
        ("/learned/classifier/vocabularies/0/2/0", json!(0.0)),
        ("/learned/classifier/networks", json!([])),
        ("/learned/classifier/blend/4", json!([1.0])),
        ("/parameters/segments", json!(1e9)),
        ("/parameters/experts/0/1", json!(0)),
        ("/units/1", json!(0.0)),
        ("/snapping/0", json!(50.0)),
    ];
    for (place, value) in damages {
        let mut damaged = stored.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        assert!(serde_json::from_value::<SceneModel>(damaged).is_err(), "{place}");
    }
}

#[test]
fn a_model_is_judged_by_the_parameters_that_it_stores() {
    let (model, _) = train(&[countryside(0, 64)], &[], &TrainSettings::default(), &|_| {}).unwrap();
    let stored = serde_json::to_value(&model).unwrap();
    let image = countryside(1, 64).image;
    let labels = |stored| serde_json::from_value::<SceneModel>(stored).unwrap().parse(&image).unwrap().labels;
    let own = labels(stored.clone());
    assert_eq!(own, model.parse(&image).unwrap().labels);
    for place in ["/parameters/least_step", "/parameters/vote_scale", "/units/0", "/snapping/3"] {
        let mut changed = stored.clone();
        *changed.pointer_mut(place).unwrap() = json!(900.0);
        assert!(labels(changed) != own, "{place}");
    }
}

#[test]
fn large_photos_give_the_same_model_whether_or_not_they_are_compacted_first() {
    let large = countryside(0, 600);
    let mut settings = TrainSettings::default();
    settings.depth = 2;
    let small = aog::scene::compact(large.clone());
    assert!(small.image.width() < large.image.width());
    let stored = |example| serde_json::to_vec(&train(&[example], &[], &settings, &|_| {}).unwrap().0).unwrap();
    assert!(stored(large) == stored(small));
}

#[test]
fn photos_that_share_no_class_are_learned_and_backgrounds_are_not_counted_among_them() {
    let colours = [[200, 30, 30], [30, 200, 30], [30, 30, 200], [220, 220, 40], [120; 3]];
    let classes: std::sync::Arc<[_]> =
        ["a", "b", "c", "d", "Background"].map(|name| SceneClass::new(name, [0; 3])).into();
    let halves = |first: usize| {
        let scene = Scene::new(classes.clone(), LabelMap::from_fn(64, 64, |_, y| Some(first + y / 32)));
        Example::from_scene("halves", Image::from_fn(64, 64, |_, y| colours[first + y / 32]), scene)
    };
    let examples = [0, 2].map(halves);
    let grey = Image::from_fn(64, 64, |_, _| colours[4]);
    let mut settings = TrainSettings::default();
    settings.examples = Some(1);
    settings.depth = 3;
    let (model, report) = train(&examples, &[grey.clone(), grey.clone()], &settings, &|_| {}).unwrap();
    assert_eq!((report.photos, report.class_photos), (vec![0, 1], vec![1, 1, 1, 1, 2]));
    for Example { image, scene, .. } in &examples {
        assert!(LabelScores::of_image(scene.as_ref().unwrap(), &model.parse(image).unwrap()).pixel_accuracy() > 0.95);
    }
    assert_eq!(model.parse(&grey).unwrap().shares(), [(&classes[4], 1.0)]);
}
