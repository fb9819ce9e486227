use aog::io::{run_lengths, write_image};
use aog::synthetic::Animal;
use aog::vision::Rect;
use aog::{Example, Image};
use serde_json::{Value, json};

use crate::fixture::{DEER, FARM, Place, column};

fn keys(object: &Value) -> String {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys.join(" ")
}

fn assert_is_parse_tree(node: &Value) {
    assert_eq!(keys(node), "angle box branch children node scale score visible x y");
    assert!(["x", "y", "angle", "scale", "score"].iter().all(|key| node[key].is_number()));
    node["children"].as_array().unwrap().iter().for_each(assert_is_parse_tree);
}

/// Each labelled animal has one object of its class in its place, and there are no others.
fn assert_finds(line: &Value, example: &Example) {
    let objects = line["objects"].as_array().unwrap();
    assert_eq!(objects.len(), example.objects.len(), "{}", column(&line["objects"], "score"));
    for truth in &example.objects {
        let is_match = |object: &Value| {
            let [x, y, width, height] = serde_json::from_value(object["box"].clone()).unwrap();
            let true_box = truth.mask.as_ref().and_then(|mask| mask.bounds()).unwrap();
            object["label"] == truth.label && Rect::new(x, y, width, height).iou(&true_box) > 0.5
        };
        assert!(objects.iter().any(is_match), "a {} is not found", truth.label);
    }
}

#[test]
fn the_output_files_keep_their_form_and_agree() {
    let place = Place::with(&DEER, 1);
    let printed = place.run("parse model.aog data/images -o out --report --json", 0);
    printed.complains("Searching");
    assert_eq!((&printed.json()["images"], &printed.json()["objects"]), (&json!(1), &json!(1)));

    let [line] = &place.json_lines("out/parses.jsonl")[..] else { panic!("one line is expected") };
    assert_eq!(keys(line), "checksum height image near_misses objects page width");
    assert_eq!([&line["page"], &line["width"], &line["height"]], [1, 360, 270]);
    let object = &line["objects"][0];
    let mask = place.mask("out/masks/100.png");
    assert_eq!(keys(object), "area box centroid cut label mask mean_intensity mirrored oddness parse score");
    assert_eq!(object["mask"], json!({"size": [270, 360], "counts": run_lengths(&mask)}));
    assert_eq!(object["area"], mask.area());
    assert_eq!(object["parse"]["node"], "deer");
    assert_is_parse_tree(&object["parse"]);
    assert_eq!(keys(&line["near_misses"][0]), "box cut label mirrored parse score");
    assert!(mask.iou(&place.mask("data/masks/100.png")) > 0.8);

    let image = line["image"].as_str().unwrap();
    let score = &object["score"];
    let [x, y, width, height] = [0, 1, 2, 3].map(|at| &object["box"][at]);
    let rest = format!("{},{},{}", mask.area(), object["parse"]["angle"], object["mirrored"]);
    let [centroid, intensity] = [&object["centroid"], &object["mean_intensity"]];
    let rest = format!("{rest},{},{},{},{intensity},", object["cut"], centroid[0], centroid[1]);
    let photo = aog::io::read_image(place.path(image)).unwrap();
    let levels: f64 = mask.pixels().flat_map(|(x, y)| photo.pixel(x, y)).map(f64::from).sum();
    let columns: f64 = mask.pixels().map(|(x, _)| x as f64 + 0.5).sum();
    for (written, sum) in [(intensity, levels / 3.0), (&centroid[0], columns)] {
        assert!((written.as_f64().unwrap() - sum / mask.area() as f64).abs() < 0.01);
    }
    let oddness = &object["oddness"];
    let header = "image,page,object,label,score,x,y,width,height,area,angle,mirrored,\
                  cut,centroid_x,centroid_y,mean_intensity,centroid_size,oddness";
    assert_eq!(
        place.text("out/objects.csv"),
        format!("{header}\n{image},1,1,deer,{score},{x},{y},{width},{height},{rest},{oddness}\n")
    );
    assert!(place.text("out/report.html").contains("1 object in 1 photo"));
}

#[test]
fn any_number_of_threads_writes_the_same_bytes() {
    let place = Place::with(&DEER, 3);
    for threads in [1, 2, 7] {
        place.run(&format!("parse model.aog data/images -o out{threads} --report --threads {threads}"), 0);
        for file in ["parses.jsonl", "objects.csv", "report.html", "masks/100.png", "masks/102.png"] {
            assert!(place.bytes(&format!("out{threads}/{file}")) == place.bytes(&format!("out1/{file}")), "{file}");
        }
    }
}

#[test]
fn several_objects_and_classes_are_found() {
    let place = Place::with(&FARM, 0);
    let herd = place.labelled("data", 100, &[Animal::Deer, Animal::Goose, Animal::Deer]);
    place.run("parse model.aog data/images -o out --size 120:260", 0);
    assert_finds(&place.json_lines("out/parses.jsonl")[0], &herd);
    assert_eq!(place.text("out/objects.csv").lines().count(), 4);
    assert!(place.text("out/counts.csv").ends_with("100.png,1,3,2,1\ntotal,,3,2,1\n"));
    assert_eq!(place.cells("out/counts.csv", "goose"), ["1", "1"]);
}

