//! Models that were saved by a release open whole, and parse as they did. `tests/models/README.md` has the rules.

use std::fs;

use aog::io::write_image;
use aog::synthetic::{self, Animal, DrawingSettings, Symbol, Toy};
use aog::{Image, Model};
use serde_json::Value;

use crate::fixture::network::{WIDTH, random_weights, safetensors};
use crate::fixture::{Place, checked_in, is_blessing};
use crate::locating::{brackets, crop};

/// Another CPU rounds otherwise, which may tip a part onto the next cell.
const PIXELS: f64 = 6.0;
/// A part's box has two sides that may each tip.
const PART_PIXELS: f64 = 10.0;
const SCORE: f64 = 0.25;
const MIGRATED_SCORE: f64 = 0.75;
const KEYPOINT_SCORE: f64 = 0.35;
/// One step of refinement.
const DEGREES: f64 = 8.0;
const SCALE: f64 = 0.13;
const SHARE: f64 = 0.03;

/// Each form that a model's file can take: its name, how it is made, and the image that it parses.
const SAMPLES: [(&str, &str, &str); 14] = [
    ("object-masks", "train object deer --kernel rbf", "deer"),
    ("object-keypoints", "train object people", "person"),
    ("object-boxes", "train object pair --class lamp", "sheet"),
    ("object-cells", "train object cells", "smear"),
    ("object-masks-pretrained", "train object deer --examples 1 --features dinov2", "deer"),
    ("parts", "train parts sheet", "sheet"),
    ("parts-rigid", "train parts bracket.png", "bench"),
    ("parts-handwritten", "train parts notes --examples 8", "notes"),
    ("parts-added", "train parts denied --add-to parts-rigid-2.aog", "sheet"),
    ("scene", "train scene scenes --depth 3", "scene"),
    ("scene-pretrained", "train scene scenes --depth 3 --features dinov2", "scene"),
    ("discovered-hierarchy", "discover toys/images --rounds 0", "toy"),
    ("discovered-taught", "discover toys/images --examples 6", "toy"),
    ("discovered-grammar", "discover toys/images --method grammar", "toy"),
];
/// What follows a sample's name: for format 1, and for the format that is saved today.
const OLDER: &str = "";
const NEWEST: &str = "-2";

fn sheet() -> DrawingSettings {
    let mut settings = DrawingSettings::default();
    settings.size = (480, 320);
    settings.wires = 2;
    settings.symbols = vec![Symbol::Lamp, Symbol::Junction];
    settings
}

fn image(name: &str) -> Image {
    let example = match name {
        "deer" => synthetic::example(100, &[Animal::Deer]),
        "person" => synthetic::person(100),
        "sheet" => synthetic::drawing(100, &sheet()),
        "bench" => return brackets(240, 160, &[[70.0, 80.0, 93.0]]),
        "notes" => synthetic::notes(100, 3),
        "smear" => synthetic::smear(100),
        "scene" => synthetic::countryside(100, 96),
        _ => synthetic::planted(100, Some(Toy::Fish), 0.0),
    };
    example.image
}

/// A place with copies of these files of `tests/models`.
fn with(files: &[&str]) -> Place {
    let place = Place::new();
    files.iter().for_each(|file| place.write(file, &fs::read(checked_in("tests/models").join(file)).unwrap()));
    place
}

/// What a model finds, less the near misses and the pixels of masks.
fn parse(model: &str, image: &str) -> Value {
    let model = format!("{model}.aog");
    let image = format!("{image}.png");
    let place = with(&[&model, &image]);
    place.run(&format!("parse {model} {image} -o out"), 0);
    let mut line = place.json_lines("out/parses.jsonl").remove(0);
    line.as_object_mut().unwrap().remove("near_misses");
    for object in line.get_mut("objects").and_then(Value::as_array_mut).into_iter().flatten() {
        object.as_object_mut().unwrap().remove("mask");
    }
    line
}

/// Writes the samples that are missing, and never changes one.
fn add_samples() {
    let weights = checked_in("tests/models/model.safetensors");
    if !weights.exists() {
        fs::write(weights, safetensors(&random_weights(WIDTH, 0))).unwrap();
    }
    let place = Place::new();
    (0..3).for_each(|seed| _ = place.labelled("deer", seed, &[Animal::Deer]));
    place.people("people", 0..6);
    place.smear("cells", 0, 1);
    place.sheet("sheet", 1, &sheet());
    // More round symbols on one sheet would be learned as cells.
    let mut pair = sheet();
    pair.labelled = Some(2);
    place.sheet("pair", 1, &pair);
    let mut denied = synthetic::drawing(1, &sheet());
    denied.objects[0].label = "not this".into();
    place.boxed("denied", &denied);
    write_image(place.new_file("bracket.png"), &crop()).unwrap();
    place.boxed("notes", &synthetic::notes(0, 10));
    place.scenes("scenes", 0..2);
    place.toys("toys", Some(Toy::Fish), 0..10, 0.0);
    for (name, command, photo) in SAMPLES {
        let name = &format!("{name}{NEWEST}");
        let file = |name: &str, extension| checked_in(&format!("tests/models/{name}.{extension}"));
        if !file(photo, "png").exists() {
            write_image(file(photo, "png"), &image(photo)).unwrap();
        }
        if !file(name, "aog").exists() {
            place.run(&format!("{command} -o {name}.aog"), 0);
            fs::write(file(name, "aog"), place.bytes(&format!("{name}.aog"))).unwrap();
        }
        place.write(&format!("{name}.aog"), &fs::read(file(name, "aog")).unwrap());
        if !file(name, "json").exists() {
            fs::write(file(name, "json"), format!("{}\n", parse(name, photo))).unwrap();
        }
    }
}

