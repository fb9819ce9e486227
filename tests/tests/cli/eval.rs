use aog::io::write_mask;
use aog::synthetic::Animal;

use crate::fixture::{DEER, FARM, Place};

#[test]
fn the_scores_are_those_of_the_masks_that_parse_writes() {
    let place = Place::with(&DEER, 2);
    write_mask(place.path("data/masks/101.png"), &place.mask("data/masks/101.png").resized(200, 150)).unwrap();
    place.run("parse model.aog data/images -o out", 0);
    let iou = |name| {
        let truth = place.mask(&format!("data/masks/{name}.png"));
        truth.iou(&place.mask(&format!("out/masks/{name}.png")).resized(truth.width(), truth.height()))
    };
    let scores = place.run("eval model.aog data --json", 0).json();
    assert!((scores["iou"].as_f64().unwrap() - (iou(100) + iou(101)) / 2.0).abs() < 1e-4);
    assert_eq!([&scores["images"], &scores["found"]], [2.0, 1.0]);
    assert_eq!(place.run("eval model.aog data --json --threshold 1e9", 0).json()["iou"], 0.0);
}

#[test]
fn named_classes_are_scored_apart() {
    let place = Place::with(&FARM, 0);
    place.labelled("data/deer", 100, &[Animal::Deer]);
    place.labelled("data/goose", 101, &[Animal::Goose]);
    place.labelled("data/swan", 102, &[Animal::Goose]);
    let scores = place.run("eval model.aog data --json", 0).complains("no class \"swan\"").json();
    assert_eq!(["deer", "goose", "swan"].map(|label| &crate::fixture::class(&scores, label)["found"]), [1.0, 1.0, 0.0]);
}