#[test]
fn images_without_the_object_give_nothing() {
    let place = Place::with(&DEER, 0);
    place.labelled("data", 100, &[]);
    write_image(place.path("data/images/blank.png"), &Image::from_fn(90, 60, |_, _| [200; 3])).unwrap();
    write_image(place.path("data/images/dot.png"), &Image::from_fn(1, 1, |_, _| [0; 3])).unwrap();
    place.run("parse model.aog data/images -o out --report", 0);
    assert_eq!(column(&place.json_lines("out/parses.jsonl").into(), "objects"), json!([[], [], []]));
    assert_eq!(place.mask("out/masks/100.png").area(), 0);
    assert_eq!(place.text("out/objects.csv").lines().count(), 1);
    assert_eq!(place.text("out/counts.csv").matches(",1,0,0\n").count(), 3);
}

#[test]
fn the_search_options_reach_the_model() {
    let place = Place::with(&DEER, 0);
    let upright = aog::synthetic::example(100, &[Animal::Deer]).image;
    write_image(place.path("turned.png"), &Image::from_fn(270, 360, |x, y| upright.pixel(y, 269 - x))).unwrap();
    let parse = |options: &str| {
        place.run(&format!("parse model.aog turned.png -o out --force --size 140:240 {options}"), 0);
        place.json_lines("out/parses.jsonl").remove(0)["objects"].take()
    };
    assert!((parse("--rotate quarters")[0]["parse"]["angle"].as_f64().unwrap() - 90.0).abs() < 20.0);
    assert_eq!(parse("--rotate quarters --threshold 1e9"), json!([]));
    let mirrored = column(&parse("--no-mirror --exact --threshold -1e9"), "mirrored");
    assert!(mirrored[0] == false && mirrored.as_array().unwrap().iter().all(|flag| flag == false));
}

#[test]
fn bad_files_are_named_and_the_rest_is_done() {
    let place = Place::with(&DEER, 2);
    place.write("data/images/empty.jpg", b"");
    place.write("data/images/cut.png", &place.bytes("data/images/100.png")[..5000]);
    let printed = place.run("parse model.aog gone.jpg data/images -o out --report --json --quiet", 3);
    printed
        .complains("gone.jpg: no such file")
        .complains("empty.jpg: the file is empty")
        .complains("cut.png: the file is cut");
    assert_eq!(printed.json()["skipped"].as_array().unwrap().len(), 3);
    assert_eq!(place.json_lines("out/parses.jsonl").len(), 2);
    assert!(place.text("out/report.html").contains("3 skipped"));
}

#[test]
fn a_run_that_parses_nothing_fails_and_writes_nothing() {
    let place = Place::with(&DEER, 1);
    let printed = place.run("parse model.aog data/images -o out --max-pixels 1000 --json", 1);
    printed.complains("limit of 1000 pixels").complains("--max-pixels");
    assert!(printed.json()["error"].is_string() && !place.path("out").exists());
}

#[test]
fn bad_models_are_refused() {
    let place = Place::with(&DEER, 1);
    let mut changed = DEER.clone();
    changed[100] ^= 1;
    for (bytes, cause) in [(&DEER[..100], "cut short"), (&changed, "checksum"), (b"a photo?", "not an aog model")] {
        place.write("bad.aog", bytes);
        place.run("parse bad.aog data/images -o out", 1).complains("bad.aog: ").complains(cause);
    }
}

#[test]
fn nothing_is_overwritten_without_force() {
    let place = Place::with(&DEER, 1);
    for file in ["parses.jsonl", "objects.csv", "report.html", "masks/100.png"] {
        let name = format!("out/{file}");
        place.write(&name, b"mine");
        place.run("parse model.aog data/images -o out --report", 1).complains("--force");
        assert_eq!(place.text(&name), "mine");
        std::fs::remove_file(place.path(name)).unwrap();
    }
    place.run("parse model.aog data/images -o out", 0);
    place.run("parse model.aog out/masks -o out --force", 1).complains("where the masks are to be written");
    place.run("parse model.aog . -o out --force", 0);
    assert_eq!(place.json_lines("out/parses.jsonl").len(), 1, "neither true nor earlier masks are photos");

    let label = place.bytes("data/masks/100.png");
    place.run("parse model.aog data/images -o data --force", 1).complains("holds labels");
    assert_eq!(place.bytes("data/masks/100.png"), label);
}

#[test]
fn clashing_stems_keep_their_folders_and_names_stay_text() {
    let place = Place::with(&DEER, 1);
    for name in ["a/x.png", "b/x.png", "=1+1.png"] {
        place.write(name, &place.bytes("data/images/100.png"));
    }
    place.run("parse model.aog b/x.png =1+1.png a/x.png ./b/x.png -o out", 0);
    assert_eq!(
        column(&place.json_lines("out/parses.jsonl").into(), "image"),
        json!(["b/x.png", "=1+1.png", "a/x.png"])
    );
    assert!(["a/x.png.png", "b/x.png.png", "=1+1.png"].iter().all(|name| place.path("out/masks").join(name).is_file()));
    assert!(place.text("out/objects.csv").contains("\n'=1+1.png,"));
}
