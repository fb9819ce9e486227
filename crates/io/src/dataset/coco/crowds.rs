//! Whether `iscrowd` means a crowd. Datumaro, which exports for CVAT, sets it on every mask that is in run lengths.

use std::path::Path;

use serde_json::Value;

use crate::Note;
use crate::dataset::json::flag;
use crate::dataset::labelling::Labelling;

/// What the annotations of one file show of their `iscrowd`.
#[derive(Default)]
pub(super) struct Crowds {
    /// The marks that nothing else has ignored: the place of each one's photo, and its own in that.
    marks: Vec<(usize, usize)>,
    /// Whether it is anywhere set without run lengths, or unset with them.
    is_chosen: bool,
    has_others: bool,
    /// COCO's own crowds are its only run lengths too, but have none of CVAT's attributes.
    is_from_cvat: bool,
}

impl Crowds {
    pub(super) fn see(&mut self, iscrowd: &Value, segmentation: &Value, attributes: &Value) {
        self.is_chosen |= flag(iscrowd) != segmentation.get("counts").is_some();
        self.has_others |= !flag(iscrowd);
        self.is_from_cvat |= flag(iscrowd) && attributes.get("occluded").is_some();
    }

    pub(super) fn add(&mut self, photo: usize, mark: usize) {
        self.marks.push((photo, mark));
    }

    pub(super) fn settle(self, file: &Path, labelling: &mut Labelling) {
        if self.marks.is_empty() || self.is_chosen || self.has_others && !self.is_from_cvat {
            return;
        }
        self.marks.into_iter().for_each(|(photo, mark)| labelling.photos[photo].1.marks[mark].is_ignored = false);
        let words =
            "every mask has `iscrowd`, as CVAT writes them, so they are read as objects; `ignore` marks a crowd";
        labelling.notes.push(Note::new(file, words));
    }
}
