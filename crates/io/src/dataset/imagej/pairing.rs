//! Which photo and page a ROI was drawn on. Its file says neither, so names must tell.

use std::path::{Path, PathBuf};

use super::header::PHOTO;
use super::roi::Roi;
use crate::dataset::photos::PhotoFinder;
use crate::decode::tiff_notes;
use crate::paths::{files_below, is_image};
use crate::{Cause, count_pages};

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

/// How the pages of a photo's file are ordered.
pub(super) struct Stack {
    is_single: bool,
    channels: usize,
    slices: usize,
}

impl Stack {
    pub(super) fn of(photo: &Path) -> Self {
        let notes = tiff_notes(photo);
        let count = |key: &str| notes.as_ref().and_then(|it| it.of_imagej(key)?.parse().ok()).unwrap_or(1);
        Self { is_single: count_pages(photo) == 1, channels: count("channels"), slices: count("slices") }
    }

    /// From 1. Channels run fastest, and then slices.
    pub(super) fn page(&self, roi: &Roi) -> usize {
        let [channel, slice, frame] = roi.stack_position.map(|place| place.saturating_sub(1));
        let planes = frame.saturating_mul(self.slices).saturating_add(slice);
        match roi.position {
            _ if self.is_single => 1,
            0 => planes.saturating_mul(self.channels).saturating_add(channel + 1),
            position => position,
        }
    }
}
