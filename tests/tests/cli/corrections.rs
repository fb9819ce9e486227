//! Learning from corrections, adding classes, and choosing what a parse reports.

use std::sync::LazyLock;

use aog::Example;
use aog::io::write_image;
use aog::synthetic::{self, DrawingSettings, Symbol};
use aog::vision::{Annotation, Rect};
use serde_json::{Value, json};

use crate::fixture::{DEER, Place};

fn settings(symbols: &[Symbol]) -> DrawingSettings {
    let mut settings = DrawingSettings::default();
    settings.size = (480, 320);
    settings.wires = 1;
    settings.noise = 0.0;
    settings.symbols = symbols.to_vec();
    settings
}

/// Lamps and junctions. Every second lamp has a blot, which makes it something else.
fn sheet(seed: u64) -> (Example, Vec<Annotation>) {
    let mut sheet = synthetic::drawing(seed, &settings(&[Symbol::Lamp, Symbol::Junction]));
    let mut lamps = 0..;
    let blotted: Vec<_> =
        sheet.objects.extract_if(.., |it| it.label == "lamp" && lamps.next().unwrap() % 2 == 0).collect();
    let blot =
        |Rect { x, y, width, height }| Rect::new(x + 0.44 * width, y + 0.18 * height, 0.12 * width, 0.14 * height);
    let is_blot = |x: usize, y: usize| {
        blotted.iter().any(|it| blot(it.bounds).holds(aog::vision::Point::new(x as f32, y as f32)))
    };
    sheet.image = aog::Image::from_fn(480, 320, |x, y| if is_blot(x, y) { [0; 3] } else { sheet.image.pixel(x, y) });
    (sheet, blotted)
}

/// A model of lamps and junctions.
static MODEL: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let place = marked();
    place.run("train parts marked -o model.aog", 0);
    place.bytes("model.aog")
});

fn marked() -> Place {
    let place = Place::new();
    place.sheet("marked", 1, &settings(&[Symbol::Lamp, Symbol::Junction]));
    [2, 10]
        .into_iter()
        .for_each(|seed| write_image(place.new_file(&format!("sheets/{seed}.png")), &sheet(seed).0.image).unwrap());
    place
}

fn with_model() -> Place {
    let place = marked();
    place.write("model.aog", &MODEL);
    place
}

fn counts(place: &Place, arguments: &str) -> Value {
    place.run(&format!("parse {arguments} -o counted --force --json"), 0).json()["counts"].clone()
}

#[test]
fn a_deleted_find_does_not_come_back() {
    let place = with_model();
    place.run("parse model.aog sheets -o out --labelme", 0);
    assert_eq!(
        place.text("out/counts.csv"),
        "image,page,total,junction,lamp\nsheets/2.png,1,8,4,4\nsheets/10.png,1,8,4,4\ntotal,,16,8,8\n"
    );
    place.run("train parts out/labelme -o better.aog", 1).complains("Read 0 of 2 files");

    assert_eq!(place.correct("out/labelme/2.json", &sheet(2).0.objects), [2, 0]);
    let exported = place.run("export out -o final --json", 0).json();
    assert_eq!(["objects", "reviewed", "corrected", "deleted"].map(|key| exported[key].clone()), [14, 1, 0, 2]);
    // Among the first labels, where they replace nothing.
    place.write("marked/2.json", place.text("out/labelme/2.json").replace("../../", "../").as_bytes());
    let trained = place.run("train parts marked -o better.aog --json", 0).json();
    assert_eq!(trained["photos"].as_array().unwrap().len(), 2);
    assert_eq!(counts(&place, "better.aog sheets/2.png"), json!({"junction": 4, "lamp": 2}));
}

#[test]
fn a_box_labelled_not_this_is_learned_against_and_nothing_else_on_its_sheet() {
    let place = with_model();
    let (mut sheet, blotted) = sheet(2);
    sheet.objects = blotted.iter().map(|it| Annotation::from_box("Not_This", it.bounds.grown(5.0)).unwrap()).collect();
    place.boxed("denied", &sheet);
    assert_eq!(place.run("check marked denied --json", 0).json()["counter_examples"], 2);
    place.run("train parts marked denied -o better.aog", 0);
    assert_eq!(counts(&place, "better.aog sheets/2.png"), json!({"junction": 4, "lamp": 2}));
}

#[test]
fn a_missed_look_is_learned_from_a_finer_sheet_and_the_search_stays_as_narrow() {
    let place = with_model();
    // Here a meter is another look of a lamp.
    let mut sheet = synthetic::drawing(5, &settings(&[Symbol::Lamp, Symbol::Junction, Symbol::Meter]));
    sheet.objects.iter_mut().filter(|it| it.label == "meter").for_each(|it| it.label = "lamp".into());
    write_image(place.new_file("plain/a.png"), &sheet.image).unwrap();
    write_image(place.new_file("finer/a.png"), &aog::Image::from_fn(960, 640, |x, y| sheet.image.pixel(x / 2, y / 2)))
        .unwrap();
    sheet.objects.iter_mut().for_each(|it| it.bounds = it.bounds.stretched(2.0, 2.0));
    let search = |arguments: &str| place.run(&format!("parse {arguments} -o out --labelme --force --json"), 0).json();
    let before = search("model.aog finer");
    assert_eq!(place.correct("out/labelme/a.json", &sheet.objects), [0, 4]);
    place.run("train parts marked out/labelme -o better.aog", 0);
    let after = search("better.aog plain");
    assert_eq!([&after["counts"], &after["search"]], [&json!({"junction": 4, "lamp": 8}), &before["search"]]);
}

