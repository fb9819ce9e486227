//! The crate `aog` does what the command does, byte for byte.

use std::ops::ControlFlow;

use aog::synthetic::{DrawingSettings, Symbol};
use aog::{Batch, Error, Event, Folds, Method, ParseSettings, Selection, Session, TestSet, Training};

use crate::fixture::Place;

fn sheets() -> Place {
    let place = Place::new();
    let mut settings = DrawingSettings::default();
    settings.size = (480, 320);
    settings.wires = 2;
    settings.symbols = vec![Symbol::Lamp];
    place.sheet("data", 1, &settings);
    place
}

#[test]
fn training_parsing_and_evaluation_give_the_command_s_results() {
    let place = sheets();
    let session = Session::default();
    let set = Training::new(place.path("data"), Method::Parts(Default::default())).read(&session).unwrap();
    let (model, _) = set.train(&session).unwrap();
    session.save(&model, place.path("library.aog")).unwrap();
    place.run("train parts data -o command.aog", 0);
    assert!(place.bytes("library.aog") == place.bytes("command.aog"));
    assert!(Folds::new(&set.examples, 2, 0).is_err());

    let images = place.path("data");
    let report = Batch::new(place.path("out")).run(&model, std::slice::from_ref(&images), &session).unwrap();
    let lines = place.bytes("out/parses.jsonl");

    let resumed = place.run(&format!("parse command.aog {} -o out --resume --json", images.display()), 0).json();
    assert!(resumed["resumed"] == 1 && resumed["counts"]["lamp"] == report.counts["lamp"], "{resumed}");
    assert!(report.counts["lamp"] > 0 && place.bytes("out/parses.jsonl") == lines);

    let data = Selection::new(images);
    let scores = TestSet::open(&model, &data, &session).unwrap().evaluate(&ParseSettings::default(), &session).unwrap();
    let f1 = place.run("eval command.aog data --json", 0).json()["f1"].as_f64().unwrap();
    assert!((scores.boxes.f1() - f1).abs() < 1e-4 && f1 > 0.5);
}

#[test]
fn a_session_guards_labels_lists_what_it_skips_and_can_be_cancelled() {
    let place = sheets();
    let mut session = Session::default();
    session.force = true;
    let training = Training::new(place.path("data"), Method::Parts(Default::default()));
    let (model, _) = training.clone().read(&session).unwrap().train(&session).unwrap();
    let images = [place.path("data"), place.path("gone.png")];
    assert!(matches!(Batch::new(place.path("data")).run(&model, &images, &session), Err(Error::Refused(_))));
    // A session may write to its own folder again.
    for _ in 0..2 {
        assert_eq!(Batch::new(place.path("out")).run(&model, &images, &session).unwrap().images, 1);
    }
    assert!(session.skipped()[0].file.ends_with("gone.png"));

    let impatient = Session::new(|event| match event {
        Event::Progress { .. } => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    assert!(matches!(training.clone().read(&impatient), Err(Error::Cancelled)));
    assert!(matches!(training.read(&session).unwrap().train(&impatient), Err(Error::Cancelled)));

    let mut backwards = Batch::new(place.path("never"));
    backwards.search.size = Some((400.0, 40.0));
    assert!(backwards.run(&model, &images, &session).unwrap_err().to_string().contains("the smaller first"));
}

#[test]
fn one_session_can_parse_learn_from_the_results_and_parse_again() {
    let place = sheets();
    let mut session = Session::default();
    session.force = true;
    let learn = |data| {
        let training = Training::new(place.path(data), Method::Parts(Default::default()));
        training.read(&session).unwrap().train(&session).unwrap().0
    };
    let mut batch = Batch::new(place.path("out"));
    batch.labelme = true;
    let mut model = learn("data");
    for _ in 0..2 {
        assert!(batch.run(&model, &[place.path("data")], &session).unwrap().counts["lamp"] > 0);
        place.confirm("out/labelme/sheet.json");
        model = learn("out/labelme");
    }
    let labels = aog::io::Dataset::open(place.path("data"), &Default::default()).unwrap();
    for file in labels.files() {
        assert!(matches!(session.save(&model, file), Err(Error::Refused(_))));
    }
}

#[test]
fn a_cancelled_batch_leaves_whole_files_and_a_corrected_table_outlives_resuming() {
    let place = sheets();
    let session = Session::default();
    let training = Training::new(place.path("data"), Method::Parts(Default::default()));
    let (model, _) = training.read(&session).unwrap().train(&session).unwrap();
    let impatient = Session::new(|event| match event {
        Event::Progress { task: "parsing", done: 1, .. } => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    let mut batch = Batch::new(place.path("out"));
    batch.coco = true;
    assert!(matches!(batch.run(&model, &[place.path("data")], &impatient), Err(Error::Cancelled)));
    assert!(!serde_json::from_slice::<Vec<serde_json::Value>>(&place.bytes("out/coco.json")).unwrap().is_empty());

    std::fs::write(place.path("out/objects.csv"), "mine").unwrap();
    batch.resume = true;
    assert_eq!(batch.run(&model, &[place.path("data")], &session).unwrap().resumed, 1);
    assert_eq!(place.bytes("out/objects.corrected1.csv"), b"mine");
}
