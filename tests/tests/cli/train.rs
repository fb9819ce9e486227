use aog::Mask;
use aog::io::write_mask;
use aog::synthetic::Animal;
use serde_json::json;

use crate::fixture::{PAIR, Place, column};

#[test]
fn the_seed_decides_the_model_and_threads_and_folds_do_not() {
    let place = Place::with(b"", 2);
    let train = |options: &str| {
        place.run(&format!("train object data -o model.aog --force {options}"), 0);
        place.bytes("model.aog")
    };
    assert!(train("--threads 1") == PAIR.1);
    assert!(train("--seed 1") != PAIR.1);
}

#[test]
fn every_object_of_a_mask_is_learned_and_backgrounds_are_read() {
    let place = Place::new();
    place.labelled("data", 1, &[Animal::Deer; 3]);
    place.labelled("empty", 2, &[]);
    let summary = place.run("train object data -o new/model.aog --background empty/images --json", 0).json();
    assert_eq!(column(&summary["classes"], "label"), json!(["object"]));
    assert_eq!([&summary["classes"][0]["objects"], &summary["images"], &summary["backgrounds"]], [3, 1, 1]);
    place.run("train object data -o other.aog --background gone", 1).complains("gone: no such file");
}

#[test]
fn class_picks_classes_or_names_the_only_one() {
    let place = Place::new();
    place.labelled("data/deer", 1, &[Animal::Deer]);
    place.labelled("data/goose", 2, &[Animal::Goose]);
    for (arguments, label) in [("data --class goose", "goose"), ("data/deer --class hart", "hart")] {
        // Both kinds pick their classes in one place, and this one trains in a tenth of the time.
        place.run(&format!("train parts {arguments} -o model.aog --force"), 0);
        assert_eq!(column(&place.run("show model.aog --json", 0).json()["classes"], "label"), json!([label]));
    }
    place.run("train object data --class pig -o pig.aog", 1).complains("the classes are deer, goose");
}

#[test]
fn bad_examples_are_named_and_the_rest_is_learned() {
    let place = Place::with(b"", 5);
    place.write("data/images/100.png", b"");
    std::fs::remove_file(place.path("data/masks/101.png")).unwrap();
    write_mask(place.path("data/masks/102.png"), &Mask::empty(360, 270)).unwrap();
    write_mask(place.path("data/masks/103.png"), &Mask::from_fn(270, 360, |x, _| x < 99)).unwrap();
    let printed = place.run("train object data -o new.aog", 3);
    printed.complains("100.png: the file is empty").complains("101.png: the photo has no mask");
    printed.complains("102.png: the mask marks no object").complains("103.png: the mask is 270×360");
    assert!(printed.out.contains("from the masks of 1 object") && place.path("new.aog").is_file());

    place.write("data/masks/104.png", b"text");
    place.run("train object data -o none.aog", 1).complains("no photo with usable labels");
    assert!(!place.path("none.aog").exists());
}

#[test]
fn an_existing_model_and_a_wrong_folder_are_refused() {
    let place = Place::with(b"mine", 1);
    place.run("train object data -o model.aog", 1).complains("--force");
    assert_eq!(place.text("model.aog"), "mine");
    place.run("train object data/images -o new.aog", 1).complains("no images/ beside masks/");
    place.run("train object gone -o new.aog", 1).complains("gone: no such file");
}
