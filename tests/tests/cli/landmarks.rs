//! Landmarks in the formats of morphometrics and of animal tracking, and slips among them.

use std::sync::LazyLock;

use aog::Image;
use aog::io::write_image;
use aog::vision::Point;
use serde_json::json;

use crate::docs::follow_page;
use crate::fixture::{DEER, Place};

const HEIGHT: f32 = 120.0;

/// Where the veins of a wing meet.
fn landmarks(seed: usize) -> Vec<Point> {
    let usual = [[20., 40.], [50., 18.], [100., 20.], [135., 45.], [95., 75.], [70., 45.], [45., 68.]];
    let wobble = |step: usize| (step * (seed + 2) % 5) as f32 * 0.5;
    let place = |(at, [x, y]): (usize, [f32; 2])| {
        Point::new(x + (3 * seed) as f32 + wobble(at), y + (2 * seed) as f32 + wobble(at * at))
    };
    usual.into_iter().enumerate().map(place).collect()
}

fn photograph(place: &Place, name: &str, seed: usize) {
    let points = landmarks(seed);
    let is_on_vein = |at: Point| {
        [[0, 1], [1, 2], [2, 3], [3, 4], [4, 6], [6, 0], [5, 0], [5, 2], [5, 4]].iter().any(|&[from, to]| {
            let vein = points[to] - points[from];
            let along = ((at - points[from]).dot(vein) / vein.dot(vein)).clamp(0.0, 1.0);
            (at - points[from] - vein * along).length() < 1.5
        })
    };
    let level = |x: usize, y: usize| if is_on_vein(Point::new(x as f32 + 0.5, y as f32 + 0.5)) { 40 } else { 220 };
    write_image(place.new_file(name), &Image::from_fn(170, HEIGHT as usize, |x, y| [level(x, y); 3])).unwrap();
}

fn record(seed: usize, points: &[Point]) -> String {
    let pairs: String = points.iter().map(|at| format!("{} {}\n", at.x, HEIGHT - at.y)).collect();
    format!("LM={}\n{pairs}IMAGE={seed}.png\nID=wing{seed}\nSCALE=0.5\n", points.len())
}

/// Five digitised photos, of which the third has two points swapped, and two new ones.
fn wings() -> Place {
    let place = Place::new();
    let digitised = |seed| {
        photograph(&place, &format!("wings/{seed}.png"), seed);
        let mut points = landmarks(seed);
        points.swap(0, if seed == 2 { 3 } else { 0 });
        record(seed, &points)
    };
    place.write("wings/wings.tps", (0..5).map(digitised).collect::<String>().as_bytes());
    (5..7).for_each(|seed| photograph(&place, &format!("new-wings/{seed}.png"), seed));
    place
}

/// After the tutorial.
static TAUGHT: LazyLock<Place> = LazyLock::new(|| {
    let place = wings();
    let printed = follow_page(&place, "docs/landmarks.md", |round| {
        if round == 0 {
            place.write("first.aog", &place.bytes("wing.aog"));
        }
        let truth = landmarks(5 + round)[round];
        place.edit(&format!("out/labelme/{}.json", 5 + round), |file| {
            file["shapes"][1 + round]["points"] = json!([[truth.x, truth.y]])
        });
    });
    printed[..2].iter().for_each(|it| _ = it.complains("2.png: the points `1` and `4` are swapped"));
    assert!(printed[3].out.contains("Learned wing from the keypoints of 6 objects"), "{}", printed[3].out);
    place
});

#[test]
fn the_tutorial_ends_in_a_tps_file_and_the_slip_leaves_no_trace() {
    let tps = TAUGHT.text("final/formats/tps/labels.tps");
    let lines: Vec<_> = tps.lines().collect();
    assert_eq!([lines[0], lines[9], lines[10]], ["LM=7", "ID=5", "SCALE=0.004"]);
    let real = TAUGHT.cells("final/keypoints.csv", "real_x");
    for ((pair, real_x), truth) in lines[1..8].iter().zip(real).zip(landmarks(5)) {
        let (x, y) = pair.split_once(' ').unwrap();
        let found = Point::new(x.parse().unwrap(), HEIGHT - y.parse::<f32>().unwrap());
        let real_x: f32 = real_x.parse().unwrap();
        assert!((found - truth).length() < 3.0 && (real_x / 0.004 - found.x).abs() < 0.01, "{pair} {truth:?}");
    }
    assert_eq!(TAUGHT.cells("final/objects.csv", "corrected"), ["true"; 2]);
    // The first photo's other points are still those of the first model.
    let corrected = TAUGHT.cells("final/keypoints.csv", "corrected");
    assert_eq!(Vec::from_iter((0..14).filter(|&row| corrected[row] == "true")), [0, 8]);
    assert_eq!(TAUGHT.cells("final/keypoints.csv", "x")[8], format!("{:?}", landmarks(6)[1].x));
    let place = wings();
    place.write("wings/wings.tps", (0..5).map(|seed| record(seed, &landmarks(seed))).collect::<String>().as_bytes());
    place.run("train object wings/wings.tps --class wing -o wing.aog", 0);
    assert!(place.bytes("wing.aog") == TAUGHT.bytes("first.aog"));
}

