//! Fuzzes the reader that `READER` names: `image`, `mask`, `scene`, `classes`, `rows`, `graph`, `model`, or a file of a
//! sample, such as `points/yolo/data.yaml`. Give it a few valid files in a folder to start from:
//!
//! ```sh
//! READER=boxes/voc/Annotations/a.xml cargo fuzz run --fuzz-dir tests/fuzz --sanitizer none readers SEEDS
//! ```

#![no_main]

#[path = "../../crates/io/tests/formats/folder.rs"]
mod folder;

use std::path::Path;
use std::sync::LazyLock;

use aog::{Model, ParseSettings};
use aog_io::{ReadSettings, RowSettings};
use aog_vision::{Image, Skeleton};

use crate::folder::Folder;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates/io/tests/samples");
const MAX_PIXELS: u64 = 1 << 16;

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER should name a reader"));
static FOLDER: LazyLock<Folder> = LazyLock::new(|| match READER.splitn(3, '/').collect::<Vec<_>>()[..] {
    [labelling, format, _] => Folder::copy_of(&Path::new(SAMPLES).join(labelling).join(format)),
    _ => Folder::new(),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match READER.as_str() {
    "image" => image(bytes),
    "mask" => labels("masks/a.png", bytes),
    "scene" => labels("labels/a.png", bytes),
    "classes" => {
        std::fs::copy(FOLDER.file("images/a.png"), FOLDER.file("labels/a.png")).unwrap();
        labels("classes.csv", bytes);
    }
    "rows" => rows(bytes),
    "graph" => graph(bytes),
    "model" => model(bytes),
    sample => labels(sample.splitn(3, '/').last().unwrap(), bytes),
});

fn labels(file: &str, bytes: &[u8]) {
    FOLDER.write(file, bytes);
    FOLDER.assert_is_refused_or_sound();
}

fn image(bytes: &[u8]) {
    let file = FOLDER.file("image");
    let mut settings = ReadSettings::default();
    settings.max_pixels = MAX_PIXELS;
    FOLDER.write("image", bytes);
    for image in (1..=aog_io::count_pages(&file).min(3)).flat_map(|page| aog_io::read_page(&file, page, &settings)) {
        assert!((image.width() * image.height()) as u64 <= MAX_PIXELS);
    }
}

fn rows(bytes: &[u8]) {
    let mut settings = RowSettings::default();
    settings.max_pixels = MAX_PIXELS;
    FOLDER.write("rows", bytes);
    _ = aog_io::read_rows(FOLDER.file("rows"), &settings);
}

fn graph(bytes: &[u8]) {
    let skeleton = Skeleton::new(["hip", "knee", "ankle", "toe"].map(String::from).into(), Vec::new()).unwrap();
    _ = aog::graph_from_toml(&String::from_utf8_lossy(bytes), &skeleton);
}

/// The length and the checksum are mended, so that the body is reached.
fn model(bytes: &[u8]) {
    let Some((start, body)) = bytes.split_at_checked(40) else { return };
    let header = [&start[..28], &(body.len() as u64).to_le_bytes()].concat();
    let checksum = crc32fast::hash(&[&header, body].concat()).to_le_bytes();
    FOLDER.write("model", [&header[..], &checksum, body].concat());
    if let Ok(model) = Model::load(FOLDER.file("model")) {
        _ = model.parse(&Image::from_fn(24, 16, |x, y| [(x * y) as u8; 3]), &ParseSettings::default());
    }
}
