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
    model.save(place.path("library.aog")).unwrap();
    place.run("train parts data -o command.aog", 0);
    assert!(place.bytes("library.aog") == place.bytes("command.aog"));
    assert!(Folds::new(&set.examples, 2, 0).is_err());

    let images = place.path("data");
    let report = Batch::new(place.path("out")).run(&model, std::slice::from_ref(&images), &session).unwrap();
    let lines = place.bytes("out/parses.jsonl");
    // The session holds the folder's lock.
    drop(session);
    let resumed = place.run(&format!("parse command.aog {} -o out --resume --json", images.display()), 0).json();
    assert!(resumed["resumed"] == 1 && resumed["counts"]["lamp"] == report.counts["lamp"], "{resumed}");
    assert!(report.counts["lamp"] > 0 && place.bytes("out/parses.jsonl") == lines);

    let session = Session::default();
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
    assert!(matches!(training.read(&impatient), Err(Error::Cancelled)));
}
