//! The mask of a photo, and the instance mask that a parse writes beside it.

use std::path::{Path, PathBuf};

use crate::{Error, Instances, Note, ReadSettings, read_image_with};

#[derive(Debug, Clone)]
pub(super) struct MaskFile {
    pub(super) path: PathBuf,
    /// The file of the same name in `instances/`.
    pub(super) instances: Option<PathBuf>,
    pub(super) class: Option<String>,
    /// The page of the photo that it labels, from 1.
    pub(super) page: usize,
    /// Which plane of its file it is, if that is a stack.
    pub(super) plane: Option<usize>,
}

impl MaskFile {
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.path).chain(&self.instances).map(PathBuf::as_path)
    }

    /// Instances tell touching objects apart, and so are read unless only the mask has been corrected.
    pub(super) fn choose(&self, max_pixels: u64, notes: &mut Vec<Note>) -> Result<&Path, Error> {
        let Some(file) = &self.instances else { return Ok(&self.path) };
        let Some(found) = Instances::read_untouched(file, max_pixels).map_err(|cause| Error::new(file, cause))? else {
            notes.push(Note::new(file, "read in place of the file of its name in masks/"));
            return Ok(file);
        };
        let mask = read_image_with(&self.path, &ReadSettings { max_pixels, ..ReadSettings::default() })?;
        let is_same = found.is_merged_in(&mask);
        notes.extend((!is_same).then(|| Note::new(&self.path, "corrected, and so read in place of instances/")));
        Ok(if is_same { file } else { &self.path })
    }
}
