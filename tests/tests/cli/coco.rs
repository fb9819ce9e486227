use aog::synthetic::Animal;
use serde_json::{Value, json};

use crate::fixture::{DEER, FARM, Place, column};

fn results(place: &Place) -> Value {
    place.text("out/coco.json").parse().unwrap()
}

fn list(place: &Place, file: &str, images: Value, categories: Value) {
    place.write(file, json!({"images": images, "categories": categories}).to_string().as_bytes());
}

#[test]
fn without_an_annotation_file_images_are_numbered_and_results_are_those_of_the_parses() {
    let place = Place::with(&DEER, 2);
    place.run("parse model.aog data/images -o out --coco", 0).complains("numbers images and classes from 1");
    let results = results(&place);
    let lines = place.json_lines("out/parses.jsonl");
    assert_eq!([column(&results, "image_id"), column(&results, "category_id")], [json!([1, 2]), json!([1, 1])]);
    for (theirs, ours) in [("bbox", "box"), ("score", "score"), ("segmentation", "mask")] {
        assert_eq!(results[1][theirs], lines[1]["objects"][0][ours]);
    }
    place.run("parse model.aog data/images/100.png -o out --coco --force --threshold 1e9", 0);
    assert_eq!(place.text("out/coco.json"), "[]\n");
}

#[test]
fn ids_and_sizes_are_those_of_the_annotation_file_however_it_is_found() {
    let place = Place::with(&DEER, 1);
    let images = json!([{"id": "x7", "file_name": "images/100.png", "width": 720, "height": 540}]);
    for file in ["data/annotations.json", "data/other.json"] {
        list(&place, file, images.clone(), json!([{"id": if file.contains("other") { 5 } else { 4 }, "name": "hart"}]));
    }
    for (inputs, category) in
        [("data/images/100.png --coco", 4), ("data/other.json --coco", 5), ("--coco=data/other.json data", 5)]
    {
        place.run(&format!("parse model.aog {inputs} -o out --force"), 0);
        let result = &results(&place)[0];
        assert_eq!(json!([result["image_id"], result["category_id"]]), json!(["x7", category]));
        assert_eq!(result["segmentation"]["size"], json!([540, 720]));
        let width = place.json_lines("out/parses.jsonl")[0]["objects"][0]["box"][2].as_f64().unwrap();
        assert!((result["bbox"][2].as_f64().unwrap() - 2.0 * width).abs() < 0.02);
    }
}

#[test]
fn what_has_no_id_is_left_out_with_a_warning() {
    let place = Place::with(&FARM, 2);
    place.labelled("data", 102, &[Animal::Goose]);
    let images = json!([{"id": 8, "file_name": "101.png"}, {"id": 9, "file_name": "102.png"}]);
    list(&place, "data/annotations.json", images, json!([{"id": 3, "name": "deer"}]));
    let printed = place.run("parse model.aog data -o out --coco", 0);
    printed.complains("leaves out 1 image").complains("leaves out the class \"goose\"");
    assert_eq!(column(&results(&place), "image_id"), json!([8]));
    let unlisted = "parse model.aog data/images/100.png -o new --coco=data/annotations.json";
    place.run(unlisted, 1).complains("lists none of the images");
}
