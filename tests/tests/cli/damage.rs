//! A model whose body is damaged, under a right checksum, is refused or works.

#[path = "../../../crates/io/tests/formats/mutator.rs"]
mod mutator;

use std::fs;
use std::path::Path;
use std::time::Duration;

use aog::Image;
use aog::io::{read_image, write_image};
use assert_cmd::Command;

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/models");
/// Up to the length of the body, and up to the body.
const HEADER: [usize; 2] = [28, 40];
/// Enough for a near miss, which is parsed in full.
const SIDE: usize = 64;

/// Whether the command succeeded. It must end by itself, and without a panic.
fn succeeds(folder: &Path, line: &str) -> bool {
    let mut command = Command::new(env!("CARGO_BIN_EXE_aog-under-test"));
    command.current_dir(folder).args(line.split(' ')).args(["--force", "--threads", "1", "--weights", MODELS]);
    let output = command.timeout(Duration::from_secs(10)).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0..100)) && !said.contains("panicked"), "{line}: {said}");
    output.status.success()
}

fn search(name: &str, photo: &str) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let photo = read_image(format!("{MODELS}/{photo}.png")).unwrap();
    let [left, top] = [photo.width(), photo.height()].map(|side| (side - SIDE) / 2);
    write_image(folder.join("a.png"), &Image::from_fn(SIDE, SIDE, |x, y| photo.pixel(left + x, top + y))).unwrap();
    fs::copy(format!("{MODELS}/rows.csv"), folder.join("rows.csv")).unwrap();
    let work = match name.starts_with("mixture") {
        true => "cluster rows.csv --model a.aog -o out",
        false => "parse a.aog a.png -o out",
    };
    let whole = fs::read(format!("{MODELS}/{name}")).unwrap();
    let run = |body: &[u8]| {
        let header = [&whole[..HEADER[0]], &(body.len() as u64).to_le_bytes()].concat();
        let checksum = crc32fast::hash(&[&header, body].concat()).to_le_bytes();
        fs::write(folder.join("a.aog"), [&header[..], &checksum, body].concat()).unwrap();
        succeeds(folder, "show a.aog") && succeeds(folder, work) && succeeds(folder, "show a.aog -o a.svg")
    };
    assert!(run(&whole[HEADER[1]..]), "{name}");
    mutator::fuzz(name, &whole[HEADER[1]..], 100, |body| _ = run(body));
}

#[test]
#[ignore = "takes minutes"]
fn every_model_bears_any_edit() {
    let photos = [
        ("keypoints", "person"),
        ("cells", "smear"),
        ("rigid", "bench"),
        ("handwritten", "notes"),
        ("scene", "scene"),
        ("discovered", "toy"),
        ("masks", "deer"),
    ];
    let names = fs::read_dir(MODELS).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let fails = |name: &String| {
        let photo = photos.iter().find(|(kind, _)| name.contains(kind)).map_or("sheet", |it| it.1);
        std::panic::catch_unwind(|| search(name, photo)).is_err()
    };
    assert_eq!(names.filter(|name| name.ends_with(".aog")).filter(fails).collect::<Vec<_>>(), [""; 0]);
}
