//! Finding the images in a folder.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::results::{drawn_pictures, has_parses};
use crate::{Cause, Error};

const READABLE: [&str; 15] =
    ["bmp", "gif", "jfif", "jpe", "jpeg", "jpg", "pam", "pbm", "pgm", "png", "pnm", "ppm", "tif", "tiff", "webp"];
/// Listed too, so that they are refused by name and not passed over in silence.
const UNREADABLE: [&str; 5] = ["avif", "heic", "heif", "jxl", "pdf"];

/// The images that a path stands for: a file itself, or those at any depth of a folder, in name order.
///
/// In folders, hidden files and those without an image's extension are passed over, and so is a `masks` or `labels`
/// folder that lies beside an `images` folder or a `parses.jsonl`, and what `aog check` drew into a subfolder.
/// What cannot be listed takes its place in the order as an error.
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
        let holds_masks = is_named(place, &["masks", "labels"])
            && (subfolder(&above(place), "images").is_some() || has_parses(&above(place)));
        entry.depth() == 0 || !(is_hidden(name) || holds_masks || drawn.contains(place))
    };
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let found: Vec<_> = entries
        .filter_map(|entry| match entry {
            Ok(entry) => (entry.file_type().is_file() && is_image(entry.path())).then(|| Ok(entry.into_path())),
            Err(error) => {
                let at = error.path().unwrap_or(path).to_owned();
                // Only a link back to a parent has no system error, and its images are listed already.
                error.into_io_error().map(|error| Err(Error::new(at, error)))
            }
        })
        .collect();
    if found.is_empty() { vec![Err(Error::new(path, Cause::NoImages))] } else { found }
}

pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// The files down to `depth` levels below a folder, in name order, without hidden ones and what cannot be listed.
pub(crate) fn files_below(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let is_here = folder.as_os_str().is_empty();
    let walk = WalkDir::new(if is_here { Path::new(".") } else { folder }).follow_links(true).max_depth(depth);
    let entries = walk.sort_by_file_name().into_iter().filter_entry(|it| it.depth() == 0 || !is_hidden(it.file_name()));
    let files = entries.flatten().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files.map(move |file| file.strip_prefix(".").ok().filter(|_| is_here).map_or(file.clone(), Path::to_owned))
}

/// The folder of this name in `parent`, in lower case, capitalised or in upper case.
pub(crate) fn subfolder(parent: &Path, name: &str) -> Option<PathBuf> {
    let (first, rest) = name.split_at(1);
    let spellings = [name.to_owned(), name.to_lowercase(), first.to_uppercase() + rest, name.to_uppercase()];
    spellings.into_iter().map(|name| parent.join(name)).find(|folder| folder.is_dir())
}

/// The folder that a folder lies in, even if its path does not spell that out.
pub(crate) fn above(folder: &Path) -> PathBuf {
    folder.file_name().and(folder.parent()).map_or_else(|| folder.join(".."), Path::to_owned)
}

pub(crate) fn is_named(path: &Path, names: &[&str]) -> bool {
    path.file_name().is_some_and(|name| names.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub(crate) fn is_image(path: &Path) -> bool {
    has_extension(path, &READABLE) || has_extension(path, &UNREADABLE)
}
