use std::sync::LazyLock;

use aog::synthetic::{Animal, DrawingSettings, Symbol};
use serde_json::{Value, json};

use crate::fixture::{DEER, Place, column};

/// A lamp contains a terminal, and has its cross in common with a junction.
const SYMBOLS: [Symbol; 3] = [Symbol::Junction, Symbol::Lamp, Symbol::Terminal];

/// A model of those symbols, from a sheet on which only three of each are labelled.
static CIRCUIT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let place = Place::new();
    place.sheet("data", 1, &sheet(&SYMBOLS, Some(3)));
    place.run("train parts data -o model.aog", 0);
    place.bytes("model.aog")
});

fn sheet(symbols: &[Symbol], labelled: Option<usize>) -> DrawingSettings {
    let mut settings = DrawingSettings::default();
    settings.size = (600, 400);
    settings.wires = 4;
    settings.symbols = symbols.to_vec();
    settings.labelled = labelled;
    settings
}

#[test]
fn symbols_are_counted_by_class_and_no_masks_are_written() {
    let place = Place::with(&CIRCUIT, 0);
    place.sheet("data", 2, &sheet(&[Symbol::Lamp, Symbol::Terminal], None));
    let summary = place.run("parse model.aog data/images -o out --json", 0).json();
    assert_eq!(summary["counts"], json!({"junction": 0, "lamp": 4, "terminal": 4}));
    assert!(!place.path("out/masks").exists());
    assert_eq!(place.text("out/objects.csv").lines().count(), 9);
    assert_eq!(column(&place.json_lines("out/parses.jsonl")[0]["objects"], "mask"), json!(vec![Value::Null; 8]));

    let text = place.run("parse model.aog data/images -o out --force --report", 0).out;
    assert!(text.contains("0 junction\n") && text.contains("4 lamp\n") && !text.contains("masks"), "{text}");
    assert!(place.text("out/report.html").contains(r#""scores":[["lamp",["#));
}

#[test]
fn eval_scores_the_boxes_of_objects_and_not_of_their_parts() {
    let place = Place::with(&CIRCUIT, 0);
    let mut settings = sheet(&SYMBOLS, None);
    settings.part_boxes = true;
    settings.quarter_turns = true;
    place.sheet("data", 3, &settings);
    let scores = place.run("eval model.aog data --json", 0).json();
    assert_eq!([&scores["objects"], &crate::fixture::class(&scores, "lamp")["objects"]], [12, 4]);
    assert!(scores["f1"].as_f64().unwrap() > 0.9 && scores["iou"].is_null(), "{scores}");
    let strict = place.run("eval model.aog data/annotations.json --threshold 1e9 --json", 0).json();
    assert!(strict["f1"] == 0.0 && strict["ap"].as_f64().unwrap() > 0.5, "near misses are ranked too: {strict}");
}

#[test]
fn the_options_reach_the_learner_and_the_threads_change_nothing() {
    let place = Place::new();
    let mut settings = sheet(&SYMBOLS, None);
    settings.part_boxes = true;
    place.sheet("data", 4, &settings);
    place.sheet("empty", 5, &sheet(&[], None));
    let train = |options: &str| {
        let common = "-o model.aog --force --json --class lamp --examples 2 --background empty/images";
        (place.run(&format!("train parts data {common} {options}"), 0).json(), place.bytes("model.aog"))
    };
    let (summary, model) = train("--threads 1");
    assert_eq!(
        [column(&summary["classes"], "label"), column(&summary["classes"], "objects")],
        [json!(["lamp"]), json!([2])]
    );
    assert_eq!([&summary["terminals"], &summary["backgrounds"]], [&json!("sketch"), &json!(1)]);
    assert!(model == train("--threads 3 --terminals auto").1);
    assert_eq!(train("--terminals ink").0["terminals"], "ink");
}

#[test]
fn parts_are_borrowed_from_a_parts_model_only() {
    let place = Place::with(&CIRCUIT, 0);
    place.sheet("data", 6, &sheet(&[Symbol::Motor], Some(2)));
    for options in ["", "--no-borrowed-alternatives"] {
        let summary =
            place.run(&format!("train parts data -o new.aog --force --borrow model.aog --json {options}"), 0).json();
        assert!(summary["classes"][0]["borrowed"].as_u64().unwrap() > 0, "{summary}");
    }
    place.write("deer.aog", &DEER);
    place.run("train parts data -o no.aog --borrow deer.aog", 1).complains("deer.aog: --borrow needs a model from");
    place
        .run("train parts data -o no.aog --borrow model.aog --terminals gabor", 1)
        .complains("made of sketch terminals");
    place.run("train parts data -o no.aog --no-borrowed-alternatives", 2).complains("--borrow <MODEL>");
    assert!(!place.path("no.aog").exists());
}

#[test]
fn the_model_is_shown_and_bounded() {
    let place = Place::with(&CIRCUIT, 0);
    let labels = json!(["junction", "lamp", "terminal"]);
    let summary = place.run("show model.aog --json", 0).json();
    assert_eq!((&summary["kind"], &summary["terminals"]), (&json!("parts"), &json!("sketch")));
    assert_eq!(column(&summary["classes"], "label"), labels);
    for format in ["svg", "png", "dot", "json"] {
        place.run(&format!("show model.aog -o graph.{format}"), 0);
    }
    assert!(place.text("graph.svg").contains(">lamp<") && place.text("graph.dot").matches("digraph").count() == 3);
    let bounds = place.run("bounds model model.aog --json", 0).json();
    assert_eq!(column(&bounds["classes"], "label"), labels);
    assert!(bounds["classes"][1]["depth"].as_u64().unwrap() >= 2, "parts are a level of their own: {bounds}");
}

#[test]
fn a_bad_box_is_named_and_the_rest_is_learned() {
    let place = Place::new();
    place.sheet("data", 7, &sheet(&[Symbol::Lamp], None));
    let mut labels: Value = place.text("data/annotations.json").parse().unwrap();
    labels["annotations"][1]["bbox"][2] = 0.into();
    place.write("data/annotations.json", labels.to_string().as_bytes());
    let printed = place.run("train parts data -o model.aog", 3);
    assert!(printed.complains("annotations.json: annotations[1]").out.contains("lamp from 3 objects"));
    place.sheet("empty", 8, &sheet(&[], None));
    place.run("train parts empty -o no.aog", 1).complains("no photo with usable labels");
}

#[test]
fn masks_serve_as_boxes() {
    let place = Place::new();
    (0..4).for_each(|seed| _ = place.labelled("data", seed, &[Animal::Deer]));
    let summary = place.run("train parts data -o model.aog --class deer --json", 0).json();
    assert_eq!(summary["classes"][0]["objects"], 4);
    let scores = place.run("eval model.aog data --json", 0).json();
    assert!(scores["ap"].as_f64().unwrap() > 0.0 && scores["iou"].is_null(), "{scores}");
}
