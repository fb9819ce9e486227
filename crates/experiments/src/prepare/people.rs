//! The people of PARSE.

use std::fs::File;
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use matfile::{MatFile, NumericData};
use serde_json::json;

use super::coco::{Labels, pointed};
use super::files::{holds, numbered};
use super::set::{Set, Source, Target};

pub(super) const SET: Set = Set { name: "people", is_in: |folder| holds(folder, &["labels.mat"]), convert };

const TRAINING: usize = 100;
const JOINTS: [&str; 14] =
    ["lank", "lkne", "lhip", "rhip", "rkne", "rank", "lwr", "lelb", "lsho", "rsho", "relb", "rwr", "hbot", "htop"];
const BONES: [[usize; 2]; 13] =
    [[1, 2], [2, 3], [4, 5], [5, 6], [7, 8], [8, 9], [10, 11], [11, 12], [13, 14], [3, 9], [4, 10], [9, 13], [10, 13]];

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    let file = source.top.join("labels.mat");
    let mut labels = Labels::default();
    let poses = poses(&file).with_context(|| format!("cannot read {}", file.display()))?;
    for (number, photo) in numbered(source.top, "im", ".jpg")? {
        let pose = number.checked_sub(1).and_then(|index| poses.get(index));
        let pose = pose.with_context(|| format!("{} has no joints for {}", file.display(), photo.display()))?;
        let split = if number <= TRAINING { "train" } else { ["test", "dev"][number % 2] };
        labels.add(target, split, &photo, |_| vec![pointed(pose)])?;
    }
    labels.write(target, json!({"name": "person", "keypoints": JOINTS, "skeleton": BONES}))
}

/// MATLAB keeps the first index fastest, and counts pixels from 1.
fn poses(file: &Path) -> Result<Vec<[[f64; 2]; JOINTS.len()]>> {
    let file = MatFile::parse(File::open(file)?)?;
    let array = file.find_by_name("ptsAll").context("it has no ptsAll")?;
    let (NumericData::Double { real, .. }, [14, 2, _]) = (array.data(), &array.size()[..]) else {
        bail!("its ptsAll is not 14 × 2 × N doubles");
    };
    let pose = |values: &[f64; 2 * JOINTS.len()]| {
        std::array::from_fn(|joint| [values[joint] - 1.0, values[JOINTS.len() + joint] - 1.0])
    };
    Ok(real.as_chunks().0.iter().map(pose).collect())
}
