//! What annotation files say, in the one form that every reader gives, and how its classes are settled.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use aog_vision::{Keypoint, Keypoints};
use unicode_normalization::UnicodeNormalization;

use super::classes::{UNNAMED_CLASS, check_known};
use super::mark::{Mark, Marks};
use super::photos::composed;
use crate::{Cause, Error, Note, ReadSettings};

/// Whether a box of this label holds no object of any class. Only one name does: `not ripe` may be a class beside `ripe`.
pub(super) fn denies(label: &str) -> bool {
    label.trim().replace(['_', '-'], " ").eq_ignore_ascii_case("not this")
}

#[derive(Default)]
pub(super) struct Labelling {
    pub(super) format: &'static str,
    /// Classes and parts that the files declare, though they may not use them.
    pub(super) labels: BTreeSet<String>,
    /// The names of points in their order, where the files declare them.
    pub(super) point_names: Vec<String>,
    /// Where each photo is, or why it was not found.
    pub(super) photos: Vec<(Result<PathBuf, Cause>, Marks)>,
    pub(super) problems: Vec<Error>,
    pub(super) notes: Vec<Note>,
    /// The files that it was read from.
    pub(super) sources: Vec<PathBuf>,
    /// Whether every pixel that has a class was outlined, so that the others are void.
    pub(super) covers_all: bool,
    pub(super) is_unnamed: bool,
    pub(super) reviews: Reviews,
    /// The classes of the parses that were corrected.
    pub(super) searched: BTreeSet<String>,
}

/// The files for LabelMe and ImageJ, from a parse, that were met among labels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reviews {
    /// Those that a person has corrected, or confirmed as they are.
    pub reviewed: usize,
    /// The others, which are predictions and are not read.
    pub untouched: usize,
}

impl Labelling {
    pub(super) fn new(format: &'static str) -> Self {
        Self { format, ..Self::default() }
    }

    pub(super) fn report(&mut self, file: &Path, outcome: Result<(), Cause>) {
        self.problems.extend(outcome.err().map(|cause| Error::new(file, cause)));
    }

    pub(super) fn declare_point(&mut self, name: &str) {
        if !self.point_names.iter().any(|known| known == name) {
            self.point_names.push(name.to_owned());
        }
    }

