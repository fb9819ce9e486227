//! Finds the photos that an annotation file names.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::{Cause, list_images};

pub(super) struct PhotoFinder {
    /// Where names usually start from, likeliest first. The first is the annotation file's own folder.
    folders: Vec<PathBuf>,
    /// The images below that folder by their file names, listed only if a name leads nowhere.
    below: OnceCell<BTreeMap<OsString, Vec<PathBuf>>>,
}

impl PhotoFinder {
    pub(super) fn new(file: &Path) -> Self {
        let home = file.parent().unwrap_or(Path::new(""));
        let parent = match home.file_name() {
            Some(_) => home.parent().unwrap_or(home).to_owned(),
            None => home.join(".."),
        };
        // COCO itself keeps the photos of `annotations/instances_val2017.json` in `val2017/`.
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let split = stem.rsplit('_').next().unwrap_or_default();
        let images = parent.join("images");
        let folders =
            vec![home.to_owned(), home.join("images"), parent.join(split), images.join(split), images, parent];
        Self { folders, below: OnceCell::new() }
    }

    pub(super) fn find(&self, name: &str) -> Result<PathBuf, Cause> {
        let path = PathBuf::from(name.replace('\\', "/"));
        let path = path.strip_prefix(".").unwrap_or(&path);
        if let Some(found) = self.folders.iter().map(|folder| folder.join(path)).find(|path| path.is_file()) {
            return Ok(found);
        }
        // Only the end of another machine's path can be expected to match, but a relative one must match whole:
        // `train/1.jpg` is not `test/1.jpg`.
        let is_foreign = path.has_root() || path.starts_with("..") || name.get(1..2) == Some(":");
        let namesakes = self.below.get_or_init(|| self.list()).get(path.file_name().unwrap_or_default());
        let mut fitting: Vec<_> =
            namesakes.into_iter().flatten().filter(|it| is_foreign || it.ends_with(path)).collect();
        let shared = |other: &Path| other.iter().rev().zip(path.iter().rev()).take_while(|(a, b)| a == b).count();
        let most = fitting.iter().map(|other| shared(other)).max();
        fitting.retain(|other| Some(shared(other)) == most);
        match fitting[..] {
            [] => Err(Cause::PhotoNotFound(name.to_owned())),
            [only] => Ok(only.clone()),
            [first, second, ..] => {
                Err(Cause::AmbiguousPhoto { name: name.to_owned(), places: [first.clone(), second.clone()] })
            }
        }
    }

    fn list(&self) -> BTreeMap<OsString, Vec<PathBuf>> {
        let home = if self.folders[0].as_os_str().is_empty() { Path::new(".") } else { &self.folders[0] };
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for path in list_images(home).into_iter().flatten() {
            by_name.entry(path.file_name().unwrap_or_default().to_owned()).or_default().push(path);
        }
        by_name
    }
}
