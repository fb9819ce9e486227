//! Files and folders by their names.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

const READABLE: [&str; 16] = [
    "bmp", "gif", "jfif", "jpe", "jpeg", "jpg", "pam", "pbm", "pdf", "pgm", "png", "pnm", "ppm", "tif", "tiff", "webp",
];
/// Listed too, so that they are refused by name and not passed over in silence.
const UNREADABLE: [&str; 4] = ["avif", "heic", "heif", "jxl"];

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

/// The way from a file's folder to a photo, so that both can be moved together.
pub fn seen_from(file: &Path, photo: &Path) -> PathBuf {
    let folder = |path: &Path| Path::new(".").join(path.parent()?).canonicalize().ok();
    let way = || {
        let (from, to) = (folder(file)?, folder(photo)?);
        let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
        let up = from.components().skip(shared).map(|_| Component::ParentDir);
        // Another drive shares nothing.
        let way: PathBuf = if shared == 0 { to } else { up.chain(to.components().skip(shared)).collect() };
        Some(way.join(photo.file_name()?))
    };
    way().unwrap_or_else(|| photo.to_owned())
}

/// Cellpose keeps `STEM_masks.tif` beside `STEM.tif` or `STEM_img.tif`. The paths that such a mask's photo may have,
/// without their extensions; none for another file.
pub(crate) fn photos_of_mask(file: &Path) -> impl Iterator<Item = PathBuf> {
    let stem = file.file_stem().and_then(OsStr::to_str).and_then(|stem| stem.strip_suffix("_masks"));
    let stem = stem.map(|stem| stem.strip_suffix("_cp").unwrap_or(stem));
    stem.into_iter().flat_map(|stem| ["", "_img"].map(|end| file.with_file_name(format!("{stem}{end}"))))
}
