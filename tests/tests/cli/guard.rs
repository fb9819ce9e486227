//! No run harms labels or its own input, or takes its results for labels.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use aog::Mask;
use aog::io::{read_image, write_image, write_mask};
use aog::synthetic::Animal;
use serde_json::json;

use crate::fixture::{DEER, Place};

const COCO: &str = r#"{"images": [{"id": 1, "file_name": "100.png"}], "categories": [{"id": 1, "name": "deer"}],
    "annotations": [{"image_id": 1, "category_id": 1, "bbox": [10, 10, 50, 40]}]}"#;
const LABELME: &str = r#"{"imagePath": "100.png",
    "shapes": [{"label": "deer", "shape_type": "rectangle", "points": [[10, 10], [60, 50]]}]}"#;
const VOC: &str = "<annotation><filename>100.png</filename><object><name>deer</name>
    <bndbox><xmin>10</xmin><ymin>10</ymin><xmax>60</xmax><ymax>50</ymax></bndbox></object></annotation>";
const DLIB: &str = "<dataset><images><image file='images/100.png'>
    <box top='10' left='10' width='50' height='40'/></image></images></dataset>";

/// A file that labels `images/100.png`, in each format and in the places that tools put it.
const LABELS: [(&str, &str); 11] = [
    ("annotations.json", COCO),
    ("coco.json", COCO),
    ("annotations/instances.json", COCO),
    ("images/100.json", LABELME),
    ("labelme/100.json", LABELME),
    ("Annotations/100.xml", VOC),
    ("training.xml", DLIB),
    ("landmarks.tps", "LM=2\n10 10\n60 50\nIMAGE=100.png\n"),
    ("deeplabcut.csv", "scorer,a,a,a,a\nbodyparts,n,n,t,t\ncoords,x,y,x,y\n100.png,10,10,60,50\n"),
    ("labels/100.txt", "0 0.5 0.5 0.2 0.2\n"),
    ("objects.csv", "image,label,xmin,ymin,xmax,ymax\n100.png,deer,10,10,60,50\n"),
];

