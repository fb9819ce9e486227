//! The sample sheets of PID_Symbol_Detection.

use std::collections::BTreeMap;

use anyhow::Result;
use aog::io::{Dataset, ReadSettings};

use super::coco::{Labels, named};
use super::files::{copy, holds, labelled};
use super::set::{Set, Source, Target};

pub(super) const SET: Set = Set { name: "piping", is_in: |folder| holds(folder, &[FOLDER]), convert };

const FOLDER: &str = "sample_dataset/original";
const SHEETS: [(usize, &str); 4] = [(0, "train"), (1, "train"), (2, "dev"), (5, "dev-finer")];
/// For training, only the first so many of a class are marked.
const PER_CLASS: usize = 3;

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    let folder = source.top.join(FOLDER);
    let dataset = Dataset::open(&folder, &ReadSettings::default())?;
    let mut labels = Labels::default();
    let mut seen = BTreeMap::<_, usize>::new();
    for (number, split) in SHEETS {
        let file = folder.join(format!("{number}.jpg"));
        let sheet = labelled(&dataset, &file)?;
        let mut symbols = Vec::new();
        for symbol in &sheet.objects {
            let class = format!("symbol{}", symbol.label.trim_start_matches(|c: char| !c.is_ascii_digit()));
            let count = seen.entry((split, class.clone())).or_default();
            *count += 1;
            if split != "train" || *count <= PER_CLASS {
                symbols.push(named(&class, symbol.bounds));
            }
        }
        copy(&file, &labels.list(target, split, &format!("sheet{number}.jpg"), &sheet.image, symbols)?)?;
    }
    labels.write_named(target)
}
