//! `accuracy`, against a record of figures.

use std::fs;

use aog::io::{write_image, write_mask};
use aog::synthetic::{Animal, example};

use crate::{new_file, run};

#[test]
fn a_figure_holds_or_drops_against_its_record() {
    let place = tempfile::tempdir().unwrap();
    let accuracy = |iou: f64| {
        let results = format!(
            "<!-- generated: results-masks -->\n| `horses` | | dev | {iou} |\n<!-- end -->\n\
             <!-- generated: results-parts -->\n| `cars` | | dev | 0.9 |\n<!-- end -->\n"
        );
        fs::write(place.path().join("results.md"), results).unwrap();
        run(place.path(), "accuracy", "--data . --quick --results results.md")
    };
    let (passed, words) = accuracy(0.3);
    assert!(!passed && words.contains("the data of no headline figure"), "{words}");

    for (seed, split) in [(0, "train"), (1, "dev")] {
        let deer = example(seed, &[Animal::Deer]);
        let file = |kind| format!("horses/{split}/{kind}/a.png");
        write_image(new_file(place.path(), &file("images")), &deer.image).unwrap();
        write_mask(new_file(place.path(), &file("masks")), deer.objects[0].mask.as_ref().unwrap()).unwrap();
    }
    let (passed, words) = accuracy(0.3);
    assert!(passed && words.contains("holds    results-masks") && words.contains("no data  results-parts"), "{words}");
    let (passed, words) = accuracy(1.0);
    assert!(!passed && words.contains("DROPPED  results-masks: horses, IoU on dev"), "{words}");
}