/// Every key that was released is still there, and has about its value. A migrated model has one threshold where it
/// had two, so its scores may differ by `score`.
fn assert_like(found: &Value, expected: &Value, path: &str, score: f64) {
    match expected {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, value)| assert_like(&found[key], value, &format!("{path}/{key}"), score));
        }
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{path}");
            items.iter().enumerate().for_each(|(index, item)| assert_like(&found[index], item, path, score));
        }
        Value::Number(number) => {
            let found = found.as_f64().unwrap_or(f64::NAN);
            let expected = number.as_f64().unwrap();
            let is_part = path.contains("/children/");
            let tolerance = match path.rsplit('/').next().unwrap() {
                "box" | "x" | "y" if is_part => PART_PIXELS,
                "box" | "keypoints" | "x" | "y" => PIXELS,
                "angle" => DEGREES,
                "scale" => SCALE * expected,
                // A part's type, and with it its own response, may tip where it lies.
                "branch" | "score" if is_part => f64::MAX,
                "score" => score,
                "keypoint_scores" => KEYPOINT_SCORE,
                _ => SHARE * expected.max(1.0),
            };
            assert!((found - expected).abs() <= tolerance, "{path} is {found}, and was {expected}");
        }
        Value::Bool(_) if path.contains("/children/") => assert!(found.is_boolean(), "{path}"),
        _ => assert_eq!(found, expected, "{path}"),
    }
}

/// Saved again, a model keeps all that it holds: its very bytes, or those of its migrated form.
fn assert_opens_whole(name: &str, is_migrated: bool) {
    let file = format!("{name}.aog");
    let place = with(&[&file]);
    Model::load(place.path(&file)).unwrap().save(place.path("again.aog")).unwrap();
    Model::load(place.path("again.aog")).unwrap().save(place.path("third.aog")).unwrap();
    assert!(place.bytes("again.aog") == place.bytes(if is_migrated { "third.aog" } else { &file }), "{name}");
    assert!(place.bytes("again.aog").len() as f64 >= 0.99 * place.bytes(&file).len() as f64, "{name} lost something");
}

#[test]
fn every_kind_parses_as_it_did() {
    if is_blessing() {
        add_samples();
    }
    // Format 1 had no cells, rigid parts, handwriting, added classes, counter-examples or pretrained features.
    let older = SAMPLES
        .into_iter()
        .filter(|sample| !["object-cells", "parts-rigid", "parts-handwritten", "parts-added"].contains(&sample.0))
        .filter(|sample| !sample.0.ends_with("pretrained"))
        .map(|sample| (sample, OLDER));
    for ((name, _, photo), format) in older.chain(SAMPLES.map(|sample| (sample, NEWEST))) {
        let name = &format!("{name}{format}");
        let score = if format == NEWEST { SCORE } else { MIGRATED_SCORE };
        let mut expected = with(&[&format!("{name}.json")]).json_lines(&format!("{name}.json")).remove(0);
        assert!(expected["objects"][0].is_object() || expected["classes"].is_object(), "{name} found nothing");
        let mut found = parse(name, photo);
        // What lay just below the threshold may lie just above it.
        if let Some(objects) = found.get_mut("objects").and_then(Value::as_array_mut) {
            let released = expected["objects"].as_array().unwrap().len();
            objects
                .extract_if(released.min(objects.len()).., |it| it["score"].as_f64().unwrap() < SCORE)
                .for_each(drop);
            // Objects of equal scores may change places.
            let corner = |object: &Value| [0, 1].map(|axis| object["box"][axis].as_f64().unwrap());
            let released: Vec<_> = expected["objects"].as_array().unwrap().iter().map(corner).collect();
            let is_at =
                |object: &Value, at: &[f64; 2]| (0..2).all(|axis| (corner(object)[axis] - at[axis]).abs() <= PIXELS);
            objects.sort_by_key(|object| released.iter().position(|at| is_at(object, at)));
        }
        // A lamp is its own mirror image, so it may be read facing either way.
        let symbols = expected.get_mut("objects").and_then(Value::as_array_mut).filter(|_| photo == "sheet");
        for (index, symbol) in symbols.into_iter().flatten().enumerate() {
            if symbol["mirrored"] != found["objects"][index]["mirrored"] {
                symbol.as_object_mut().unwrap().retain(|key, _| key != "mirrored" && key != "parse");
            }
        }
        assert_like(&found, &expected, name, score);
        assert_opens_whole(name, format != NEWEST);
    }
}

#[test]
fn each_sample_has_the_form_that_it_is_named_for() {
    // Another test is then writing them.
    for (name, ..) in SAMPLES.into_iter().filter(|_| !is_blessing()) {
        match Model::load(checked_in(&format!("tests/models/{name}{NEWEST}.aog"))).unwrap() {
            Model::Object(model) => assert_eq!(model.is_of_cells(model.labels()[0]), name == "object-cells", "{name}"),
            Model::Parts(model) => {
                assert_eq!(
                    [model.is_rigid(), model.is_handwriting()],
                    [["parts-rigid", "parts-added"].contains(&name), name == "parts-handwritten"]
                );
            }
            _ => {}
        }
    }
}

#[test]
fn a_mixture_assigns_rows_as_it_did() {
    for name in ["mixture-shared", "mixture-per-bit"] {
        let place = with(&[&format!("{name}.aog"), &format!("{name}.json"), "rows.csv"]);
        let found = place.run(&format!("cluster rows.csv --model {name}.aog -o out --json"), 0).json();
        assert_like(&found, &place.json_lines(&format!("{name}.json"))[0], name, SCORE);
        assert_opens_whole(name, false);
    }
}
