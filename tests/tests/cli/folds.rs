use aog::synthetic::{DrawingSettings, Symbol};

use crate::fixture::{PAIR, Place, column};

#[test]
fn a_fold_scores_what_eval_gives_for_a_model_of_the_other_photo() {
    let place = Place::new();
    let summary = &PAIR.0;
    assert_eq!(summary["classes"][0]["objects"], 2);
    for (folder, seed) in [("seen", 100), ("unseen", 101)] {
        place.labelled(folder, seed, &[aog::synthetic::Animal::Deer]);
    }
    place.run("train object seen -o seen.aog", 0);
    let by_hand = place.run("eval seen.aog unseen --json", 0).json()["iou"].as_f64().unwrap();
    let measured = &summary["cross_validation"];
    let iou: [f64; 2] = serde_json::from_value(column(&measured["folds"], "iou")).unwrap();
    assert!(iou.contains(&by_hand) && iou[0] != iou[1], "{measured}");
    assert!((measured["iou"].as_f64().unwrap() - iou[0].midpoint(iou[1])).abs() < 2e-4);
    assert!((measured["spread"]["iou"].as_f64().unwrap() - (iou[0] - iou[1]).abs() / 2f64.sqrt()).abs() < 2e-4);
}

#[test]
fn parts_models_are_cross_validated_and_stay_the_same() {
    let place = Place::with(b"", 3);
    let printed = place.run("train parts data -o model.aog --force --folds 3", 0);
    assert!(["In 3 folds of 3 images", "for 3 objects", "between folds: AP"].iter().all(|it| printed.out.contains(it)));
    place.run("train parts data -o plain.aog", 0);
    assert!(place.bytes("model.aog") == place.bytes("plain.aog"));
}

#[test]
fn too_few_or_too_many_folds_are_refused_before_training() {
    let place = Place::new();
    let mut settings = DrawingSettings::default();
    settings.symbols = vec![Symbol::Lamp];
    place.sheet("data", 1, &settings);
    place.run("train parts data -o model.aog --folds 1", 2).complains("at least 2");
    place.run("train parts data -o model.aog --folds 2", 1).complains("photos with objects (1)");
    assert!(!place.path("model.aog").exists());
}
