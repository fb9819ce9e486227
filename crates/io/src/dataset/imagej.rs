//! ImageJ's regions of interest (ROIs): a `.roi` file for each, or a ZIP file of them from the ROI Manager.

mod archive;
mod header;
mod multi_points;
mod pairing;
mod roi;
mod writing;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use aog_vision::{Keypoint, Point, Rect};

use self::roi::{Figure, Roi};
pub use self::writing::{is_untouched_rois, write_rois};
use super::classes::UNNAMED_CLASS;
use super::labelling::Labelling;
use super::mark::{Mark, Marks};
use super::named_points;
use super::photos::PhotoFinder;
use super::shape::Shape;
use crate::decode::stack_of;
use crate::paths::{above, has_extension, is_hidden, is_named};
use crate::results::has_parses;
use crate::text;
use crate::{Cause, Error, Note};

const FORMAT: &str = "a ROI of ImageJ, or a ZIP file of them";

pub(super) fn has_rois(file: &Path) -> bool {
    let mut start = Vec::new();
    _ = File::open(file).and_then(|file| file.take(text::START_BYTES).read_to_end(&mut start));
    start.starts_with(header::MAGIC) || start.starts_with(b"PK") && start.windows(4).any(|bytes| bytes == b".roi")
}

pub(super) fn read(folder: &Path, files: &[PathBuf]) -> Labelling {
    let mut labelling = Labelling::new("ImageJ");
    let finder = PhotoFinder::of_folder(folder);
    let mut photos = BTreeMap::<PathBuf, Vec<(&Path, Roi)>>::new();
    for file in files {
        if is_untouched_rois(file) {
            labelling.reviews.untouched += 1;
            continue;
        }
        labelling.reviews.reviewed += usize::from(is_from_parse(file));
        let added = decode(file, &mut labelling).and_then(|rois| {
            let photo = pairing::photo(file, &rois, &finder)?;
            photos.entry(photo).or_default().extend(rois.into_iter().map(|roi| (file.as_path(), roi)));
            Ok(())
        });
        labelling.report(file, added);
    }
    labelling.notes.extend(name_the_rest(photos.values_mut().flatten().collect()));
    let landmarks = multi_points::landmark_counts(photos.values().flatten(), &mut labelling.notes);
    for (photo, mut rois) in photos {
        let stack = stack_of(&photo);
        let mut pages = BTreeMap::new();
        // Areas come first, since points may belong to them.
        rois.sort_by_key(|(_, roi)| !matches!(roi.figure, Figure::Area(_)));
        for (file, roi) in &rois {
            let page = pairing::page(roi, stack);
            let marks = pages.entry(page).or_insert_with(|| Marks { page, holds_more: true, ..Marks::new(file, None) });
            let added = add(roi, landmarks.get(&roi.class).copied(), marks);
            labelling.notes.extend(added.as_ref().ok().copied().flatten().map(|words| Note::new(file, words)));
            labelling.report(file, added.map(drop));
        }
        labelling.photos.extend(pages.into_values().map(|marks| (Ok(photo.clone()), marks)));
    }
    labelling.notes.dedup();
    labelling.notes.extend(finder.notes());
    labelling
}

pub(super) fn is_from_parse(file: &Path) -> bool {
    file.ancestors().find(|folder| is_named(folder, &["imagej"])).is_some_and(|folder| has_parses(&above(folder)))
}

