//! The IMM faces.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result, ensure};
use serde_json::json;

use super::coco::{Labels, pointed};
use super::files::{numbered, read_text};
use super::set::{Set, Source, Target};

pub(super) const SET: Set =
    Set { name: "faces", is_in: |folder| numbered(folder, "", ".asf").is_ok_and(|files| !files.is_empty()), convert };

const POINTS: usize = 58;

/// A row of a shape file.
struct Landmark {
    /// As shares of the photo's width and height.
    place: [f64; 2],
    /// The next point of its path; itself at an open end.
    next: usize,
}

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    let mut labels = Labels::default();
    let mut bones = BTreeSet::new();
    for (person, file) in numbered(source.top, "", ".asf")? {
        let shape = shape(&read_text(&file)?).with_context(|| file.display().to_string())?;
        let links = shape.iter().enumerate().filter(|(own, point)| *own != point.next);
        bones.extend(links.map(|(own, point)| [own.min(point.next) + 1, own.max(point.next) + 1]));
        let split = ["test", "train", "dev", "train"][person % 4];
        labels.add(target, split, &file.with_extension("jpg"), |[width, height]| {
            vec![pointed(&shape.iter().map(|it| [it.place[0] * width, it.place[1] * height]).collect::<Vec<_>>())]
        })?;
    }
    let names: Vec<_> = (0..POINTS).map(|point| format!("p{point}")).collect();
    labels.write(target, json!({"name": "face", "keypoints": names, "skeleton": bones}))
}

/// After the number of points, a row for each: path, type, x, y, number, previous, next.
fn shape(text: &str) -> Result<Vec<Landmark>> {
    let landmark = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, _, x, y, _, _, next, ..] => Some(Landmark {
            place: [x.parse().ok()?, y.parse().ok()?],
            next: next.parse().ok().filter(|&next| next < POINTS)?,
        }),
        _ => None,
    };
    let rows = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let points = rows.skip(1).take(POINTS).map(|row| landmark(row).with_context(|| format!("{row:?} is no point")));
    let points = points.collect::<Result<Vec<_>>>()?;
    ensure!(points.len() == POINTS, "it has {} points, not {POINTS}", points.len());
    Ok(points)
}
