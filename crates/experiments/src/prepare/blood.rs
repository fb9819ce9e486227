//! The blood cells of BCCD.

use anyhow::Result;
use aog::io::{Dataset, ReadSettings};

use super::coco::{Labels, named};
use super::files::{holds, labelled, read_text};
use super::set::{Set, Source, Target};

pub(super) const SET: Set =
    Set { name: "blood", is_in: |folder| holds(folder, &["ImageSets", "Annotations/BloodImage_00000.xml"]), convert };

/// Each split, the authors' list, and how many are taken from its head.
const LISTS: [(&str, &str, usize); 2] = [("train", "train.txt", 10), ("dev", "val.txt", 30)];

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    let dataset = Dataset::open(source.top.join("Annotations"), &ReadSettings::default())?;
    let mut labels = Labels::default();
    for (split, list, count) in LISTS {
        for name in read_text(&source.top.join("ImageSets/Main").join(list))?.split_whitespace().take(count) {
            let photo = source.top.join(format!("JPEGImages/{name}.jpg"));
            let cells = labelled(&dataset, &photo)?.objects;
            labels.add(target, split, &photo, |_| cells.iter().map(|it| named(&it.label, it.bounds)).collect())?;
        }
    }
    labels.write_named(target)
}
