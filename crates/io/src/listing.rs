//! Finding the images in a folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Cause, Error};

const READABLE: [&str; 15] =
    ["bmp", "gif", "jfif", "jpe", "jpeg", "jpg", "pam", "pbm", "pgm", "png", "pnm", "ppm", "tif", "tiff", "webp"];
/// Listed too, so that they are refused by name and not passed over in silence.
const UNREADABLE: [&str; 4] = ["avif", "heic", "heif", "jxl"];

/// The images that a path stands for: a file itself, or those at any depth of a folder, in name order.
///
/// In folders, hidden files and those without an image's extension are passed over, and so is a `masks` or `labels`
/// folder that lies beside an `images` folder. What cannot be listed takes its place in the order as an error.
pub fn list_images(path: impl AsRef<Path>) -> Vec<Result<PathBuf, Error>> {
    let path = path.as_ref();
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_wanted = |entry: &walkdir::DirEntry| {
        let holds_masks = ["masks", "labels"].iter().any(|name| entry.file_name() == *name)
            && entry.path().with_file_name("images").is_dir();
        entry.depth() == 0 || !(is_hidden(entry.file_name()) || holds_masks)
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

fn is_image(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    READABLE.iter().chain(&UNREADABLE).any(|known| extension.eq_ignore_ascii_case(known))
}
