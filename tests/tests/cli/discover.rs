//! Discovery, from a folder of planted toys to masks and reports.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use aog::discover::DiscoveredModel;
use aog::synthetic::{Toy, planted};
use aog::{Image, Model, ParseSettings};

use crate::docs::readme_commands;
use crate::fixture::{Place, checked_in};

/// Discovery is slow, so these tests run it by the README's commands and thereby test those too.
fn readme_command(index: usize) -> String {
    let commands: [String; 3] = readme_commands("Discover objects").try_into().unwrap();
    format!("{} --json", commands[index])
}

/// It leaves a toy just above the least size that is searched.
const SHRINKING: f32 = 1.6;

/// A grammar of a fish that faces every way.
static GRAMMAR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let place = Place::new();
    place.small_toys("mixed-photos", Some(Toy::Fish), 8, 180.0, SHRINKING);
    let summary = place.run(&readme_command(1), 0).json();
    assert!(summary["aspects"][0]["images"].as_array().unwrap().len() >= 7, "{summary}");
    place.bytes("mixed.aog")
});

#[test]
fn a_hierarchy_teaches_a_model_that_cuts_out_unseen_toys() {
    let place = Place::new();
    place.small_toys("horse-photos", Some(Toy::Lorry), 9, 0.0, SHRINKING);
    place.toys("new-photos", Some(Toy::Lorry), 100..102, 0.0);
    let summary = place.run(&format!("{} --examples 8", readme_command(0)), 0).json();
    assert!(summary["images"] == 8 && summary["levels"].as_array().unwrap().len() >= 2, "{summary}");
    place.run(&readme_command(2), 0);
    place.toys("unseen", Some(Toy::Lorry), 100..104, 0.0);
    let figures = place.run("eval horse.aog unseen --json", 0).json();
    assert!(figures["iou"].as_f64().unwrap() > 0.85, "{figures}");
}

#[test]
fn a_grammar_finds_its_toy_at_any_turn_and_works_with_every_command() {
    let place = Place::with(&GRAMMAR, 0);
    place.toys("data", Some(Toy::Fish), 100..106, 180.0);
    let figures = place.run("eval model.aog data --json", 0).json();
    assert!(figures["iou"].as_f64().unwrap() > 0.75, "{figures}");
    place.run("parse model.aog data/images -o out --report", 0);
    let parse = &place.json_lines("out/parses.jsonl")[0]["objects"][0]["parse"];
    assert_eq!(crate::fixture::column(&parse["children"], "node"), serde_json::json!(["points", "mask", "edgelets"]));
    assert!(place.text("out/report.html").contains("triplet 1"));
    assert_eq!(place.run("show model.aog -o model.svg --json", 0).json()["kind"], "discovered");
    place.run("bounds model model.aog", 0);
}

#[test]
fn a_model_is_saved_as_it_was_loaded_and_finds_nothing_in_blank_images_of_any_size() {
    let place = Place::with(&GRAMMAR, 0);
    let model = Model::load(place.path("model.aog")).unwrap();
    model.save(place.path("again.aog")).unwrap();
    assert!(place.bytes("again.aog") == *GRAMMAR);
    for (width, height) in [(1, 1), (3, 900), (900, 2), (40, 40), (200, 150)] {
        let found = model.parse(&Image::from_fn(width, height, |_, _| [90; 3]), &ParseSettings::default()).unwrap();
        assert!(found.objects.is_empty() && found.near_misses.iter().all(|miss| miss.score.is_finite()));
    }
}

fn grammar() -> DiscoveredModel {
    let place = Place::with(&GRAMMAR, 0);
    let Model::Discovered(model) = Model::load(place.path("model.aog")).unwrap() else { panic!("another kind") };
    model
}

#[test]
fn every_object_faces_one_bar_and_a_search_can_be_cancelled() {
    let file = checked_in("tests/models/discovered-hierarchy.aog");
    let Model::Discovered(model) = Model::load(file).unwrap() else { panic!("another kind") };
    let settings = ParseSettings::default();
    let [fish, clutter] = [Some(Toy::Fish), None].map(|toy| planted(100, toy, 0.0).image);
    assert!(model.parse(&clutter, &settings).unwrap().objects.is_empty());
    let pair = Image::from_fn(2 * fish.width(), fish.height(), |x, y| fish.pixel(x % fish.width(), y));
    let found = model.parse(&pair, &settings).unwrap().objects;
    assert!(matches!(&found[..], [best, next] if best.score - next.score < 1.0), "{}", found.len());
    let error = model.parse_observed(&fish, &settings, &|_| ControlFlow::Break(())).unwrap_err();
    assert!(matches!(error, aog::discover::Error::Search(aog::detect::Error::Cancelled)), "{error}");
}

#[test]
fn a_model_scores_by_the_parameters_that_it_stores() {
    let stored = serde_json::to_value(grammar()).unwrap();
    let image = planted(100, Some(Toy::Fish), 0.0).image;
    let parse = |stored| {
        let model: DiscoveredModel = serde_json::from_value(stored).unwrap();
        model.parse(&image, &ParseSettings::default()).unwrap().objects.first().map(|object| object.parse.clone())
    };
    let own = parse(stored.clone());
    for field in [
        "/feature_parameters/0",
        "/energy_floor",
        "/projection/1/1/5",
        "/parameters/0/points/4",
        "/parameters/0/silhouette/1",
        "/parameters/0/stiffness",
    ] {
        let mut changed = stored.clone();
        *changed[0]["Aspects"].pointer_mut(field).unwrap() = 5.0.into();
        assert!(parse(changed) != own, "{field}");
    }
}

#[test]
fn a_stored_model_that_breaks_a_rule_is_refused() {
    let stored = serde_json::to_value(grammar()).unwrap();
    serde_json::from_value::<DiscoveredModel>(stored.clone()).unwrap();
    for (field, value) in [
        ("/aspects", serde_json::json!([])),
        ("/projection", serde_json::Value::Null),
        ("/whitening/0", serde_json::json!([1.0])),
        ("/parameters", serde_json::json!([])),
        ("/parameters/0/stiffness", serde_json::Value::Null),
        ("/feature_parameters/2", 0.0.into()),
        ("/usual_evidence", (-9.0).into()),
        ("/aspects/0/bounds/2", 0.0.into()),
        ("/aspects/0/template/5", 1e30.into()),
        ("/aspects/0/silhouette/5", 2.0.into()),
        ("/aspects/0/triplets/0/0/0/seen", 1.0.into()),
    ] {
        let mut changed = stored.clone();
        *changed[0]["Aspects"].pointer_mut(field).unwrap() = value;
        let error = serde_json::from_value::<DiscoveredModel>(changed).unwrap_err().to_string();
        assert!(error.contains("the discovered model is invalid"), "{field}: {error}");
    }
}

#[test]
fn nothing_repeats_in_clutter_and_copies_are_not_repetition() {
    let place = Place::new();
    // Every propagation passes the same gate, and points alone would find a grammar in any clutter.
    for (method, shrinking) in [("hierarchy", 3.75), ("grammar --propagation none", SHRINKING)] {
        place.small_toys("data/images", None, 6, 0.0, shrinking);
        place.run(&format!("discover data/images --method {method} -o model.aog"), 1).complains("nothing repeats");
    }
    (0..8).for_each(|copy| place.write(&format!("copies/{copy}.png"), &place.bytes("data/images/0.png")));
    place.run("discover copies -o model.aog", 1).complains("at least 6 different images, but has 1");
    assert!(!place.path("model.aog").exists());
}
