//! Tells the files that `aog parse` writes in formats of labels from true labels.

use std::path::Path;

use super::{imagej, labelme, tps};
use crate::paths::{has_extension, is_named};
use crate::results::has_parses;
use crate::text;

/// The files that hold something of every image, and how each begins.
const BEGINNINGS: [(&str, &str); 5] = [
    ("objects.csv", "image,page,object,label,score,"),
    ("counts.csv", "image,page,total,"),
    ("keypoints.csv", "image,page,object,label,point,x,y,visible,score"),
    ("deeplabcut.csv", "scorer,aog,"),
    ("coco.json", "["),
];

/// The output folder of the parse that wrote a file.
pub(super) fn results_folder(file: &Path) -> Option<&Path> {
    let is_shared =
        BEGINNINGS.iter().any(|(name, start)| is_named(file, &[name]) && text::start(file).starts_with(start))
            || is_named(file, &["landmarks.tps"]) && tps::is_from_parse(file);
    let above = |name: &str, extension: &str| {
        file.ancestors()
            .find(|folder| is_named(folder, &[name]))?
            .parent()
            .filter(|_| has_extension(file, &[extension]))
    };
    if is_shared {
        return file.parent();
    }
    // ImageJ saves a corrected set without our mark.
    let of_rois = || above("imagej", "zip").filter(|folder| has_parses(folder) || imagej::is_untouched_rois(file));
    above("labelme", "json").filter(|_| labelme::is_from_parse(file)).or_else(of_rois)
}
