//! Where a path leads, however it is spelled.

use std::path::{Component, Path, PathBuf};

/// The same for every name of a file.
#[cfg(unix)]
pub(super) type Identity = (u64, u64);
#[cfg(not(unix))]
pub(super) type Identity = PathBuf;

/// Only of a regular file: writing to a pipe or a device replaces nothing.
#[cfg(unix)]
pub(super) fn identity(file: &Path) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    file.metadata().ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()))
}

#[cfg(not(unix))]
pub(super) fn identity(file: &Path) -> Option<Identity> {
    file.canonicalize().ok().filter(|it| it.is_file())
}

/// An absolute path without links or `..`, as it will be once its missing folders are made.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| walk(path, |place| place.canonicalize().unwrap_or(place)))
}

/// An absolute path without `..`, in which links keep their names.
pub(super) fn spelled(path: &Path) -> PathBuf {
    walk(path, std::convert::identity)
}

fn walk(path: &Path, follow: fn(PathBuf) -> PathBuf) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.components().fold(PathBuf::new(), |place, step| match step {
        Component::ParentDir => place.parent().unwrap_or(&place).to_owned(),
        Component::Normal(name) => follow(place.join(name)),
        _ => place.join(step),
    })
}
