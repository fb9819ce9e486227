//! DeepLabCut's `CollectedData_SCORER.csv`: a pandas table with a row for each frame, under the headings `scorer`,
//! perhaps `individuals`, `bodyparts` and `coords`. A frame's path fills one column or, since version 2.2, three.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use aog_vision::{Keypoint, Point};

use super::labelling::Labelling;
use super::mark::Marks;
use super::named_points;
use super::photos::{PhotoFinder, portable};
use crate::paths::{above, is_image};
use crate::sheet::{self, Notation};
use crate::text::{self, quoted};
use crate::{Cause, Note};

const FORMAT: &str = "a table of DeepLabCut";
/// The individual that holds the "unique" points, which are of the arena and not of an animal.
const ARENA: &str = "single";
/// With room for a title.
const MOST_HEADING_ROWS: usize = 10;

struct Headings {
    separator: u8,
    /// Of the last of them.
    line: usize,
    /// Empty for a single animal.
    individuals: Vec<String>,
    parts: Vec<String>,
    coords: Vec<String>,
}

impl Headings {
    fn find(text: &str) -> Option<Self> {
        sheet::separators(text).into_iter().find_map(|separator| {
            let rows: Vec<_> = sheet::rows(text, separator).take(MOST_HEADING_ROWS).collect();
            let row = |name: &str| rows.iter().find(|(_, cells)| cells[0].eq_ignore_ascii_case(name)).cloned();
            let (line, coords) = row("coords")?;
            let coords = coords.iter().map(|it| it.to_lowercase()).collect();
            let individuals = row("individuals").unwrap_or_default().1;
            Some(Self { separator, line, individuals, parts: row("bodyparts")?.1, coords })
        })
    }

    /// The columns of x, each of which has its y beside it.
    fn points(&self) -> Vec<usize> {
        let pairs = self.coords.windows(2).enumerate().take(self.parts.len());
        pairs.filter(|(_, pair)| *pair == ["x", "y"]).map(|(column, _)| column).collect()
    }
}

/// Whether it is of labels or of predictions.
pub(super) fn has_headings(start: &str) -> bool {
    Headings::find(start).is_some()
}

/// Whether it is meant to be such a table, though its headings may be damaged.
pub(super) fn has_trace(start: &str) -> bool {
    let rows = sheet::rows(start, sheet::separators(start)[0]).take(MOST_HEADING_ROWS);
    has_headings(start) || rows.flat_map(|(_, cells)| cells).any(|cell| cell == "scorer" || cell == "coords")
}

pub(super) fn has_labels(start: &str) -> bool {
    Headings::find(start).is_some_and(|it| !it.coords.iter().any(|name| name == "likelihood"))
}

/// A project has a table for each video, and merged copies of them elsewhere.
pub(super) fn read(files: &[PathBuf]) -> Labelling {
    let is_original = |file: &&PathBuf| file.iter().any(|folder| folder == "labeled-data");
    let has_originals = files.iter().any(|file| is_original(&file));
    let mut labelling = Labelling::new("DeepLabCut");
    for file in files.iter().filter(|file| !has_originals || is_original(file)) {
        let added = add(&mut labelling, file);
        labelling.report(file, added);
    }
    labelling
}

fn add(labelling: &mut Labelling, file: &Path) -> Result<(), Cause> {
    let text = text::read(file)?;
    let headings = Headings::find(&text)
        .ok_or_else(|| Cause::not(FORMAT, "it needs rows that start with `bodyparts` and `coords`"))?;
    let columns = headings.points();
    let &first = columns.first().ok_or_else(|| Cause::not(FORMAT, "its row `coords` has no x and y"))?;
    let mut animals = BTreeMap::<_, Vec<usize>>::new();
    for &column in &columns {
        animals.entry(headings.individuals.get(column).map_or("", String::as_str)).or_default().push(column);
    }
    if animals.len() > 1 && animals.remove(ARENA).is_some() {
        labelling.notes.push(Note::new(file, "the points of `single` belong to no animal, and are left out"));
    }
    let mut animals: Vec<_> = animals.into_values().collect();
    animals.sort();
    animals.iter().flatten().for_each(|&column| labelling.declare_point(&headings.parts[column]));

    let rows: Vec<_> = sheet::rows(&text, headings.separator).filter(|(line, _)| *line > headings.line).collect();
    let names: Vec<_> = rows.iter().map(|(_, cells)| cells[..first.min(cells.len())].join("/")).collect();
    if names.iter().all(|name| name.parse::<u64>().is_ok()) {
        return Err(Cause::not(
            FORMAT,
            "its rows name no images; labels are in `labeled-data/VIDEO/CollectedData_*.csv`",
        ));
    }
    let is_one_video = names.iter().all(|name| portable(name).parent() == portable(&names[0]).parent());
    let notation = Notation::of(rows.iter().flat_map(|(_, cells)| cells.iter().skip(first)), headings.separator);
    let finder = PhotoFinder::of_file(file);
    for ((line, cells), name) in rows.iter().zip(&names) {
        // A frame without points may only not have been labelled yet.
        let mut marks = Marks { holds_more: true, ..Marks::new(file, None) };
        let place = || format!("line {line}");
        for columns in &animals {
            let points = points(cells, columns, &headings.parts, notation);
            if !points.as_ref().is_ok_and(Vec::is_empty) {
                labelling.report(file, marks.add(points.and_then(|it| named_points::mark(place(), it)), place));
            }
        }
        labelling.photos.push((frame(file, name, is_one_video).map_or_else(|| finder.find(name), Ok), marks));
    }
    labelling.notes.extend(finder.notes());
    Ok(())
}

fn points(
    cells: &[String],
    columns: &[usize],
    names: &[String],
    notation: Notation,
) -> Result<Vec<(String, Keypoint)>, String> {
    let mut points = Vec::new();
    for &column in columns {
        let pair = [column, column + 1].map(|column| cells.get(column).map_or("", String::as_str));
        if !pair.iter().all(|cell| sheet::is_blank(cell)) {
            let fault = |cell, fault| format!("its `{}` has {}, {fault}", names[column], quoted(cell));
            let [x, y] = pair.map(|cell| notation.number(cell).map(|it| it as f32).map_err(|it| fault(cell, it)));
            points.push((names[column].clone(), Keypoint::new(Point::new(x?, y?), true)));
        }
    }
    Ok(points)
}

/// A video's frames lie beside its table, whatever their folder is called by now. Their paths start at the project.
fn frame(file: &Path, name: &str, is_one_video: bool) -> Option<PathBuf> {
    let path = Some(portable(name)).filter(|path| path.starts_with("labeled-data") && is_image(path))?;
    let home = file.parent()?;
    let beside = is_one_video.then(|| home.join(path.file_name().unwrap_or_default()));
    beside.into_iter().chain([above(&above(home)).join(&path)]).find(|photo| photo.is_file())
}