fn decode(file: &Path, labelling: &mut Labelling) -> Result<Vec<Roi>, Cause> {
    let mut bytes = Vec::new();
    File::open(file)?.take(archive::MOST_BYTES).read_to_end(&mut bytes)?;
    if has_extension(file, &["roi"]) {
        return Ok(vec![Roi::decode(&bytes).ok_or_else(|| Cause::not(FORMAT, "it is damaged"))?]);
    }
    // macOS adds hidden namesakes.
    let is_roi = |name: &str| has_extension(name.as_ref(), &["roi"]) && !Path::new(name).iter().any(is_hidden);
    let members = archive::read(&bytes, is_roi).ok_or_else(|| Cause::not(FORMAT, "it is damaged, or over 256 MiB"))?;
    if members.is_empty() {
        return Err(Cause::not(FORMAT, "it holds no `.roi` file; unpack other data first"));
    }
    let mut rois = Vec::new();
    for (name, contents) in members {
        match Roi::decode(&contents) {
            Some(roi) => rois.push(roi),
            None => labelling.problems.push(Error::new(file, Cause::at(name, "it is damaged"))),
        }
    }
    Ok(rois)
}

/// ImageJ names a new ROI by its place, so those that were added to a named set belong to its class.
fn name_the_rest(mut rois: Vec<&mut (&Path, Roi)>) -> Option<Note> {
    rois.retain(|(_, roi)| !matches!(roi.figure, Figure::Other) && !roi.class.contains('/'));
    let (mut unnamed, named): (Vec<_>, Vec<_>) = rois.into_iter().partition(|(_, roi)| roi.class.is_empty());
    let classes = Vec::from_iter(named.iter().map(|(_, roi)| roi.class.as_str()).collect::<BTreeSet<_>>());
    let (file, first) = unnamed.first()?;
    let file = *file;
    let example = first.name.as_ref().map_or(String::new(), |name| format!(", such as {},", text::quoted(name)));
    let those = format!("ROIs without a class{example}");
    match classes[..] {
        [] => None,
        [class] => {
            unnamed.iter_mut().for_each(|(_, roi)| class.clone_into(&mut roi.class));
            (unnamed.len() > named.len()).then(|| Note::new(file, format!("{those} are taken for `{class}`")))
        }
        _ => {
            let choice = classes.join("` or `");
            Some(Note::new(file, format!("{those} are called `{UNNAMED_CLASS}`; rename each to start with `{choice}`")))
        }
    }
}

/// Adds a ROI to its page, and gives what there is to note of it.
fn add(roi: &Roi, landmarks: Option<usize>, marks: &mut Marks) -> Result<Option<&'static str>, Cause> {
    let place = || roi.name.as_ref().map_or("its ROI".to_owned(), |name| format!("the ROI {}", text::quoted(name)));
    let area = |shape: Shape| Ok(Mark::new(place(), &roi.class, shape.bounds(None)).outlined([shape]));
    match (&roi.figure, landmarks) {
        (Figure::Other, _) => return Ok(Some("lines, angles and texts mark no object, and are left out")),
        (Figure::Area(shape), _) => marks.add(area(shape.clone()), place)?,
        (Figure::Points(points), None) => {
            points.iter().try_for_each(|&point| marks.add(area(Shape::dot(point)), place))?;
            return Ok(Some("its points are taken for a count: each is an object, 10 pixels across"));
        }
        (Figure::Points(points), Some(count)) if points.len() != count => {
            return Err(Cause::at(place(), format!("it has {} points, where most have {count}", points.len())));
        }
        (Figure::Points(points), Some(_)) => {
            let named =
                (1..).zip(points).map(|(number, &at): (usize, _)| (number.to_string(), Keypoint::new(at, true)));
            let middle = Rect::around([Point::mean(points.iter().copied())]).grown(0.5);
            let is_around = |mark: &&mut Mark| {
                mark.named_points.is_empty() && mark.label == roi.class && mark.bounds.iou(&middle) > 0.0
            };
            match marks.marks.iter_mut().filter(is_around).min_by(|a, b| a.bounds.area().total_cmp(&b.bounds.area())) {
                Some(owner) => owner.named_points = named.collect(),
                None => {
                    let mark = named_points::mark(place(), named.collect());
                    marks.add(mark.map(|mark| Mark { label: roi.class.clone(), ..mark }), place)?;
                }
            }
        }
    }
    Ok(None)
}
