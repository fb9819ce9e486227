//! Fluorescent nuclei of the 2018 Data Science Bowl.

use anyhow::Result;
use aog::Mask;
use aog::io::{read_image, write_compact_image};
use serde_json::json;

use super::coco::{Labels, masked};
use super::files::{file_name, holds, listed};
use super::set::{Set, Source, Target};

pub(super) const SET: Set = Set { name: "nuclei", is_in: |folder| holds(folder, &["stage1_train"]), convert };

/// How the names start: all are grey images of 256 × 256, from the head of the set.
const TRAIN: &str = "00071198 003cee89 0280fa8f 0287e7ee 03398329 04acab76 05040e2e 05a8f65e 06350c7c 072ff14c";
const DEV: &str = "07761fa3 077f026f 08ae2741 094afe36 0a7d30b2 0acd2c22 0b2e702f 0bda515e 0bf4b144 0c6507d4 \
    0ddd8dea 0e5edb07 10328b82 11a0170f 12f89395 139946af 13c8ff1f 16c3d593 1740b0a6 1815cf30 \
    1a75e9f1 1b2bf593 1b6044e4 1c2f9e12 1c681dfa 1d4a5e72 1d5f4717 1db1cddf 1e61ecf3 1e8408fb";

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    let folders = listed(&source.top.join("stage1_train"))?;
    let mut labels = Labels::default();
    for (split, starts) in [("train", TRAIN), ("dev", DEV)] {
        for start in starts.split_whitespace() {
            let Some(folder) = folders.iter().find(|folder| file_name(folder).starts_with(start)) else { continue };
            let image = read_image(folder.join(format!("images/{}.png", file_name(folder))))?.without_colour();
            let mut nuclei = Vec::new();
            for file in listed(&folder.join("masks"))?.iter().filter(|file| file_name(file).ends_with(".png")) {
                let mask = read_image(file)?;
                nuclei.extend(masked(&Mask::from_fn(mask.width(), mask.height(), |x, y| mask.pixel(x, y) != [0; 3])));
            }
            write_compact_image(labels.list(target, split, &format!("{start}.png"), &image, nuclei)?, &image)?;
        }
    }
    labels.write(target, json!({"name": "nucleus"}))
}
