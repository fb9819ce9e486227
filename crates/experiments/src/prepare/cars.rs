//! The UIUC cars.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use serde_json::json;

use super::coco::{Labels, boxed};
use super::files::{holds, numbered, read_text};
use super::set::{Set, Source, Target};

pub(super) const SET: Set =
    Set { name: "cars", is_in: |folder| holds(folder, &["TrainImages", "TestImages"]), convert };

const WIDTH: f64 = 100.0;
const HEIGHT: f64 = 40.0;
/// The photos, their truth, and the ending of their splits' names.
const TESTS: [[&str; 3]; 2] =
    [["TestImages", "trueLocations.txt", ""], ["TestImages_Scale", "trueLocations_Scale.txt", "-scaled"]];

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    let mut labels = Labels::default();
    for (prefix, cars) in [("pos-", 1), ("neg-", 0)] {
        for (_, crop) in numbered(&source.top.join("TrainImages"), prefix, ".pgm")? {
            labels.add(target, "train", &crop, |[width, height]| vec![boxed([0.0, 0.0, width, height]); cars])?;
        }
    }
    for [folder, file, ending] in TESTS {
        let file = source.top.join(file);
        let truth = locations(&read_text(&file)?).with_context(|| file.display().to_string())?;
        for (number, photo) in numbered(&source.top.join(folder), "test-", ".pgm")? {
            let cars = truth.get(&number).with_context(|| format!("{} has no line {number}:", file.display()))?;
            let split = format!("{}{ending}", if number % 2 == 0 { "dev" } else { "test" });
            labels.add(target, &split, &photo, |_| cars.iter().copied().map(boxed).collect())?;
        }
    }
    labels.write(target, json!({"name": "car"}))
}

/// The boxes of each photo, from lines such as `3: (row,column) (row,column,width)`.
fn locations(text: &str) -> Result<BTreeMap<usize, Vec<[f64; 4]>>> {
    let window = |text: &str| {
        let numbers = text.trim().strip_suffix(')')?.split(',').map(|number| number.trim().parse().ok());
        match numbers.collect::<Option<Vec<f64>>>()?[..] {
            [row, column] => Some([column, row, WIDTH, HEIGHT]),
            [row, column, width] => Some([column, row, width, width * HEIGHT / WIDTH]),
            _ => None,
        }
    };
    let photo = |line: &str| {
        let (number, windows) = line.split_once(':')?;
        Some((number.trim().parse().ok()?, windows.split('(').skip(1).map(window).collect::<Option<_>>()?))
    };
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| photo(line).with_context(|| format!("{line:?} is not like \"3: (row,column)\""))).collect()
}