    pub(super) fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.photos.iter().flat_map(|(_, photo)| &photo.marks)
    }

    pub(super) fn marks_mut(&mut self) -> impl Iterator<Item = &mut Mark> {
        self.photos.iter_mut().flat_map(|(_, photo)| &mut photo.marks)
    }

    /// Where no point at all is visible, the tool wrote 1 for every point that was labelled.
    pub(super) fn reveal_if_all_hidden(&mut self) {
        let objects = self.marks().flat_map(|mark| &mark.keypoints);
        if objects.flat_map(Keypoints::points).flatten().any(|point| point.visible) {
            return;
        }
        for object in self.marks_mut().flat_map(|mark| &mut mark.keypoints) {
            let points = object.points().iter().map(|point| point.map(|point| Keypoint::new(point.position, true)));
            if let Ok(revealed) = Keypoints::new(object.skeleton().clone(), points.collect()) {
                *object = revealed;
            }
        }
    }

    /// Names the classes, and keeps those that the settings pick.
    pub(super) fn settle(&mut self, data: &Path, settings: &ReadSettings) -> Result<(), Cause> {
        self.set_counter_examples_apart();
        self.labels = self.labels.iter().map(composed).collect();
        self.marks_mut().filter(|mark| !mark.label.is_ascii()).for_each(|mark| mark.label = composed(&mark.label));
        let wanted: Vec<_> = settings.classes.iter().map(composed).collect();
        let is_nameless = |mark: &Mark| mark.label.is_empty() && !mark.is_ignored;
        self.is_unnamed = self.marks().any(is_nameless) && self.marks().all(|mark| mark.label.is_empty());
        let name = match (self.is_unnamed, &wanted[..]) {
            (true, [name]) => name,
            (true, [_, _, ..]) => return Err(Cause::SingleClass),
            _ => UNNAMED_CLASS,
        };
        self.marks_mut().filter(|mark| is_nameless(mark)).for_each(|mark| name.clone_into(&mut mark.label));
        let used: BTreeSet<&str> = self.marks().map(|mark| mark.label.as_str()).filter(|it| !it.is_empty()).collect();
        let notes = lookalikes(&used, data);
        let used = used.iter().map(|&it| it.to_owned()).collect::<Vec<_>>();
        self.labels.extend(used);
        self.notes.extend(notes);
        self.keep_classes(&wanted)?;
        self.rename_false_parts();
        Ok(())
    }

    fn set_counter_examples_apart(&mut self) {
        self.labels.retain(|label| !denies(label));
        for (_, Marks { marks, counter_examples, .. }) in &mut self.photos {
            let denied = marks.extract_if(.., |mark| denies(&mark.label));
            counter_examples.extend(denied.map(|mark| Mark::new(mark.place, "", mark.bounds)));
        }
    }

    fn keep_classes(&mut self, wanted: &[String]) -> Result<(), Cause> {
        if wanted.is_empty() {
            return Ok(());
        }
        let classes = self.labels.iter().filter(|label| class_of(&self.labels, label) == *label);
        // A name with a slash may be given as it is in the file, or as it is shown.
        check_known(wanted, classes.flat_map(|class| [class.clone(), class.replace('/', "-")]).collect())?;
        let is_picked = |class: &str| wanted.iter().any(|name| name == class || *name == class.replace('/', "-"));
        for (_, photo) in &mut self.photos {
            let before = photo.marks.len();
            photo.marks.retain(|mark| mark.label.is_empty() || is_picked(class_of(&self.labels, &mark.label)));
            photo.holds_more |= photo.marks.len() < before;
        }
        Ok(())
    }

    /// A name such as Pascal's `tv/monitor` is a part of no class, and models would take it for one.
    fn rename_false_parts(&mut self) {
        for mark in self.photos.iter_mut().flat_map(|(_, photo)| &mut photo.marks) {
            let class = class_of(&self.labels, &mark.label);
            if class.contains('/') {
                mark.label = class.replace('/', "-") + &mark.label[class.len()..];
            }
        }
    }

    /// Tools for boxes export each one as an outline too, which a model would take for the object's shape. Parts are
    /// only ever boxes.
    pub(super) fn drop_needless_outlines(&mut self) {
        let is_shaped = |mark: &&Mark| match &mark.outline[..] {
            [] => false,
            [(only, true)] if only.is_box() => false,
            _ => mark.is_object(),
        };
        let shaped: BTreeSet<String> = self.marks().filter(is_shaped).map(|mark| mark.label.clone()).collect();
        let needless = self.marks_mut().filter(|mark| !mark.is_ignored && !shaped.contains(&mark.label));
        needless.for_each(|mark| mark.outline.clear());
    }
}

/// Names that differ only in case, spaces or a full stop are more often slips than classes; but `A` and `a` may be both.
fn lookalikes(labels: &BTreeSet<&str>, data: &Path) -> Vec<Note> {
    let mut first_of = BTreeMap::new();
    let twin = |&label: &&str| {
        let letters = label.nfkc().filter(|it| !it.is_whitespace() && !it.is_control() && !matches!(it, '.' | '_'));
        let other = first_of.insert(letters.flat_map(char::to_lowercase).collect::<String>(), label.to_owned())?;
        Some(Note::new(data, format!("{other:?} and {label:?} are two classes; if they are one, spell them alike")))
    };
    labels.iter().filter_map(twin).collect()
}

/// The declared class that `label` is a part of, or else `label` itself.
fn class_of<'a>(declared: &BTreeSet<String>, label: &'a str) -> &'a str {
    label.match_indices('/').map(|(at, _)| &label[..at]).find(|&whole| declared.contains(whole)).unwrap_or(label)
}
