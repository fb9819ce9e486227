use aog::io::write_mask;
use aog::synthetic::{self, Animal};
use aog::{Evaluation, Findings};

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
    assert!(scores.get("count_error").is_none());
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

#[test]
fn too_many_in_one_image_do_not_make_up_for_too_few_in_another() {
    let herd = synthetic::example(0, &[Animal::Deer; 4]);
    let with = |count: usize| {
        let mut findings = Findings::default();
        findings.objects =
            vec![aog::Detection::new("deer", aog::vision::Part::new("", herd.objects[0].bounds, 1.0)); count];
        Evaluation::of_example(&herd, &findings)
    };
    let total: Evaluation = [with(5), with(2)].iter().sum();
    assert!(total.counts.has_several());
    assert_eq!([total.counts.error(), total.counts_by_class["deer"].error()], [Some(3.0 / 8.0); 2]);
}
