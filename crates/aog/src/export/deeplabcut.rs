//! `deeplabcut.csv`: keypoints in the layout of DeepLabCut's predictions for a folder of frames.

use std::collections::BTreeMap;
use std::io::Write;

use super::json::{ImageLine, Object, SCORE_DECIMALS};
use super::rounded;
use super::table::as_text;
use crate::Model;

const SCORER: &str = "aog";
const COORDS: [&str; 3] = ["x", "y", "likelihood"];

/// The rows are held until the last, since the fullest decides the columns.
#[derive(Default)]
pub(crate) struct Predictions {
    frames: Vec<Frame>,
}

struct Frame {
    name: String,
    /// For each class, the cells of its objects, best first.
    classes: BTreeMap<String, Vec<Vec<f64>>>,
}

impl Predictions {
    pub(crate) fn add(&mut self, name: String, line: &ImageLine) {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        line.objects().iter().for_each(|object| classes.entry(object.label.clone()).or_default().push(cells(object)));
        self.frames.push(Frame { name, classes });
    }

    /// With a row of individuals, if there can be several in a frame.
    pub(crate) fn write(&self, file: impl Write, model: &Model) -> csv::Result<()> {
        let mut individuals = Vec::new();
        for (label, skeleton) in model.labels().into_iter().filter_map(|label| Some((label, model.skeleton(label)?))) {
            let most = self.frames.iter().filter_map(|frame| frame.classes.get(label)).map(Vec::len).max();
            individuals.extend((0..most.unwrap_or(1)).map(|rank| (label, rank, skeleton.names())));
        }
        let mut headings = ["scorer", "individuals", "bodyparts", "coords"].map(|first| vec![first.to_owned()]);
        for &(label, rank, names) in &individuals {
            for (name, coord) in names.iter().flat_map(|name| COORDS.map(|coord| (name, coord))) {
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
                (0..COORDS.len() * names.len()).map(move |cell| own?.get(cell))
            });
            table.serialize((as_text(name), cells.collect::<Vec<_>>()))?;
        }
        Ok(table.flush()?)
    }
}

fn cells(object: &Object) -> Vec<f64> {
    let points = object.keypoints.iter().zip(&object.keypoint_scores);
    points.flat_map(|(&(x, y, visible), &score)| [x, y, likelihood(score, visible > 0)]).collect()
}

/// A score of 1 is a usual match. Just the visible points pass DeepLabCut's default cutoff.
fn likelihood(score: f64, is_visible: bool) -> f64 {
    const CUTOFF: f64 = 0.6;
    let score = score.clamp(0.0, 1.0);
    rounded(if is_visible { CUTOFF + (1.0 - CUTOFF) * score } else { score / 2.0 }, SCORE_DECIMALS)
}
