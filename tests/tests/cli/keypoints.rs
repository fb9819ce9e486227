use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::fixture::{Place, column};

/// A model of the generated people.
static PERSON: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let place = Place::new();
    place.people("data", 0..8);
    place.run("train object data -o model.aog --learner closed-form", 0);
    place.bytes("model.aog")
});

/// With that model, and the labels of the unseen people in `data`.
fn with_people(count: u64) -> (Place, Value) {
    let place = Place::with(&PERSON, 0);
    let labels = place.people("data", 100..100 + count);
    (place, labels)
}

/// The x, y and flag of each point of an object, from a flat list or a list of triples.
fn points(object: &Value) -> Vec<[f64; 3]> {
    let items = object["keypoints"].as_array().unwrap().iter();
    let flat = items.flat_map(|item| item.as_array().map_or(std::slice::from_ref(item), Vec::as_slice));
    flat.map(|number| number.as_f64().unwrap()).collect::<Vec<_>>().as_chunks().0.to_vec()
}

fn distance(from: [f64; 3], to: [f64; 3]) -> f64 {
    (from[0] - to[0]).hypot(from[1] - to[1])
}

#[test]
fn every_output_has_the_keypoints_and_none_has_masks() {
    let (place, _) = with_people(1);
    place.run("parse model.aog data -o out --report --coco", 0);
    let line = &place.json_lines("out/parses.jsonl")[0];
    for found in [&line["objects"], &line["near_misses"]].into_iter().flat_map(|list| list.as_array().unwrap()) {
        assert_eq!([points(found).len(), found["keypoint_scores"].as_array().unwrap().len()], [14, 14]);
        assert!(found["mask"].is_null() && points(found).iter().all(|point| [0.0, 1.0].contains(&point[2])));
    }
    let results: Value = place.text("out/coco.json").parse().unwrap();
    let expected: Vec<_> = points(&line["objects"][0]).into_iter().map(|[x, y, flag]| [x, y, flag + 1.0]).collect();
    assert_eq!((points(&results[0]), &results[0]["image_id"]), (expected, &json!(100)));
    let count = |list: &Value| list.as_array().unwrap().len();
    assert_eq!(count(&results), count(&line["objects"]) + count(&line["near_misses"]));
    assert_eq!(place.text("out/objects.csv").lines().count(), 1 + count(&line["objects"]));
    assert!(place.text("out/report.html").contains(r#""htop""#) && !place.path("out/masks").exists());
}

#[test]
fn coco_results_follow_the_order_and_spelling_of_the_files_keypoints() {
    let (place, mut labels) = with_people(1);
    let found = || {
        place.run("parse model.aog data -o out --coco --force", 0);
        points(&place.text("out/coco.json").parse::<Value>().unwrap()[0])
    };
    let mut expected = found();
    expected.rotate_left(3);
    let names = labels["categories"][0]["keypoints"].as_array_mut().unwrap();
    names.rotate_left(3);
    names[0] = names[0].as_str().unwrap().to_uppercase().into();
    place.write("data/annotations.json", labels.to_string().as_bytes());
    assert_eq!(found(), expected);
}

#[test]
fn the_scores_are_those_of_the_points_that_parse_writes() {
    let (place, mut labels) = with_people(1);
    labels["annotations"][0]["keypoints"][2] = 0.into();
    place.write("data/annotations.json", labels.to_string().as_bytes());
    place.run("parse model.aog data -o out", 0);
    let truth = points(&labels["annotations"][0]);
    let found = points(&place.json_lines("out/parses.jsonl")[0]["objects"][0]);
    let misses: Vec<_> =
        truth.iter().zip(found).filter(|(it, _)| it[2] > 0.0).map(|(&it, at)| distance(it, at)).collect();
    let expected = misses.iter().sum::<f64>() / misses.len() as f64 / distance(truth[2], truth[13]);

    let scores = place.run("eval model.aog data --json --unit lhip:htop --limbs lsho:lhip+rsho:rhip", 0).json();
    assert!((scores["landmark_error"].as_f64().unwrap() - expected).abs() < 1e-3, "{scores} {expected}");
    assert_eq!(json!([scores["pcp"], scores["classes"][0]["unit"]]), json!([1.0, "lhip:htop"]));
    let landmarks = scores["classes"][0]["landmarks"].as_array().unwrap();
    assert_eq!(json!([landmarks[0]["matched"], landmarks[0]["mean"], landmarks[13]["name"]]), json!([0, null, "htop"]));
    assert!(landmarks[1..].iter().zip(&misses).all(|(it, miss)| (it["mean"].as_f64().unwrap() - miss).abs() < 0.03));
    assert_eq!(place.run("eval model.aog data --json --overlap 1", 0).json()["pck"], 0.0);
}

#[test]
fn eval_says_what_it_counted_and_refuses_unknown_points() {
    let (place, _) = with_people(1);
    let printed = place.run("eval model.aog data", 0).out;
    for words in ["1 of 1 object matched", "the object's size", "10 limbs", "lhip:lsho+rhip:rsho"] {
        assert!(printed.contains(words), "{printed}");
    }
    place.run("eval model.aog data --unit lhip:nose", 1).complains("--unit: no keypoint is called \"nose\"");
    place.run("eval model.aog data --limbs lhip", 2).complains("colon");
}

#[test]
fn a_graph_names_the_parts_and_counts_its_topologies() {
    let place = Place::new();
    place.people("data", 0..8);
    let graph = "figure.and = ['hbot', 'htop', 'lhip', 'rhip', 'arm']\narm.or = ['low', 'high']\n\
                 low.and = ['lelb', 'lwr']\nhigh.and = ['lelb', 'lwr']";
    place.write("graph.toml", graph.as_bytes());
    place.run("train object data -o model.aog --graph graph.toml --learner closed-form", 0);
    assert_eq!(column(&place.run("show model.aog --json", 0).json()["classes"], "topologies"), json!([2]));
    place.run("parse model.aog data/images/0.png -o out", 0);
    let found = &place.json_lines("out/parses.jsonl")[0]["objects"][0];
    let parts = column(&found["parse"]["children"], "node");
    assert!(parts.as_array().unwrap().iter().any(|name| name == "low" || name == "high"), "{parts}");
    assert_eq!((&found["parse"]["node"], points(found).len()), (&json!("figure"), 14));
}

#[test]
fn a_graph_that_cannot_be_used_stops_training_with_the_place() {
    let place = Place::new();
    place.people("data", 0..1);
    place.labelled("masked", 1, &[aog::synthetic::Animal::Deer]);
    place.write("graph.toml", b"# An arm.\narm.and = ['lelb', 'lwrr']");
    for (arguments, words) in [
        ("data --graph graph.toml", "graph.toml, line 2: `lwrr` is neither a node nor a keypoint; did you mean `lwr`?"),
        ("data --graph gone.toml", "gone.toml: no such file"),
        ("masked --graph graph.toml", "none are labelled"),
    ] {
        place.run(&format!("train object {arguments} -o model.aog"), 1).complains(words);
    }
}

#[test]
fn boxes_alone_give_a_model_without_masks_or_keypoints() {
    let place = Place::new();
    let mut labels = place.people("data", 0..4);
    labels["annotations"].as_array_mut().unwrap().iter_mut().for_each(|object| object["keypoints"] = Value::Null);
    place.write("data/boxes.json", labels.to_string().as_bytes());
    place.run("train object data/boxes.json -o model.aog --learner closed-form", 0);
    place.run("parse model.aog data/images/0.png -o out --report", 0);
    let found = &place.json_lines("out/parses.jsonl")[0]["objects"][0];
    assert!(found["box"].is_array() && found["keypoints"].is_null() && !place.path("out/masks").exists());
    let scores = place.run("eval model.aog data --json", 0).json();
    assert!(scores["ap"].as_f64().unwrap() > 0.5 && scores["pck"].is_null() && scores["iou"].is_null(), "{scores}");
}
