//! Finding the images in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use aog_vision::conventions::natural_order;
use walkdir::WalkDir;

use crate::paths::{above, is_hidden, is_image, is_named, photos_of_mask, subfolder};
use crate::results::{drawn_pictures, has_export, has_parses};
use crate::{Cause, Error, foreign, instances};

/// The images that a path stands for: a file itself, or those at any depth of a folder, in natural order.
///
/// In folders, hidden files and those without an image's extension are passed over, and so is a `masks`, `instances` or
/// `labels` folder that lies beside an `images` folder or a `parses.jsonl`, and what `aog check` or `aog export` put into a subfolder.
/// So are Cellpose's masks beside their photos. What cannot be listed takes its place in the order as an error,
/// and so does an image or a video of a kind that is not read, unless an image of its name lies beside it.
pub fn list_images(path: impl AsRef<Path>) -> Vec<Result<PathBuf, Error>> {
    let path = path.as_ref();
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let mut drawn = HashSet::new();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let place = entry.path();
        let name = entry.file_name();
        if entry.depth() > 0 && entry.file_type().is_dir() {
            drawn.extend(drawn_pictures(place));
        }
        let holds_masks = is_named(place, &["masks", instances::FOLDER, "labels"])
            && (subfolder(&above(place), "images").is_some() || has_parses(&above(place)));
        let is_export = entry.file_type().is_dir() && has_export(place);
        entry.depth() == 0 || !(is_hidden(name) || holds_masks || drawn.contains(place) || is_export)
    };
    let by_name = |one: &walkdir::DirEntry, other: &walkdir::DirEntry| {
        let [one, other] = [one, other].map(walkdir::DirEntry::file_name);
        natural_order(&one.to_string_lossy(), &other.to_string_lossy()).then(one.cmp(other))
    };
    let entries = WalkDir::new(path).follow_links(true).sort_by(by_name).into_iter().filter_entry(is_wanted);
    let mut found: Vec<_> = entries
        .filter_map(|entry| match entry {
            Ok(entry) if !entry.file_type().is_file() => None,
            Ok(entry) if is_image(entry.path()) => Some(Ok(entry.into_path())),
            Ok(entry) => foreign::refusal(entry.path()).map(|cause| Err(Error::new(entry.path(), cause))),
            Err(error) => {
                let at = error.path().unwrap_or(path).to_owned();
                // Only a link back to a parent has no system error, and its images are listed already.
                error.into_io_error().map(|error| Err(Error::new(at, error)))
            }
        })
        .collect();
    let stems: HashSet<_> = found.iter().flatten().map(|file| file.with_extension("")).collect();
    found.retain(|file| match file {
        Ok(file) => !photos_of_mask(file).any(|photo| stems.contains(&photo)),
        Err(Error { path, cause: Cause::Foreign { .. } }) => !stems.contains(&path.with_extension("")),
        Err(_) => true,
    });
    if found.is_empty() { vec![Err(Error::new(path, Cause::NoImages))] } else { found }
}

/// Whether it names an image or a video of a kind that is not read.
pub(crate) fn is_foreign(error: &Error) -> bool {
    matches!(error.cause, Cause::Foreign { .. })
}
