//! Runs that are interrupted, and the way back to labels.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::fixture::{DEER, Place, column};

const FILES: [&str; 8] = [
    "parses.jsonl",
    "objects.csv",
    "coco.json",
    "masks/102.png",
    "labelme/102.json",
    "instances/102.png",
    "imagej/102.zip",
    "counts.csv",
];
const PARSE: &str = "parse model.aog data/images --coco --labelme --imagej --report --json";

#[test]
fn a_resumed_run_gives_the_files_of_a_whole_one() {
    let place = Place::with(&DEER, 3);
    place.run(&format!("{PARSE} -o out --resume"), 0);
    let whole = FILES.map(|file| place.bytes(&format!("out/{file}")));
    let lines: Vec<_> = whole[0].split_inclusive(|&byte| byte == b'\n').collect();
    // Cut off in a line; and with a gap, as an image that could not be read leaves.
    for (left, kept) in [([lines[0], &lines[1][..50]].concat(), 1), ([lines[0], lines[2]].concat(), 2)] {
        place.write("out/parses.jsonl", &left);
        ["out/labelme", "out/imagej"].iter().for_each(|folder| fs::remove_dir_all(place.path(folder)).unwrap());
        place.write("out/labelme/100.json", b"corrected");
        place.run(&format!("{PARSE} -o out"), 1).complains("--resume");
        assert_eq!(place.run(&format!("{PARSE} -o out --resume"), 0).json()["resumed"], kept);
        FILES
            .iter()
            .zip(&whole)
            .for_each(|(file, bytes)| assert!(place.bytes(&format!("out/{file}")) == *bytes, "{file}"));
        assert_eq!(place.text("out/labelme/100.json"), "corrected");
        assert!(place.text("out/report.html").contains("in 3 photos"));
    }
    place.run(&format!("{PARSE} -o out --resume --threshold 1"), 1).complains("other search options");
    place.run("parse model.aog data/images/100.png -o out --resume", 1).complains("101.png, which is not among");
    assert!(place.bytes("out/parses.jsonl") == whole[0]);
}

#[test]
fn a_resumed_run_knows_what_was_cut() {
    let place = Place::with(&DEER, 1);
    place.run("parse model.aog data/images -o out", 0);
    place.write(
        "out/parses.jsonl",
        place.text("out/parses.jsonl").replace(r#""cut":false"#, r#""cut":true"#).as_bytes(),
    );
    place.run("parse model.aog data/images -o out --resume --report", 0);
    let table = place.text("out/objects.csv");
    assert_eq!(table.lines().map(|row| row.split(',').nth(12).unwrap()).collect::<Vec<_>>(), ["cut", "true"]);
    assert!(place.text("out/report.html").contains("cut by the edge"));
}

#[test]
fn a_replaced_photo_is_parsed_again() {
    let place = Place::with(&DEER, 3);
    place.run(&format!("{PARSE} -o out"), 0);
    place.write("data/images/102.png", &place.bytes("data/images/100.png"));
    place.write("data/images/100.png", &place.bytes("data/images/101.png"));
    assert_eq!(place.run(&format!("{PARSE} -o out --resume"), 0).json()["resumed"], 1);
    place.run(&format!("{PARSE} -o new"), 0);
    for file in FILES {
        assert!(place.bytes(&format!("out/{file}")) == place.bytes(&format!("new/{file}")), "{file}");
    }
}

// Other systems refuse such names.
#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_are_told_apart() {
    use std::os::unix::ffi::OsStrExt;
    let place = Place::with(&DEER, 2);
    for (photo, byte) in [("100", 0xe8), ("101", 0xe9)] {
        let name = place.path("data/images").join(std::ffi::OsStr::from_bytes(&[byte, b'.', b'p', b'n', b'g']));
        fs::rename(place.path(format!("data/images/{photo}.png")), name).unwrap();
    }
    place.run("parse model.aog data/images -o out", 0);
    let whole = place.text("out/parses.jsonl");
    for (left, kept) in [(whole.as_str(), 2), (whole.split_inclusive('\n').next_back().unwrap(), 1)] {
        place.write("out/parses.jsonl", left.as_bytes());
        assert_eq!(place.run("parse model.aog data/images -o out --resume --json", 0).json()["resumed"], kept);
        assert_eq!(place.text("out/parses.jsonl"), whole);
    }
}

#[test]
fn force_renews_labelme_files_but_keeps_corrected_ones() {
    let place = Place::with(&DEER, 2);
    place.run("parse model.aog data/images -o out --labelme", 0);
    let corrected = place.text("out/labelme/100.json").replace("\"deer\"", "\"elk\"");
    place.write("out/labelme/100.json", corrected.as_bytes());
    assert!(place.text("out/labelme/101.json").contains("polygon"));
    let printed = place.run("parse model.aog data/images -o out --labelme --force --threshold 99", 0);
    printed.complains("100.json: kept as corrected");
    assert_eq!(place.text("out/labelme/100.json"), corrected);
    assert!(!place.text("out/labelme/101.json").contains("polygon"));
}

#[test]
fn results_come_back_as_labels() {
    let place = Place::with(&DEER, 1);
    fs::rename(place.path("data/images/100.png"), place.path("data/images/cerf élaphe.png")).unwrap();
    place.run("parse model.aog data/images -o out --labelme --imagej --scale 2mm", 0);
    place.confirm("out/labelme/cerf élaphe.json");
    place.run("export out -o final --format imagej", 0);
    assert_eq!(place.run("eval model.aog final/formats/imagej --json", 0).json()["iou"], 1.0);
    assert_eq!(place.run("check out/objects.csv --json", 0).json()["classes"][0]["keypoints"], 0);
    let area = place.json_lines("out/parses.jsonl")[0]["objects"][0]["area"].as_u64().unwrap();
    assert!(place.text("out/objects.csv").ends_with(&format!(",{}.0,\n", 4 * area)));
    assert!(place.text("out/objects.csv").starts_with("\u{feff}image,"));
    assert!(place.run("eval model.aog out/labelme --json", 0).json()["iou"].as_f64().unwrap() > 0.97);
    assert_eq!(place.run("eval model.aog out/objects.csv --json", 0).json()["f1"], 1.0);
}

#[test]
fn every_page_of_a_scan_is_parsed() {
    let place = Place::with(&DEER, 0);
    let directory = |next: u16| {
        let tags = [(256, 2), (257, 1), (258, 8), (262, 1), (273, 0), (278, 1), (279, 2)];
        let entries = tags.into_iter().flat_map(|(tag, value)| [tag, 3, 1, 0, value, 0]);
        std::iter::once(7).chain(entries).chain([next, 0]).flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    place.write("scan.tif", &[b"II*\0\x08\0\0\0".to_vec(), directory(98), directory(0)].concat());
    place.run("parse model.aog scan.tif -o out --labelme", 0);
    assert_eq!(column(&place.json_lines("out/parses.jsonl").into(), "page"), json!([1, 2]));
    assert_eq!(place.mask("out/masks/scan.page2.png").width(), 2);
    ["scan", "scan.page2"].iter().for_each(|name| place.confirm(&format!("out/labelme/{name}.json")));
    assert_eq!(place.run("check out/labelme --json", 0).json()["empty"], 2);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let place = Place::with(&DEER, 1);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = place.command("parse model.aog data/images -o out");
    assert!(command.stdout(Stdio::from(writer.try_clone().unwrap())).stderr(writer).status().unwrap().success());
}
