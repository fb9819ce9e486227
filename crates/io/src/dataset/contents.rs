//! An open data set, and what it can tell without reading a photo.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use aog_vision::Skeleton;

use super::entry::Entry;
use super::labelling::Reviews;
use crate::{Error, Note};

/// The photos of a data set, each paired with its labels. Opening one reads no photo.
///
/// It is opened from an annotation file or a folder, in any of these formats: COCO, Pascal VOC, LabelMe, YOLO, dlib's
/// XML, a table of boxes or points, DeepLabCut, TPS, ImageJ's ROIs, `images/` with `masks/`, or `images/`
/// with `labels/`.
#[derive(Debug)]
pub struct Dataset {
    pub(super) format: &'static str,
    pub(super) entries: Vec<Entry>,
    pub(super) problems: Vec<Error>,
    pub(super) notes: Vec<Note>,
    /// The files of labels that were read in opening it.
    pub(super) sources: Vec<PathBuf>,
    /// Whether the data itself names its classes.
    pub(super) is_named: bool,
    pub(super) reviews: Reviews,
    /// The classes of the parses that were corrected.
    pub(super) searched: BTreeSet<String>,
}

impl Dataset {
    /// The [`format`](Self::format) of images that are each one object.
    pub const CROPS: &str = "crops";

    pub(super) fn new(format: &'static str, entries: Vec<Entry>, problems: Vec<Error>, notes: Vec<Note>) -> Self {
        Self {
            format,
            entries,
            problems,
            notes,
            sources: Vec::new(),
            is_named: true,
            reviews: Reviews::default(),
            searched: BTreeSet::new(),
        }
    }

    /// The name of its format, or of the first of several: `COCO`, `Pascal VOC`, `LabelMe`, `YOLO`, `dlib`, `table`, `DeepLabCut`, `TPS`,
    /// `ImageJ`, `masks`, `label images` or `crops`.
    pub fn format(&self) -> &'static str {
        self.format
    }

    /// The labelled photos and those known to hold no object, in name order within each set that it was joined from.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Its photos, masks and annotation files. One may come several times.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(PathBuf::as_path).chain(self.entries.iter().flat_map(Entry::files))
    }

    /// What was left out, such as a photo without a mask or a box without an area.
    pub fn problems(&self) -> &[Error] {
        &self.problems
    }

    /// The choices that were made where the files allowed several readings.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// How many of its files came from a parse.
    pub fn reviews(&self) -> Reviews {
        self.reviews
    }

    /// The names that the data itself gives to the classes read, in order; none when its one class has no name.
    /// Parts, such as `dog/ear`, are no classes.
    pub fn classes(&self) -> Vec<&str> {
        let named = self.entries.iter().filter(|_| self.is_named);
        named.flat_map(Entry::classes).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The names and bones of each class that has labelled keypoints.
    pub fn skeletons(&self) -> BTreeMap<&str, &Skeleton> {
        let objects = self.entries.iter().flat_map(Entry::marks).filter(|mark| mark.is_object());
        objects.filter_map(|mark| Some((mark.label.as_str(), &**mark.keypoints.as_ref()?.skeleton()))).collect()
    }

    /// Reads the y of every box, outline and point from the other edge of its photo, except in corrections of a parse.
    /// The note says why.
    pub fn flip_y(&mut self, note: Note) {
        self.notes.push(note);
        self.entries.iter_mut().for_each(Entry::flip_y);
    }

    /// A reviewed photo is complete only if its parse looked for all these classes, or they were added by hand.
    pub(super) fn settle_reviews(&mut self) {
        let classes: Vec<_> = self.classes().into_iter().map(str::to_owned).collect();
        self.entries.iter_mut().for_each(|entry| entry.settle_review(&classes));
    }

    /// Whether its labels are the classes of pixels, and not objects.
    pub fn has_scenes(&self) -> bool {
        self.entries.iter().any(Entry::has_scene)
    }

    /// Whether any of its objects come with masks, and not only with boxes.
    pub fn has_masks(&self) -> bool {
        self.entries.iter().any(Entry::has_masks)
    }
}