#[test]
fn corrections_follow_their_photo_and_pass_to_no_other() {
    let place = with_model();
    place.run("parse model.aog sheets -o out --labelme", 0);
    place.correct("out/labelme/2.json", &sheet(2).0.objects);
    let rename = |from: &str, to: &str| std::fs::rename(place.path(from), place.new_file(to)).unwrap();
    let deleted = |folder: &str, status| {
        place.run(&format!("export {folder} -o final --force --json"), status).json()["deleted"].clone()
    };
    rename("out", "rounds/first/out");
    assert_eq!(deleted("rounds/first/out", 0), 2);
    rename("rounds/first/out", "out");
    rename("sheets/2.png", "sheets/new name.png");
    place.run("parse model.aog sheets -o out --labelme --force", 0);
    assert_eq!(deleted("out", 0), 2);
    std::fs::remove_file(place.path("sheets/new name.png")).unwrap();
    rename("sheets/10.png", "sheets/2.png");
    place.run("parse model.aog sheets -o out --labelme --force", 0);
    assert_eq!(deleted("out", 3), 0);
    place.run("check out/labelme marked", 3).complains("2.png has changed since these corrections were made");
}

#[test]
fn added_classes_join_the_search_and_the_others_keep_their_scores() {
    let place = with_model();
    place.sheet("more", 3, &settings(&[Symbol::Motor, Symbol::Lamp]));
    place.sheet("all", 4, &settings(&[Symbol::Motor, Symbol::Lamp, Symbol::Junction]));
    place.run("train parts more --add-to model.aog -o model.aog --force", 1).complains("is an input of this run");
    place.run("train parts marked --add-to model.aog -o more.aog", 1).complains("no class that the model lacks");
    place.run("train parts more --add-to model.aog -o more.aog", 0).complains("stay as they are: lamp");
    assert_eq!(counts(&place, "more.aog all/images"), json!({"junction": 4, "lamp": 4, "motor": 4}));
    let rows = |model: &str| {
        counts(&place, &format!("{model} sheets"));
        place.text("counted/objects.csv")
    };
    assert_eq!(rows("more.aog"), rows("model.aog"));
}

#[test]
fn an_object_model_gains_a_class() {
    let place = Place::with(&DEER, 1);
    (0..2).for_each(|seed| _ = place.labelled("geese", seed, &[synthetic::Animal::Goose]));
    place.run("train object geese --class goose --add-to model.aog -o both.aog", 0);
    let deer = |model: &str| {
        counts(&place, &format!("{model} data/images --class deer"));
        place.text("counted/objects.csv")
    };
    assert_eq!(deer("both.aog"), deer("model.aog"));
    // A model of two geese has a piece of one right at its threshold.
    assert_eq!(counts(&place, "both.aog geese/images --threshold 0.5"), json!({"deer": 0, "goose": 2}));
}

#[test]
fn what_a_parse_leaves_out_is_neither_reported_nor_taken_for_background() {
    let place = with_model();
    let left =
        |label: &str| sheet(2).0.objects.iter().filter(|it| it.label == label && it.bounds.centre().x < 240.0).count();
    let only_left = json!({"junction": left("junction")});
    assert!((1..4).contains(&left("junction")));
    assert_eq!(counts(&place, "model.aog sheets/2.png --class junction --region 0,0,240,320"), only_left);
    assert_eq!(
        counts(&place, "model.aog sheets/2.png --class junction --exclude 50%,0%,50%,100% --labelme"),
        only_left
    );
    place.run("parse model.aog sheets/2.png -o counted --resume", 1).complains("other search options");
    place.run("parse model.aog sheets -o out --class valve", 1).complains("only junction, lamp");

    place.confirm("counted/labelme/2.json");
    // A later parse supplies what that review did not reach.
    let all = counts(&place, "model.aog sheets/2.png --labelme");
    assert_eq!(place.run("export counted -o final --json", 0).json()["counts"], all);
    assert_eq!(
        place.cells("final/objects.csv", "reviewed").iter().filter(|it| *it == "true").count(),
        left("junction")
    );
    assert_eq!(place.cells("final/counts.csv", "reviewed")[0], "false");
    let trained = place.run("train parts marked counted/labelme -o better.aog --json", 0).json();
    assert_eq!(trained["counter_examples"], 0);
    assert_eq!(counts(&place, "better.aog sheets/2.png"), json!({"junction": 4, "lamp": 4}));
}
