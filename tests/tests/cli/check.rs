use aog::synthetic::Animal;
use serde_json::json;

use crate::fixture::{Place, column};

#[test]
fn labels_are_counted_listed_and_drawn() {
    let place = Place::new();
    let labels = place.people("data", 0..3);
    let summary = place.run("check data --json -o drawn", 0).json();
    assert_eq!([&summary["images"], &summary["objects"], &summary["classes"][0]["keypoints"]], [3, 3, 3]);
    assert_eq!(summary["format"], "COCO");
    let line = &place.json_lines("drawn/labels.jsonl")[0];
    let [given, read] =
        [&labels["annotations"][0]["bbox"], &line["objects"][0]["box"]].map(|it| it[2].as_f64().unwrap());
    assert!((given - read).abs() < 0.01);
    let picture = aog::io::read_image(place.path(line["picture"].as_str().unwrap())).unwrap();
    assert_eq!(picture.width().max(picture.height()), 640);
    place.run("check data -o drawn", 1).complains("--force");
    place.run("check data -o data/images --force", 1).complains("must not replace");
}

#[test]
fn counter_examples_are_listed_unless_they_fill_the_photo() {
    let place = Place::new();
    let mut labels = place.people("data", 0..1);
    labels["categories"].as_array_mut().unwrap().push(json!({"id": 9, "name": "not this"}));
    let photo = aog::synthetic::person(0).image;
    for bounds in [json!([2, 3, 20, 10]), json!([0, 0, photo.width(), photo.height()])] {
        let denied = json!({"image_id": 0, "category_id": 9, "bbox": bounds});
        labels["annotations"].as_array_mut().unwrap().push(denied);
    }
    place.write("data/annotations.json", labels.to_string().as_bytes());
    place.run("check data -o drawn", 0);
    let listed = &place.json_lines("drawn/labels.jsonl")[0]["counter_examples"];
    assert_eq!(*listed, json!([{"label": "", "box": [2.0, 3.0, 20.0, 10.0]}]));
}

#[test]
fn every_problem_is_named_with_its_place() {
    let place = Place::new();
    (0..3).for_each(|seed| _ = place.labelled("all", seed, &[Animal::Deer]));
    let rows = [
        "0.png,1,1,200,200",
        "1.png,1,1,190,x",
        "1.png,5,5,8,8",
        "2.png,9,9,220,200",
        "2.png,900,9,990,99",
        "9.png,1,1,9,9",
    ];
    place.write("all/boxes.csv", format!("image,xmin,ymin,xmax,ymax\n{}", rows.join("\n")).as_bytes());
    let printed = place.run("check all/boxes.csv --json", 3);
    printed
        .complains("boxes.csv: line 3")
        .complains("line 6: the box lies outside")
        .complains("9.png")
        .complains("far smaller");
    assert_eq!(printed.json()["objects"], 3);
    assert_eq!(printed.json()["skipped"].as_array().unwrap().len(), 3);
}

#[test]
fn splits_and_bare_images_are_checked_too() {
    let place = Place::new();
    [("data/train", 0), ("data/train", 1), ("data/val", 2)]
        .iter()
        .for_each(|&(to, seed)| _ = place.labelled(to, seed, &[Animal::Deer]));
    assert_eq!(column(&place.run("check data --json", 0).json()["sets"], "images"), json!([2, 1]));
    place.write("data/val/images/scan.pdf", b"%PDF-1.4");
    place.run("check data/val/images", 3).complains("pdftoppm");
}

#[test]
fn a_layout_that_is_nearly_right_gets_its_remedy() {
    let place = Place::new();
    place.labelled("data", 0, &[Animal::Deer]);
    place.run("train object data/images -o model.aog", 1).complains("name the folder above it");
    std::fs::rename(place.path("data/masks"), place.path("data/mask")).unwrap();
    place.run("train object data -o model.aog", 1).complains("call them images/ and masks/");
    place.run("train scene data -o model.aog", 1).complains("call them images/ and labels/");
    let printed = place.run("check data", 0);
    assert!(printed.complains("call them images/ and masks/").out.contains("without labels"));
    place.run("parse data model.aog -o out", 1).complains("the model's file first");
}