/// With a model, and one photo without labels in `data/images`.
fn unlabelled() -> Place {
    let place = Place::with(&DEER, 1);
    fs::remove_dir_all(place.path("data/masks")).unwrap();
    place
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let of =
        |path: PathBuf| if path.is_dir() { contents(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() };
    paths.flat_map(of).collect()
}

/// The command fails with these words, and changes no file.
#[track_caller]
fn assert_refused(place: &Place, command: &str, words: &str) {
    let before = contents(&place.path(""));
    place.run(command, 1).complains(words);
    assert!(contents(&place.path("")) == before, "{command}");
}

#[test]
fn no_results_join_labels_of_any_format() {
    for (file, text) in LABELS {
        let place = unlabelled();
        place.write(&format!("data/{file}"), text.as_bytes());
        for options in ["", "--force", "--resume --coco --labelme"] {
            assert_refused(&place, &format!("parse model.aog data/images -o data {options}"), "holds labels");
        }
        assert_refused(&place, "parse model.aog data/images -o data/new/.. --force", "holds labels");
        assert_refused(&place, "parse model.aog data/images -o data/images/out --force", "must not replace or join");
        assert_refused(&place, "check data -o data/masks --force", "must not replace or join");
        assert_refused(&place, "demo -o data --force", "holds labels");
        assert_refused(&place, &format!("train object data -o data/{file} --force"), "not even --force");

        place.run("parse model.aog data/images -o data/out --coco --labelme --imagej", 0);
        place.run("check data -o data/drawn", 0);
        let read = place.run("check data --json", 0).json();
        assert_eq!([&read["images"], &read["objects"], &read["classes"][0]["masks"]], [1, 1, 0], "{file}");
        assert_eq!(place.run("parse model.aog data -o out --json", 0).json()["images"], 1, "{file}");
    }
}

#[test]
fn masks_and_label_images_are_labels_too() {
    let place = Place::with(&DEER, 1);
    place.scenes("scenes", 0..1);
    for output in ["data", "data/masks", "scenes", "scenes/labels/out"] {
        assert_refused(&place, &format!("parse model.aog data/images -o {output} --force"), "must not replace or join");
    }
    for picture in ["data/masks/100.png", "data/images/100.png", "data/masks/new.png", "scenes/labels/0.png"] {
        assert_refused(&place, &format!("show model.aog -o {picture} --force"), "must not replace or join");
    }
    assert_refused(&place, "train scene scenes -o scenes/classes.csv --force", "not even --force");
    place.labelled("demo/train", 0, &[Animal::Deer]);
    assert_refused(&place, "demo -o demo --force", "is not the demo's");
}

#[test]
fn results_beside_photos_are_never_read_as_labels() {
    let place = unlabelled();
    place.run("parse model.aog data/images -o data --coco --labelme --imagej", 0);
    place.run("parse model.aog data/images -o data --coco --labelme --imagej --force", 0);
    for command in ["eval model.aog data", "train object data -o new.aog"] {
        assert_refused(&place, command, "results of `aog`, and no labels");
    }
    // Labels that come later are read, and are safe from then on.
    place.write("data/coco.json", COCO.as_bytes());
    assert_eq!(place.run("check data --json", 0).json()["format"], "COCO");
    assert_eq!(place.run("eval model.aog data --json", 0).json()["f1"], 0.0);
    assert_refused(&place, "parse model.aog data/coco.json -o data --resume --coco", "holds labels");
}

#[test]
fn corrected_results_are_labels() {
    let place = unlabelled();
    place.run("parse model.aog data/images -o data/out --labelme", 0);
    place.write("data/out/labelme/100.json", place.text("data/out/labelme/100.json").replace("deer", "elk").as_bytes());
    assert_eq!(place.run("check data --json", 0).json()["classes"][0]["label"], "elk");
}

#[test]
fn no_command_replaces_what_it_reads() {
    let place = Place::with(&DEER, 2);
    place.labelled("empty", 1, &[]);
    place.write("leg.toml", b"leg.and = ['hip', 'knee']");
    place.write("w/rows.csv", b"0,1,1\n1,0,0\n0,1,1\n1,0,0\n");
    place.write("model.json", &DEER);
    place.run("cluster w/rows.csv -k 2 -o first", 0);
    fs::copy(place.path("first/model.aog"), place.path("first/assignments.csv")).unwrap();
    fs::hard_link(place.path("data/images/100.png"), place.path("alias.aog")).unwrap();
    for command in [
        "train object data -o data/images/100.png",
        "train object data -o empty/../data/masks/101.png",
        "train object data -o alias.aog",
        "train object data --graph leg.toml -o leg.toml",
        "train parts data --borrow model.aog -o model.aog",
        "train parts data --background empty/images -o empty/images/1.png",
        "discover data/images -o alias.aog",
        "cluster w/rows.csv -k 2 -o w",
        "cluster w/rows.csv --model first/assignments.csv -o first",
        "show model.json -o model.json",
    ] {
        assert_refused(&place, &format!("{command} --force"), "choose another output");
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_into_labels() {
    let place = Place::with(&DEER, 1);
    std::os::unix::fs::symlink(place.path("data/masks"), place.new_file("out/masks")).unwrap();
    std::os::unix::fs::symlink(place.path("data"), place.path("alias")).unwrap();
    for output in ["out", "alias"] {
        assert_refused(&place, &format!("parse model.aog data/images -o {output} --force"), "must not replace or join");
    }
}

#[test]
fn one_run_at_a_time_writes_to_a_folder() {
    let place = Place::with(&DEER, 1);
    place.write("rows.csv", b"0,1,1\n1,0,0\n");
    let lock = File::create(place.new_file("out/.aog-lock")).unwrap();
    lock.lock().unwrap();
    for command in ["parse model.aog data/images", "parse model.aog data/images --resume", "check data", "demo"] {
        place.run(&format!("{command} -o out --force"), 1).complains("another run");
    }
    place.run("cluster rows.csv -k 2 -o out", 1).complains("another run");
    // A killed run leaves its file, but no lock.
    lock.unlock().unwrap();
    place.run("parse model.aog data/images -o out", 0);
    assert!(!place.path("out/.aog-lock").exists());
}

#[test]
fn force_removes_earlier_results_and_keeps_the_work_of_people() {
    let place = Place::with(&DEER, 4);
    place.run("parse model.aog data/images -o out --coco --labelme --imagej", 0);
    place.write("out/imagej/101.zip", &[place.bytes("out/imagej/101.zip"), vec![0]].concat());
    write_mask(place.path("out/instances/102.png"), &Mask::from_fn(360, 270, |x, _| x < 9)).unwrap();
    let drawn = Mask::from_fn(360, 270, |x, _| x < 9);
    for name in ["100", "102", "mine"] {
        write_mask(place.path(format!("out/masks/{name}.png")), &drawn).unwrap();
    }
    place.write("out/labelme/102.json", place.text("out/labelme/102.json").replace("deer", "elk").as_bytes());
    let table = place.text("out/objects.csv").replace("deer", "elk");
    place.write("out/objects.csv", table.as_bytes());
    place.write("out/counts.csv", b"by hand");
    place.write("data/images/103.png", b"");

    let printed = place.run("parse model.aog data/images/100.png data/images/103.png -o out --force", 3);
    printed.complains("100.png: kept as corrected").complains("not from this run").complains("objects.corrected1.csv");
    let left = ["labelme", "masks", "instances", "imagej"].map(|name| contents(&place.path("out").join(name)));
    let names: Vec<_> = left.iter().flat_map(BTreeMap::keys).map(|file| file.file_name().unwrap()).collect();
    assert_eq!(names, ["102.json", "100.png", "102.png", "mine.png", "100.png", "102.png", "101.zip"]);
    assert_eq!(place.mask("out/masks/100.png").area(), drawn.area());
    assert_eq!(place.text("out/objects.corrected1.csv"), table);
    assert_eq!(place.text("out/counts.corrected1.csv"), "by hand");
    assert!(!place.path("out/coco.json").exists());
}

#[test]
fn force_removes_earlier_label_images_and_drawings() {
    let place = Place::new();
    place.scenes("data", 0..2);
    place.run("train scene data --depth 2 -o model.aog", 0);
    let commands = [("parse model.aog data/images -o out", "out/labels"), ("check data/images -o drawn", "drawn")];
    commands.iter().for_each(|(command, _)| _ = place.run(command, 0));
    fs::remove_file(place.path("data/images/1.png")).unwrap();
    for (command, folder) in commands {
        place.run(&format!("{command} --force"), 0);
        assert_eq!([0, 1].map(|name| place.path(format!("{folder}/{name}.png")).exists()), [true, false], "{command}");
    }
}

#[test]
fn the_photos_to_learn_from_are_no_backgrounds() {
    let place = Place::with(b"", 2);
    for command in ["train object data", "train parts data", "discover data/images"] {
        assert_refused(&place, &format!("{command} -o new.aog --background data"), "no background is left");
    }
    place.labelled("empty", 1, &[]);
    let smaller = read_image(place.path("data/images/100.png")).unwrap().shrunk(1.5);
    write_image(place.path("empty/images/copy.png"), &smaller).unwrap();
    let printed = place.run("train parts data -o new.aog --background . --json", 0);
    assert_eq!(printed.complains("left out of the backgrounds").json()["backgrounds"], json!(1));
}
