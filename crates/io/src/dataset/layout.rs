//! Tells how a folder is laid out by what lies in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use aog_vision::conventions::natural_order;

use super::kind::{Kind, kind_of_named};
use super::source::Source;
use super::survey::{SEARCH_DEPTH, survey};
use super::{coco, folders, imagej};
use crate::paths::{files_below, is_image, is_named, subfolder};
use crate::results::{are_found_pictures, has_export, has_parses};
use crate::{Cause, Error, Note};

pub(super) const SPLIT_NAMES: [&str; 8] = ["train", "training", "dev", "val", "valid", "validation", "test", "testing"];

pub(super) enum Layout {
    Masks,
    MasksBesidePhotos,
    Scenes,
    Annotations(Source),
}

/// All labels of a file or a folder.
pub(super) struct Recognised {
    pub(super) main: Layout,
    /// Other formats, which serve for the photos that those before them do not label.
    pub(super) others: Vec<Source>,
    /// What people have edited since, which replaces what comes before it.
    pub(super) edits: Vec<Source>,
    pub(super) notes: Vec<Note>,
}

type Found = BTreeMap<Kind, Vec<PathBuf>>;

pub(super) fn recognise(path: &Path) -> Result<Recognised, Error> {
    let fail = |cause| Error::new(path, cause);
    if !path.metadata().map_err(|error| fail(error.into()))?.is_dir() {
        let source = Source::new(kind_of_named(path).map_err(fail)?, path, vec![path.to_owned()]);
        return Ok(with_rest(Layout::Annotations(source), path, Found::new()));
    }
    let mut found = survey(path);
    let main = main_layout(path, &mut found).map_err(fail)?;
    if matches!(main, Layout::Scenes) {
        found.clear();
    }
    Ok(with_rest(main, path, found))
}

/// Takes its files out of those that were found.
fn main_layout(folder: &Path, found: &mut Found) -> Result<Layout, Cause> {
    if found.contains_key(&Kind::YoloConfig) {
        found.remove(&Kind::YoloLines);
    }
    if folders::is_data_folder(folder) {
        return Ok(Layout::Masks);
    }
    if let Some(file) = coco::annotation_file(folder) {
        found.remove(&Kind::Coco);
        return Ok(Layout::Annotations(Source::new(Kind::Coco, folder, vec![file])));
    }
    if has_label_images(folder) {
        return Ok(Layout::Scenes);
    }
    // A class may be called `train`, but not every class is called like a split.
    if folders::class_folders(folder)?.keys().any(|name| !SPLIT_NAMES.contains(&name.to_lowercase().as_str())) {
        return Ok(Layout::Masks);
    }
    let is_configured =
        found.get(&Kind::YoloConfig).is_some_and(|files| files.iter().any(|it| it.parent() == Some(folder)));
    let holds_labels = |split: &PathBuf| {
        folders::is_data_folder(split)
            || has_label_images(split)
            || folders::mask_beside_photo(split).is_some()
            || !survey(split).is_empty()
    };
    let splits = SPLIT_NAMES.iter().filter(|_| !is_configured).filter_map(|name| subfolder(folder, name));
    let splits: Vec<_> = splits.filter(holds_labels).collect();
    if !splits.is_empty() {
        return Err(Cause::Splits(splits));
    }
    let Some(&kind) = found.keys().find(|&&kind| kind != Kind::Corrections) else {
        if folders::mask_beside_photo(folder).is_some() {
            return Ok(Layout::MasksBesidePhotos);
        }
        let mut rounds = rounds(found.remove(&Kind::Corrections).unwrap_or_default()).into_iter();
        let is_output = has_parses(folder) || has_export(folder);
        let first = rounds.next().ok_or(if is_output { Cause::OnlyResults } else { Cause::UnknownLayout })?;
        found.insert(Kind::Corrections, rounds.flatten().collect());
        return Ok(Layout::Annotations(Source::new(Kind::Corrections, folder, first)));
    };
    let files = found.remove(&kind).unwrap_or_default();
    if labels_a_set(kind) && files.len() > 1 {
        return Err(Cause::SeveralSets(files));
    }
    Ok(Layout::Annotations(Source::new(kind, folder, files)))
}

fn labels_a_set(kind: Kind) -> bool {
    matches!(kind, Kind::Coco | Kind::Dlib | Kind::YoloConfig | Kind::Table | Kind::Tps)
}

fn with_rest(mut main: Layout, folder: &Path, mut found: Found) -> Recognised {
    let beside = |(kind, files)| {
        let mut source = Source::new(kind, folder, files);
        source.is_alone = false;
        source
    };
    let rounds = rounds(found.remove(&Kind::Corrections).unwrap_or_default());
    let rois: Vec<_> = found
        .get_mut(&Kind::ImageJ)
        .map_or_else(Vec::new, |all| all.extract_if(.., |it| imagej::is_from_parse(it)).collect());
    let mut notes = Vec::new();
    found.retain(|&kind, files| {
        let is_one_of_several = labels_a_set(kind) && files.len() > 1;
        let unclear = files.extract_if(.., |file| is_one_of_several || is_held_out(file, kind, folder));
        let words = "this is not read, as it may be another split than the folder's labels; name it to read it";
        notes.extend(unclear.map(|file| Note::new(file, words)));
        !files.is_empty()
    });
    let mut edits = Vec::new();
    if let Layout::Annotations(source) = &mut main {
        source.is_alone = found.is_empty() && rounds.is_empty();
        edits.extend(found.remove_entry(&Kind::LabelMe));
    }
    edits.extend((!rois.is_empty()).then_some((Kind::ImageJ, rois)));
    edits.extend(rounds.into_iter().map(|files| (Kind::Corrections, files)));
    Recognised {
        main,
        others: found.into_iter().map(beside).collect(),
        edits: edits.into_iter().map(beside).collect(),
        notes,
    }
}

/// Whether a word in a file's path below a folder names a split that is not for training. That of a photo's own file is
/// the photo's, such as `test_tube`.
fn is_held_out(file: &Path, kind: Kind, folder: &Path) -> bool {
    let path = if labels_a_set(kind) { file } else { file.parent().unwrap_or(folder) };
    let path = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().to_lowercase();
    path.split(|it: char| !it.is_alphabetic()).any(|word| SPLIT_NAMES[2..].contains(&word))
}

/// The corrections that lie loose, and then those of each parse in the natural order of their folders.
fn rounds(files: Vec<PathBuf>) -> Vec<Vec<PathBuf>> {
    let mut rounds = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        let home = file.ancestors().find(|folder| is_named(folder, &["labelme"]));
        rounds.entry(home.unwrap_or(Path::new("")).to_string_lossy().into_owned()).or_default().push(file);
    }
    let mut rounds: Vec<_> = rounds.into_iter().collect();
    rounds.sort_by(|one, other| natural_order(&one.0, &other.0));
    rounds.into_iter().map(|(_, files)| files).collect()
}

/// YOLO has `images/` and `labels/` too, but text in the latter.
pub(super) fn has_label_images(folder: &Path) -> bool {
    let labels = subfolder(folder, "images").and_then(|_| subfolder(folder, "labels"));
    labels.is_some_and(|labels| {
        files_below(&labels, SEARCH_DEPTH).any(|file| is_image(&file)) && !are_found_pictures(&labels)
    })
}
