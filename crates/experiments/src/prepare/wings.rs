//! The fly wings that come with ML-morph.

use anyhow::{Context as _, Result, bail};
use aog::io::{Dataset, ReadSettings};
use aog::vision::Keypoint;
use serde_json::json;

use super::coco::{Labels, pointed};
use super::files::holds;
use super::set::{Set, Source, Target};

pub(super) const SET: Set =
    Set { name: "wings", is_in: |folder| holds(folder, &["image-examples", LANDMARKS]), convert };

const LANDMARKS: &str = "landmark-examples/tps-example.tps";
const POINTS: usize = 12;
/// Specimens are dealt to these in turn.
const SPLITS: [&str; 4] = ["train", "dev", "train", "test"];

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    let file = source.top.join(LANDMARKS);
    let dataset = Dataset::open(&file, &ReadSettings::default())?;
    // Without one specimen, all that follow would change their splits.
    if let Some(problem) = dataset.problems().first() {
        bail!("{problem}");
    }
    let mut labels = Labels::default();
    for (entry, split) in dataset.entries().iter().zip(SPLITS.iter().cycle()) {
        let keypoints = entry.load()?.objects.pop().and_then(|wing| wing.keypoints);
        let place = |point: &Keypoint| [point.position.x, point.position.y].map(f64::from);
        let points = keypoints.map(|all| all.points().iter().flatten().map(place).collect::<Vec<_>>());
        let points = points.filter(|points| points.len() == POINTS);
        let points =
            points.with_context(|| format!("{} lacks points for {}", file.display(), entry.path().display()))?;
        labels.add(target, split, entry.path(), |_| vec![pointed(&points)])?;
    }
    let names: Vec<_> = (1..=POINTS).map(|point| point.to_string()).collect();
    labels.write(target, json!({"name": "wing", "keypoints": names}))
}
