//! Keypoints in the layouts of DeepLabCut: its predictions for a folder of frames, and its labels.

use std::collections::BTreeMap;
use std::io::Write;

use aog_vision::Keypoint;

use super::json::{SCORE_DECIMALS, triple};
use super::rounded;
use super::table::as_text;
use crate::Detection;
use crate::classes::Classes;

const SCORER: &str = "aog";

/// The rows are held until the last, since the fullest decides the columns.
pub(crate) struct Frames {
    coords: &'static [&'static str],
    frames: Vec<Frame>,
}

struct Frame {
    name: String,
    /// For each class, the cells of its objects, best first.
    classes: BTreeMap<String, Vec<Vec<Option<f64>>>>,
}

impl Frames {
    pub(crate) fn of_predictions() -> Self {
        Self { coords: &["x", "y", "likelihood"], frames: Vec::new() }
    }

    pub(crate) fn of_labels() -> Self {
        Self { coords: &["x", "y"], frames: Vec::new() }
    }

    pub(crate) fn add(&mut self, name: String, objects: &[Detection]) {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for object in objects {
            let points = object.keypoints.iter().flat_map(|keypoints| keypoints.points());
            classes
                .entry(object.label.clone())
                .or_default()
                .push(points.flat_map(|&point| self.cells(point)).collect());
        }
        self.frames.push(Frame { name, classes });
    }

    /// Its users leave a hidden point unlabelled.
    fn cells(&self, point: Option<Keypoint>) -> Vec<Option<f64>> {
        let numbers = |point: Keypoint| {
            let (x, y, _) = triple(&point);
            [x, y, likelihood(point.score, point.visible)]
        };
        let numbers = point.filter(|point| point.visible || self.coords.len() > 2).map(numbers);
        (0..self.coords.len()).map(|at| numbers.map(|numbers| numbers[at])).collect()
    }

    /// With a row of individuals, if there can be several in a frame.
    pub(crate) fn write(&self, file: impl Write, classes: &Classes) -> csv::Result<()> {
        let mut individuals = Vec::new();
        for (label, skeleton) in &classes.skeletons {
            let most = self.frames.iter().filter_map(|frame| frame.classes.get(label)).map(Vec::len).max();
            individuals.extend((0..most.unwrap_or(1)).map(|rank| (label, rank, skeleton.names())));
        }
        let mut headings = ["scorer", "individuals", "bodyparts", "coords"].map(|first| vec![first.to_owned()]);
        for &(label, rank, names) in &individuals {
            for (name, coord) in names.iter().flat_map(|name| self.coords.iter().map(move |coord| (name, coord))) {
                let column = [SCORER, &format!("{label}{}", rank + 1), name, coord].map(|it| as_text(it).into_owned());
                headings.iter_mut().zip(column).for_each(|(row, cell)| row.push(cell));
            }
        }
        let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(file);
        for row in headings.iter().filter(|row| individuals.len() > 1 || row[0] != "individuals") {
            table.write_record(row)?;
        }
        for Frame { name, classes } in &self.frames {
            let cells = individuals.iter().flat_map(|&(label, rank, names)| {
                let own = classes.get(label).and_then(|objects| objects.get(rank));
                (0..self.coords.len() * names.len()).map(move |cell| *own?.get(cell)?)
            });
            table.serialize((as_text(name), cells.collect::<Vec<_>>()))?;
        }
        Ok(table.flush()?)
    }
}

/// A score of 1 is a usual match. Just the visible points pass DeepLabCut's default cutoff.
fn likelihood(score: f32, is_visible: bool) -> f64 {
    const CUTOFF: f64 = 0.6;
    let score = f64::from(score.clamp(0.0, 1.0));
    rounded(if is_visible { CUTOFF + (1.0 - CUTOFF) * score } else { score / 2.0 }, SCORE_DECIMALS)
}
