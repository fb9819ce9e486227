//! The files that a search for photos looks through.

use std::path::{Path, PathBuf};

use crate::listing::is_foreign;
use crate::paths::{above, files_below, is_image};
use crate::{foreign, instances, list_images};

/// A photo beside the labels' folder lies in a neighbouring folder, or in a split of that.
const NEIGHBOUR_DEPTH: usize = 3;
/// What lies beside may be a whole disk.
const MOST_NEIGHBOURS: usize = 1_000_000;
/// Pictures in these are labels or previews, and named like the photos.
const NOT_PHOTOS: [&str; 4] = ["segmentation", "visualization", "masks", "panoptic"];

#[derive(Default)]
pub(super) struct Listing {
    pub(super) photos: Vec<PathBuf>,
    /// Whether they lie beside the labels' folder, as that has none.
    pub(super) is_of_neighbours: bool,
    /// Images and videos that are not read: in and below that folder, and beside it.
    pub(super) foreign: Vec<PathBuf>,
    pub(super) foreign_beside: Vec<PathBuf>,
}

impl Listing {
    pub(super) fn of(home: &Path) -> Self {
        let mut listing = Self::default();
        let bare = |path: PathBuf| path.strip_prefix(".").map_or(path.clone(), Path::to_owned);
        for listed in list_images(Path::new(".").join(home)) {
            match listed {
                Ok(path) => listing.photos.extend(Some(bare(path)).filter(|path| is_photo(home, path))),
                Err(error) => listing.foreign.extend(is_foreign(&error).then(|| bare(error.path))),
            }
        }
        listing.is_of_neighbours = listing.photos.is_empty();
        if listing.is_of_neighbours {
            let parent = above(home);
            for file in files_below(&parent, NEIGHBOUR_DEPTH).take(MOST_NEIGHBOURS) {
                if is_photo(&parent, &file) {
                    listing.photos.push(file);
                } else if foreign::refusal(&file).is_some() {
                    listing.foreign_beside.push(file);
                }
            }
        }
        listing
    }
}

fn is_photo(root: &Path, path: &Path) -> bool {
    let folders = path.strip_prefix(root).unwrap_or(path).iter().rev().skip(1);
    let mut folders = folders.map(|folder| folder.to_string_lossy().to_lowercase());
    is_image(path)
        && !folders.any(|folder| folder == instances::FOLDER || NOT_PHOTOS.iter().any(|word| folder.contains(word)))
}
