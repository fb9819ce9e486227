//! Which photo and page a ROI was drawn on. Its file says neither, so names must tell.

use std::path::{Path, PathBuf};

use super::header::PHOTO;
use super::roi::Roi;
use crate::Cause;
use crate::dataset::photos::PhotoFinder;
use crate::decode::Stack;
use crate::paths::{files_below, is_image};

/// What people and programs add to a photo's name, the longest first.
const AFFIXES: [&str; 3] = ["roiset", "rois", "roi"];

pub(super) fn photo(file: &Path, rois: &[Roi], finder: &PhotoFinder) -> Result<PathBuf, Cause> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let folder = file.parent().unwrap_or(Path::new(""));
    let written = rois.iter().find_map(|roi| roi.property(PHOTO));
    // The set may have been saved anew for another photo.
    let is_named_after =
        |photo: &&str| Path::new(photo).file_stem().is_some_and(|it| stem.starts_with(&*it.to_string_lossy()));
    let named = |name: &str| finder.find_for(&file.with_file_name(format!("{name}.zip")), None, false);
    let found = match written.filter(is_named_after) {
        Some(written) => finder.find_for(file, Some(written), true),
        None => named(&stem),
    };
    found.or_else(|cause| {
        let only_one = || {
            let mut photos = files_below(folder, 1).filter(|file| is_image(file));
            photos.next().filter(|_| photos.next().is_none())
        };
        let like_folder = || named(without_affix(folder.file_name()?.to_str()?)).ok();
        // Only a name such as `RoiSet` or `0012-0345` leaves the photo open.
        let bare = without_affix(&stem);
        let is_open = bare.is_empty() || file.extension().is_some_and(|it| it.eq_ignore_ascii_case("roi"));
        let guess = named(bare).ok().or_else(|| is_open.then(|| only_one().or_else(like_folder)).flatten());
        guess.ok_or_else(|| match cause {
            Cause::PhotoNotFound(_) => Cause::at("its photo", "none has its name; call the ROIs of `a.tif` `a.zip`"),
            other => other,
        })
    })
}

fn without_affix(name: &str) -> &str {
    let lower = name.to_ascii_lowercase();
    let without = |affix: &&str| match (lower.strip_suffix(affix), lower.strip_prefix(affix)) {
        (Some(start), _) => Some(&name[..start.len()]),
        (None, end) => end.map(|_| &name[affix.len()..]),
    };
    AFFIXES.iter().find_map(without).map_or(name, |rest| rest.trim_matches(['_', '-', '.', ' ']))
}

/// From 1. ImageJ's positions count channels fastest, and then slices.
pub(super) fn page(roi: &Roi, stack: Stack) -> usize {
    let [_, slice, frame] = roi.stack_position.map(|place| place.saturating_sub(1));
    let is_placed = stack.channels > 1 && roi.stack_position != [0; 3];
    match roi.position {
        _ if stack.pages() == 1 => 1,
        position if position > 0 && !is_placed => (position - 1) / stack.channels + 1,
        _ => frame.saturating_mul(stack.slices).saturating_add(slice + 1),
    }
}