#[test]
fn an_export_names_the_slips_in_corrections() {
    let place = wings();
    place.write("wing.aog", &TAUGHT.bytes("wing.aog"));
    place.run("parse wing.aog wings -o out --labelme", 0);
    place.edit("out/labelme/0.json", |file| file["shapes"][5]["label"] = "5a".into());
    place.edit("out/labelme/1.json", |file| file["shapes"][4]["points"] = json!([[20, 110]]));
    place
        .run("export out -o final", 3)
        .complains("\"5a\" is none of the model's")
        .complains("1.png: the point `4` is far");
}

#[test]
fn tables_are_resumed_read_back_kept_if_corrected_and_never_taken_for_labels() {
    let place = wings();
    place.write("wing.aog", &TAUGHT.bytes("wing.aog"));
    place.write("list.tps", b"LM=0\nIMAGE=wings/0.png\nID=first\nSCALE=0.5\nLM=0\nIMAGE=wings/1.png\n");
    let parse = "parse wing.aog list.tps -o wings/out";
    place.run(&format!("{parse} --tps --deeplabcut"), 0);
    let tables =
        ["landmarks.tps", "deeplabcut.csv", "keypoints.csv", "objects.csv"].map(|it| format!("wings/out/{it}"));
    let whole = tables.each_ref().map(|table| place.text(table));
    assert!(whole[0].contains("ID=first\r\nSCALE=0.5\r\n") && whole[0].matches("SCALE").count() == 1);
    assert!(whole[1].lines().nth(2).unwrap().starts_with("coords,x,y,likelihood,x"));
    place.write(
        "wings/out/parses.jsonl",
        place.text("wings/out/parses.jsonl").split_inclusive('\n').next().unwrap().as_bytes(),
    );
    place.run(&format!("{parse} --tps --deeplabcut --resume"), 0);
    assert_eq!(tables.each_ref().map(|table| place.text(table)), whole);

    let read = place.run("check wings --json", 0).json();
    assert!(read["format"] == "TPS" && read["objects"] == 5 && read["notes"].as_array().unwrap().len() == 1, "{read}");
    for table in &tables[..3] {
        let scores = place.run(&format!("eval wing.aog {table} --json"), 0).json();
        assert!(scores["matched"] == 2 && scores["landmark_error"].as_f64().unwrap() < 1e-3, "{table}: {scores}");
    }
    let corrected = whole[0].replacen(whole[0].lines().nth(2).unwrap(), "51 100", 1);
    place.write(&tables[0], corrected.as_bytes());
    let exported = place.run("export wings/out -o final --json", 0).json();
    assert!(
        exported["reviewed"] == 1 && exported["corrected"] == 1 && exported["counts"] == json!({"wing": 2}),
        "{exported}"
    );
    assert_eq!(place.run("export wings/out -o checked --reviewed --json", 0).json()["images"], 1);
    let cells = ["x", "y", "real_x", "corrected"].map(|heading| place.cells("final/keypoints.csv", heading)[1].clone());
    assert_eq!(cells, ["51.0", "20.0", "25.5", "true"]);
    place.run(&format!("{parse} --force"), 0).complains("landmarks.corrected1.tps");
    assert_eq!(place.text("wings/out/landmarks.corrected1.tps"), corrected);
    assert_eq!(tables.map(|table| place.path(table).exists()), [false, false, true, true]);
}

#[test]
fn a_table_is_turned_upside_down_only_if_the_photos_say_so() {
    let place = wings();
    for is_from_bottom in [false, true] {
        let cells = |at: &Point| format!(",{},{}", at.x, if is_from_bottom { HEIGHT - at.y } else { at.y });
        let row = |seed| format!("\nwings/{seed}.png{}", landmarks(seed).iter().map(cells).collect::<String>());
        let headings: String = (1..=7).map(|point| format!(",X{point},Y{point}")).collect();
        place.write("points.csv", format!("id{headings}{}", (0..3).map(row).collect::<String>()).as_bytes());
        let printed = place.run("check points.csv -o drawn --force", 0);
        assert_eq!(printed.err.contains("only upside down"), is_from_bottom);
        assert_eq!(place.json_lines("drawn/labels.jsonl")[0]["objects"][0]["keypoints"][0][1], 40.0);
    }
}

#[test]
fn formats_of_keypoints_need_a_model_of_them() {
    let place = Place::with(&DEER, 1);
    place.run("parse model.aog data/images -o out --tps", 1).complains("--tps lists keypoints");
    place.run("parse model.aog data/images -o out --scale 0.65", 2).complains("such as 0.65um");
}
