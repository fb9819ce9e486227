//! Reading the backgrounds, less the photos that are known to show objects.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use aog_io::{Note, file_checksum};

use super::thumbnails::Fingerprint;
use crate::Image;
use crate::error::{Result, bail, ensure};
use crate::pages::{Page, list_pages};
use crate::session::{Session, Skip};

/// The images of `--background`, which are yet to be read.
pub(super) struct Backgrounds<'a> {
    folders: &'a [PathBuf],
    pages: Vec<Page>,
    /// Those that show an object after all, each with the photo that it is a copy of.
    copies: Vec<(Page, String)>,
}

impl<'a> Backgrounds<'a> {
    pub(super) fn list(folders: &'a [PathBuf], session: &Session) -> Result<Self> {
        // A model trained without them would look sound, and accept too much.
        let mut pages = Vec::new();
        for folder in folders {
            ensure!(folder.exists(), "{}: no such file or folder", folder.display());
            let listed = list_pages(std::slice::from_ref(folder), session)?;
            ensure!(!listed.is_empty(), "{}: no background image could be read", folder.display());
            pages.extend(listed);
        }
        Ok(Self { folders, pages, copies: Vec::new() })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.folders.is_empty()
    }

    /// Leaves out those whose files have the bytes of one of the `photos`, which need not be decoded for that.
    pub(super) fn leave_out(&mut self, photos: &[Page]) {
        let length = |file: &Path| file.metadata().ok().map(|it| it.len());
        let mut by_length = HashMap::<_, Vec<_>>::new();
        photos.iter().for_each(|photo| by_length.entry((length(&photo.file), photo.number)).or_default().push(photo));
        let mut checksums = HashMap::new();
        let mut checksum = |file: &Path| *checksums.entry(file.to_owned()).or_insert_with(|| file_checksum(file));
        self.pages.retain(|page| {
            let mut alike = by_length.get(&(length(&page.file), page.number)).into_iter().flatten();
            let original = alike.find(|it| checksum(&page.file).is_some_and(|own| checksum(&it.file) == Some(own)));
            self.copies.extend(original.map(|photo| (page.clone(), photo.to_string())));
            original.is_none()
        });
    }

    /// Reads those that `choose` picks by their number and that are like none of the `photos`, and passes each through
    /// `prepare` before the next is held.
    pub(super) fn read(
        mut self,
        photos: &[Fingerprint],
        choose: impl FnOnce(usize) -> Vec<usize>,
        prepare: fn(Image) -> Image,
        session: &Session,
    ) -> Result<Vec<Image>> {
        let read = |&index: &usize| {
            let page = &self.pages[index];
            let image = self.pages[index].read(&session.reading)?;
            let copy = Fingerprint::find(photos, &image).map(|photo| (page.clone(), photo.name.clone()));
            Ok::<_, Skip>(copy.map_or_else(|| Ok(prepare(image)), Err))
        };
        let mut images = Vec::new();
        for image in session.collect("reading backgrounds", &choose(self.pages.len()), read)? {
            images.extend(image.map_err(|copy| self.copies.push(copy)));
        }
        match (self.folders.first().filter(|_| images.is_empty()), self.copies.first()) {
            (Some(folder), Some((copy, photo))) => bail!(
                "{}: no background is left, as they are the photos to learn from ({copy} is {photo}); \
                 --background is for images without the object",
                folder.display()
            ),
            (Some(folder), None) => bail!("{}: no background image could be read", folder.display()),
            (None, _) => {}
        }
        let words = "left out of the backgrounds, for being among the photos that show the object";
        session.warn_of(&self.copies.iter().map(|(copy, _)| Note::new(&copy.file, words)).collect::<Vec<_>>());
        Ok(images)
    }
}
