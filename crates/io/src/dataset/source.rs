//! Files of one format, and the choice of their reader.

use std::path::{Path, PathBuf};

use super::found::results_folder;
use super::kind::{Kind, kind_of};
use super::labelling::Labelling;
use super::{coco, deeplabcut, dlib, imagej, labelme, table, tps, voc, yolo};
use crate::{Cause, Error, Note, ReadSettings};

pub(super) struct Source {
    pub(super) kind: Kind,
    /// What the user named.
    data: PathBuf,
    pub(super) files: Vec<PathBuf>,
    /// Whether no other labels are read beside it.
    pub(super) is_alone: bool,
}

impl Source {
    pub(super) fn new(kind: Kind, data: &Path, files: Vec<PathBuf>) -> Self {
        Self { kind, data: data.to_owned(), files, is_alone: true }
    }

    pub(super) fn read(&self, settings: &ReadSettings) -> Result<Labelling, Error> {
        let Self { kind, data, files, is_alone } = self;
        let file = files.first().unwrap_or(data);
        let folder = if data.is_dir() { data } else { data.parent().unwrap_or(data) };
        let read = match kind {
            Kind::Corrections => Ok(labelme::read(folder, files, false, settings)),
            Kind::LabelMe => Ok(labelme::read(folder, files, *is_alone, settings)),
            Kind::Voc => Ok(voc::read(folder, files, data.is_dir(), settings)),
            Kind::VocList => voc::read_listed(file, settings),
            Kind::Coco => coco::read(file, settings),
            Kind::Dlib => dlib::read(file),
            Kind::YoloConfig => yolo::read_configured(file, settings),
            Kind::YoloLines => Ok(yolo::read_folder(folder, files, data.is_dir())?),
            Kind::Table => table::read(file),
            Kind::DeepLabCut => Ok(deeplabcut::read(files)),
            Kind::Tps => tps::read(file),
            Kind::ImageJ => Ok(imagej::read(folder, files)),
        };
        let mut labelling = read.map_err(|cause| Error::new(file, cause))?;
        if labelling.photos.is_empty() && labelling.reviews.untouched == 0 && labelling.problems.len() == 1 {
            return Err(labelling.problems.swap_remove(0));
        }
        if matches!(kind, Kind::Table | Kind::Tps | Kind::DeepLabCut) && results_folder(file).is_some() {
            let words = "it holds a model's finds, which are all read as labels, checked or not; `aog export --reviewed` keeps to the checked ones";
            labelling.notes.push(Note::new(file, words));
        }
        labelling.sources.extend_from_slice(files);
        Ok(labelling)
    }
}

/// Whether anything is labelled in a file. Its start alone may mislead, as any JSON can have a key `images`.
pub(super) fn has_labels(file: &Path) -> bool {
    /// A file that begins like annotations and is longer than this is taken for them unread.
    const MOST_BYTES_TO_TRY: u64 = 1 << 20;
    let Some(kind) = kind_of(file).filter(|&kind| kind != Kind::VocList) else { return false };
    let source = Source::new(kind, file, vec![file.to_owned()]);
    // Labels in another encoding cannot be read, and are somebody's work all the same.
    let is_unreadable = |error: Error| matches!(error.cause, Cause::Encoding { .. });
    file.metadata().is_ok_and(|it| it.len() > MOST_BYTES_TO_TRY)
        || source.read(&ReadSettings::default()).map_or_else(is_unreadable, |labelling| !labelling.photos.is_empty())
}
