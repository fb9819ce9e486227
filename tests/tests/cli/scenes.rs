//! Scene models, from label images to label images.

use std::sync::LazyLock;

use aog::Image;
use aog::io::{read_image, write_image};

use crate::fixture::{Place, column};

static MODEL: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let place = Place::new();
    place.scenes("data", 0..8);
    let summary = place.run("train scene data -o model.aog --depth 4 --json", 0).json();
    assert_eq!(column(&summary["classes"], "images"), serde_json::json!([8, 8, 4, 8, 8, 4]));
    place.bytes("model.aog")
});

fn unseen() -> Place {
    let place = Place::with(&MODEL, 0);
    place.scenes("data", 100..104);
    place
}

#[test]
fn eval_agrees_with_the_label_images_that_parse_writes() {
    let place = unseen();
    place.run("parse model.aog data -o out --report", 0);
    let mut right = 0.0;
    let mut labelled = 0.0;
    for (seed, line) in (100..104).zip(place.json_lines("out/parses.jsonl")) {
        let [truth, found] =
            ["data", "out"].map(|it| read_image(place.path(format!("{it}/labels/{seed}.png"))).unwrap());
        let truth = truth.rgb().as_chunks::<3>().0;
        let found = found.rgb().as_chunks::<3>().0;
        labelled += truth.iter().filter(|&&colour| colour != [0; 3]).count() as f64;
        right += truth.iter().zip(found).filter(|(truth, found)| truth == found).count() as f64;
        let sky = found.iter().filter(|&&colour| colour == [135, 200, 245]).count() as f64 / found.len() as f64;
        assert!((line["classes"]["sky"].as_f64().unwrap() - sky).abs() < 1e-5 && line.get("objects").is_none());
    }
    let figures = place.run("eval model.aog data --json -o confusion.svg --report", 0).json();
    assert!(place.text("eval-report.html").contains("% wrong, mostly "));
    assert!(
        (figures["pixel_accuracy"].as_f64().unwrap() - right / labelled).abs() < 1e-4 && right / labelled > 0.9,
        "{figures}"
    );
    assert!(place.text("confusion.svg").contains(">water 3<") && !place.path("out/objects.csv").exists());
    assert!(
        ["Level 4", "Snapped", r#"["grass",""#, "<b>4 photos"]
            .iter()
            .all(|it| place.text("out/report.html").contains(it))
    );

    std::fs::remove_file(place.path("data/classes.csv")).unwrap();
    assert_eq!(place.run("eval model.aog data --json", 0).json()["pixel_accuracy"], figures["pixel_accuracy"]);
}

#[test]
fn any_size_gets_a_label_for_each_pixel() {
    let place = Place::with(&MODEL, 0);
    let sizes = [(1, 1), (1, 700), (900, 2), (400, 300)];
    for (width, height) in sizes {
        write_image(
            place.new_file(&format!("in/{width}x{height}.png")),
            &Image::from_fn(width, height, |_, _| [90; 3]),
        )
        .unwrap();
    }
    place.run("parse model.aog in -o out", 0);
    for (width, height) in sizes {
        let labels = read_image(place.path(format!("out/labels/{width}x{height}.png"))).unwrap();
        assert!((labels.width(), labels.height()) == (width, height) && !labels.rgb().contains(&0));
    }
}

#[test]
fn what_cannot_work_is_refused_with_its_cause() {
    let place = unseen();
    place.run("parse model.aog data/images -o data --force", 1).complains("holds labels");
    place.run("parse model.aog data -o out --coco", 1).complains("scene model");
    place.run("train object data -o other.aog", 1).complains("aog train scene");
    place.run("train scene data/images -o other.aog", 1).complains("needs images/ and labels/");
    place.labelled("empty", 1, &[]);
    place.run("train scene data -o other.aog --background empty", 1).complains("class is called `background`");
    write_image(place.path("data/labels/102.png"), &Image::from_fn(96, 64, |x, _| [0, 0, 7 * u8::from(x == 5)]))
        .unwrap();
    for command in ["train scene data -o other.aog", "eval model.aog data"] {
        place.run(command, 1).complains("102.png: the colour 0,0,7 (#000007), first at x = 5, y = 0");
    }
}

#[test]
fn show_describes_and_draws_the_tree() {
    let place = Place::with(&MODEL, 0);
    let summary = place.run("show model.aog --json -o model.svg", 0).json();
    assert_eq!([&summary["nodes"], &summary["templates"]], [85, 30]);
    assert!(place.text("model.svg").contains(">boat<"));
}

#[test]
fn a_few_photos_give_the_same_model_on_any_threads_and_can_be_cross_validated() {
    let place = Place::new();
    place.scenes("data", 0..2);
    let train = "train scene data --class sky --class grass --depth 2 --json";
    let summary =
        place.run(&format!("{train} -o one.aog --threads 1 --folds 2"), 0).complains("fewer than 3 photos").json();
    assert!(summary["cross_validation"]["pixel_accuracy"].as_f64().unwrap() > 0.9, "{summary}");
    place.run(&format!("{train} -o three.aog --threads 3"), 0);
    assert!(place.bytes("one.aog") == place.bytes("three.aog"));
}
