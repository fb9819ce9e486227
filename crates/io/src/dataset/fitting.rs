//! Lays labels on their photo once that is read, and keeps what there is to say of it.

use std::path::Path;

use aog_vision::{Annotation, Rect};

use super::frame::{Frame, is_turn_known, turn_to_fit};
use super::mark::Marks;
use super::units;
use crate::turn::{Size, Turn};
use crate::{Cause, Error, Note};

/// A photo while its labels are fitted to it.
pub(super) struct Fitting<'a> {
    pub(super) path: &'a Path,
    pub(super) size: Size,
    pub(super) exif: Turn,
    pub(super) problems: Vec<Error>,
    pub(super) notes: Vec<Note>,
}

impl Fitting<'_> {
    /// The turn that lays a picture of labels on the photo.
    pub(super) fn turn(&mut self, file: &Path, size: Size) -> Result<Turn, Error> {
        self.note_unknown_turn(Some(size));
        let misfit = || Error::new(file, Cause::MaskShape { mask: size, photo: self.size });
        turn_to_fit(size, self.size, self.exif).ok_or_else(misfit)
    }

    /// Each mark that lies in the photo, and whether it is ignored.
    pub(super) fn fit(&mut self, marks: &Marks) -> Result<Vec<(Annotation, bool)>, Error> {
        let mut frame = Frame::new(marks, self.size, self.exif).map_err(|cause| Error::new(self.path, cause))?;
        if let Some(scale) = units::divisor(marks, self.size).map_err(|cause| Error::new(&marks.file, cause))? {
            frame.divide(scale);
            self.notes.push(Note::new(&marks.file, "its coordinates are real lengths, and are divided by `SCALE`"));
        }
        let mut fitted = Vec::new();
        for mark in &marks.marks {
            match frame.annotation(mark) {
                Ok(annotation) => fitted.push((annotation, mark.is_ignored)),
                Err(fault) => self.problems.push(Error::new(&marks.file, Cause::at(&mark.place, fault))),
            }
        }
        if !marks.marks.is_empty() {
            self.note_unknown_turn(marks.size);
        }
        // Without its objects the photo would pass for one that is known to hold none.
        match fitted.iter().all(|(_, is_ignored)| *is_ignored) && !self.problems.is_empty() {
            true => Err(self.problems.swap_remove(0)),
            false => Ok(fitted),
        }
    }

    /// Where only some classes were gone over, the whole photo stands for each of those.
    pub(super) fn counter_examples(&self, marks: &Marks, is_complete: bool) -> Result<Vec<Annotation>, Error> {
        let frame = Frame::new(marks, self.size, self.exif).map_err(|cause| Error::new(self.path, cause))?;
        let whole = Rect::new(0.0, 0.0, self.size.0 as f32, self.size.1 as f32);
        let classes = marks.reviewed.iter().flatten().filter(|_| !is_complete);
        let boxes = marks.counter_examples.iter().flat_map(|mark| frame.annotation(mark));
        Ok(boxes.chain(classes.flat_map(|class| Annotation::from_box(class, whole))).collect())
    }

    fn note_unknown_turn(&mut self, size: Option<Size>) {
        if !is_turn_known(size, self.exif) {
            self.notes.push(Note::new(
                self.path,
                "EXIF turns this photo, and the labels' size does not tell whether they were drawn before or after \
                 that; they are laid on the upright photo",
            ));
        }
    }
}
