//! MSRC v2, in TextonBoost's split.

use std::path::Path;

use anyhow::{Context as _, Result};
use aog::io::{read_image, write_atomically, write_image};

use super::files::{file_name, holds, read_text};
use super::set::{Set, Source, Target};

pub(super) const SET: Set = Set { name: "scenes", is_in: |folder| holds(folder, &["Images", "GroundTruth"]), convert };

const LISTS: [(&str, &str); 3] = [("train", "Train.txt"), ("dev", "Validation.txt"), ("test", "Test.txt")];
const CLASSES: [(&str, [u8; 3]); 24] = [
    ("building", [128, 0, 0]),
    ("grass", [0, 128, 0]),
    ("tree", [128, 128, 0]),
    ("cow", [0, 0, 128]),
    ("sheep", [0, 128, 128]),
    ("sky", [128, 128, 128]),
    ("aeroplane", [192, 0, 0]),
    ("water", [64, 128, 0]),
    ("face", [192, 128, 0]),
    ("car", [64, 0, 128]),
    ("bicycle", [192, 0, 128]),
    ("flower", [64, 128, 128]),
    ("sign", [192, 128, 128]),
    ("bird", [0, 64, 0]),
    ("book", [128, 64, 0]),
    ("chair", [0, 192, 0]),
    ("road", [128, 64, 128]),
    ("cat", [0, 192, 128]),
    ("dog", [128, 192, 128]),
    ("body", [64, 64, 0]),
    ("boat", [192, 64, 0]),
    ("void", [0, 0, 0]),
    ("horse", [128, 0, 128]),
    ("mountain", [64, 0, 0]),
];
const IGNORED: [&str; 3] = ["void", "horse", "mountain"];

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    let lists = source.folders.iter().find(|folder| holds(folder, &LISTS.map(|(_, list)| list)));
    let lists = lists.context("its splits are missing: unpack TextonBoostSplits.zip beside it")?;
    for (split, list) in LISTS {
        for name in read_text(&lists.join(list))?.split_whitespace().map(|name| file_name(Path::new(name))) {
            let stem = name.trim_end_matches(".bmp");
            let photo = source.top.join("Images").join(&name);
            if !photo.exists() {
                continue;
            }
            for (folder, file) in [("images", photo), ("labels", source.top.join(format!("GroundTruth/{stem}_GT.bmp")))]
            {
                write_image(target.file(&format!("{split}/{folder}"), &format!("{stem}.png"))?, &read_image(file)?)?;
            }
            target.count(split);
        }
        if target.counts.contains_key(split) {
            write_atomically(target.file(split, "classes.csv")?, classes().as_bytes())?;
        }
    }
    Ok(())
}

fn classes() -> String {
    let row = |(name, [red, green, blue]): &(&str, [u8; 3])| {
        format!("{name},{red},{green},{blue},{}\n", u8::from(IGNORED.contains(name)))
    };
    std::iter::once("name,r,g,b,ignore\n".to_owned()).chain(CLASSES.iter().map(row)).collect()
}
