use serde_json::{Value, json};

use crate::fixture::{FARM, Place, column};

#[test]
fn the_summary_and_the_graph_files_cover_every_class() {
    let place = Place::with(&FARM, 0);
    let summary = place.run("show model.aog", 0).out;
    assert!(summary.contains("Class deer: ") && summary.contains("Class goose: "), "{summary}");
    for format in ["svg", "png", "dot", "json"] {
        place.run(&format!("show model.aog -o graph.{format}"), 0);
    }
    place.run("show model.aog --class goose -o goose.svg", 0);
    assert!(place.text("goose.svg").contains(">goose<") && !place.text("goose.svg").contains(">deer<"));
    assert_eq!(column(&place.run("show model.aog --class deer --json", 0).json()["classes"], "label"), json!(["deer"]));
    place.run("show model.aog --class swan", 1).complains("only deer, goose");
    place.run("show model.aog -o graph.svg", 1).complains("--force");

    assert!(place.text("graph.svg").contains(">deer<") && place.text("graph.svg").contains(">goose<"));
    assert!(aog::io::read_image(place.path("graph.png")).unwrap().height() > 1000);
    assert_eq!(place.text("graph.dot").matches("digraph").count(), 2);
    let graphs: Value = serde_json::from_str(&place.text("graph.json")).unwrap();
    assert_eq!(column(&graphs["classes"], "label"), json!(["deer", "goose"]));
    let nodes = graphs["classes"][0]["nodes"].as_array().unwrap();
    for (id, node) in nodes.iter().enumerate() {
        let children: Vec<usize> = serde_json::from_value(node["children"].clone()).unwrap();
        assert!(node["id"] == id && children.iter().all(|&child| child < nodes.len()));
        assert_eq!(node["kind"] == "leaf", children.is_empty());
    }
}
