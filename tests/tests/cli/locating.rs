//! Rigid parts, from a crop to the files that hold their poses.

use aog::Image;
use aog::io::write_image;
use aog::vision::{Point, Pose};
use serde_json::Value;

use crate::docs::commands;
use crate::fixture::Place;

/// Dark brackets of 80 × 60 pixels, whose middles lie at these places and angles.
pub(crate) fn brackets(width: usize, height: usize, places: &[[f32; 3]]) -> Image {
    let pose = |&[x, y, angle]: &[f32; 3]| Pose { origin: Point::new(x, y), angle, ..Pose::scaled(1.0) };
    Image::from_fn(width, height, |x, y| {
        let depth = |place| {
            let Point { x, y } = pose(place).to_model(Point::new(x as f32 + 0.5, y as f32 + 0.5));
            (40.0 - x.abs()).min(30.0 - y.abs()).min((-15.0 - x).max(-8.0 - y))
        };
        [(120.0 - 80.0 * places.iter().map(depth).fold(-9.0, f32::max).tanh()) as u8; 3]
    })
}

pub(crate) fn crop() -> Image {
    brackets(90, 70, &[[45.0, 35.0, 0.0]])
}

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(|| vec![value.as_f64().unwrap()], |items| items.iter().flat_map(numbers).collect())
}

fn are_near(found: &[f64], wanted: &[f64], tolerance: f64) -> bool {
    found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= tolerance)
}

#[test]
fn a_red_part_is_located_on_a_green_bench_of_its_brightness() {
    let tinted = |grey: Image| {
        Image::from_fn(grey.width(), grey.height(), |x, y| {
            let level = grey.pixel(x, y)[0];
            [255 - level, 30 + (f32::from(level) * 77.0 / 150.0) as u8, 60]
        })
    };
    let place = Place::new();
    write_image(place.new_file("bracket.png"), &tinted(crop())).unwrap();
    write_image(place.new_file("a.png"), &tinted(brackets(200, 160, &[[100.257, 80.613, 143.13]]))).unwrap();
    place.run("train parts bracket.png -o bracket.aog", 0);
    place.run("parse bracket.aog a.png -o out --rotate 180", 0);
    let objects = place.json_lines("out/parses.jsonl").remove(0)["objects"].take();
    let [found] = &objects.as_array().unwrap()[..] else { panic!("{objects}") };
    let pose = ["x", "y", "angle"].map(|key| found["parse"][key].as_f64().unwrap());
    assert!(are_near(&pose, &[100.257, 80.613, 143.13], 0.05), "{pose:?}");
}

#[test]
fn the_tutorial_gives_the_pose_and_corners_that_read_back() {
    let place = Place::new();
    write_image(place.new_file("bracket.png"), &crop()).unwrap();
    write_image(place.new_file("bench/a.png"), &brackets(200, 160, &[[100.257, 80.613, 143.13]])).unwrap();
    let printed: Vec<_> = commands("docs/locating.md").iter().map(|command| place.run(command, 0)).collect();
    printed[1].complains("as rigid parts");

    let objects = place.json_lines("out/parses.jsonl").remove(0)["objects"].take();
    let [found] = &objects.as_array().unwrap()[..] else { panic!("{objects}") };
    let pose = ["x", "y", "angle", "scale"].map(|key| found["parse"][key].as_f64().unwrap());
    assert!(are_near(&pose, &[100.257, 80.613, 143.13, 1.0], 0.02), "{pose:?}");
    // Its cosine is -0.8, and its sine 0.6.
    let corners = [157.257, 81.613, 85.257, 135.613, 43.257, 79.613, 115.257, 25.613];
    assert!(are_near(&numbers(&found["corners"]), &corners, 0.05), "{found}");
    let children = found["parse"]["children"].as_array().unwrap();
    assert!(children.len() > 1 && children.iter().all(|child| child["visible"] == true), "{found}");
    assert!(place.text("out/report.html").contains(r#""corners":[["#));

    let shape = place.json_lines("out/labelme/a.json").remove(0)["shapes"][0].take();
    assert!(shape["label"] == "bracket" && are_near(&numbers(&shape["points"]), &corners, 0.05), "{shape}");
    place.confirm("out/labelme/a.json");
    let scores = place.run("eval bracket.aog out/labelme --rotate 180 --json", 0).json();
    assert!(scores["objects"] == 1 && scores["f1"] == 1.0, "{scores}");
}
