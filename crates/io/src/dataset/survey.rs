//! The files of labels in a folder, by their format.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::found::results_folder;
use super::kind::{Kind, kind_of, kind_of_named};
use super::{deeplabcut, imagej, labelme, voc};
use crate::paths::{files_below, has_extension, is_image, subfolder};
use crate::results::{has_export, has_parses};
use crate::text;

/// Deep enough for `export/labels/train/camera/1.txt`.
pub(super) const SEARCH_DEPTH: usize = 5;

pub(super) fn survey(folder: &Path) -> BTreeMap<Kind, Vec<PathBuf>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    let mut unknown = Vec::new();
    // Results are read if they are named, and not because they lie in a folder that is.
    let is_result = |file: &PathBuf| results_folder(file).is_some_and(|it| it.starts_with(folder) && has_parses(it));
    let mut exports = HashMap::new();
    let mut is_exported = |file: &PathBuf| {
        let mut folders = file.ancestors().skip(1).take_while(|it| it.starts_with(folder));
        folders.any(|it| *exports.entry(it.to_owned()).or_insert_with(|| has_export(it)))
    };
    let (mut results, files): (Vec<_>, Vec<_>) =
        files_below(folder, SEARCH_DEPTH).filter(|file| !is_image(file) && !is_exported(file)).partition(is_result);
    for file in files {
        match kind_of(&file) {
            Some(Kind::VocList) => {}
            Some(Kind::LabelMe) if labelme::is_from_parse(&file) => {
                found.entry(Kind::Corrections).or_default().push(file)
            }
            Some(kind) => found.entry(kind).or_default().push(file),
            None => unknown.push(file),
        }
    }
    // Among files of one photo each, a damaged one is to be named and not passed over.
    for (kind, extension) in
        [(Kind::Corrections, "json"), (Kind::LabelMe, "json"), (Kind::Voc, "xml"), (Kind::ImageJ, "roi")]
    {
        if let Some(files) = found.get_mut(&kind) {
            let folders: BTreeSet<_> = files.iter().filter_map(|it| Some(it.parent()?.to_owned())).collect();
            let is_among = |it: &mut PathBuf| {
                has_extension(it, &[extension]) && it.parent().is_some_and(|it| folders.contains(it))
            };
            files.extend(unknown.extract_if(.., is_among));
            files.sort();
        }
    }
    if voc::has_pictures(folder) {
        found.entry(Kind::Voc).or_default();
    }
    let is_corrected_set = |file: &&PathBuf| has_extension(file, &["zip"]) && !imagej::is_untouched_rois(file);
    results.iter().filter(is_corrected_set).for_each(|file| found.entry(Kind::ImageJ).or_default().push(file.clone()));
    results.retain(|file| kind_of(file) == Some(Kind::LabelMe));
    if results.iter().any(|file| !labelme::is_untouched_labelme(file)) {
        found.entry(Kind::Corrections).or_default().extend(results);
    }
    // With nothing else to go by, reading a lone file says what is wrong with it.
    let annotations = subfolder(folder, "Annotations");
    let is_near = |file: &Path| file.parent() == Some(folder) || file.parent() == annotations.as_deref();
    unknown.retain(|file| is_near(file) && has_extension(file, &["json", "xml", "csv", "yaml", "tps"]));
    // A model's predictions are no labels, unless they are named.
    unknown.retain(|file| !has_extension(file, &["csv"]) || !deeplabcut::has_headings(&text::start(file)));
    if let ([only], true) = (&unknown[..], found.is_empty()) {
        found.extend(kind_of_named(only).ok().map(|kind| (kind, unknown.clone())));
    }
    found
}
