//! Tells the format of a folder by what lies in it, and picks the reader.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::found::results_folder;
use super::kind::{Kind, kind_of, kind_of_named};
use super::labelling::Labelling;
use super::{coco, deeplabcut, dlib, folders, imagej, labelme, table, tps, voc, yolo};
use crate::paths::{files_below, has_extension, is_image, subfolder};
use crate::results::{are_found_pictures, has_parses};
use crate::text;
use crate::{Cause, Error, Note, ReadSettings};

pub(super) const SPLIT_NAMES: [&str; 8] = ["train", "training", "dev", "val", "valid", "validation", "test", "testing"];
/// Deep enough for `export/labels/train/camera/1.txt`.
pub(super) const SEARCH_DEPTH: usize = 5;

pub(super) enum Layout {
    Masks,
    MasksBesidePhotos,
    Scenes,
    Annotations(Source),
}

pub(super) struct Source {
    kind: Kind,
    /// What the user named.
    data: PathBuf,
    files: Vec<PathBuf>,
    notes: Vec<Note>,
}

impl Source {
    fn layout(kind: Kind, data: &Path, files: Vec<PathBuf>) -> Layout {
        Layout::Annotations(Self { kind, data: data.to_owned(), files, notes: Vec::new() })
    }

    pub(super) fn read(self, settings: &ReadSettings) -> Result<Labelling, Error> {
        let Self { kind, data, files, notes } = self;
        let file = files.first().unwrap_or(&data);
        let folder = if data.is_dir() { &data } else { data.parent().unwrap_or(&data) };
        let read = match kind {
            Kind::LabelMe => Ok(labelme::read(folder, &files, settings)),
            Kind::Voc => Ok(voc::read(folder, &files, data.is_dir(), settings)),
            Kind::VocList => voc::read_listed(file, settings),
            Kind::Coco => coco::read(file, settings),
            Kind::Dlib => dlib::read(file),
            Kind::YoloConfig => yolo::read_configured(file, settings),
            Kind::YoloLines => Ok(yolo::read_folder(folder, &files, data.is_dir())?),
            Kind::Table => table::read(file),
            Kind::DeepLabCut => Ok(deeplabcut::read(&files)),
            Kind::Tps => tps::read(file),
            Kind::ImageJ => Ok(imagej::read(folder, &files)),
        };
        let mut labelling = read.map_err(|cause| Error::new(file, cause))?;
        if labelling.photos.is_empty() && labelling.problems.len() == 1 {
            return Err(labelling.problems.swap_remove(0));
        }
        labelling.notes.extend(notes);
        labelling.sources.extend(files);
        Ok(labelling)
    }
}

pub(super) fn recognise(path: &Path) -> Result<Layout, Error> {
    let fail = |cause| Error::new(path, cause);
    if !path.metadata().map_err(|error| fail(error.into()))?.is_dir() {
        return Ok(Source::layout(kind_of_named(path).map_err(fail)?, path, vec![path.to_owned()]));
    }
    if folders::is_data_folder(path) {
        return Ok(Layout::Masks);
    }
    if let Some(file) = coco::annotation_file(path) {
        return Ok(Source::layout(Kind::Coco, path, vec![file]));
    }
    if has_label_images(path) {
        return Ok(Layout::Scenes);
    }
    let classes = folders::class_folders(path).map_err(fail)?;
    // A class may be called `train`, but not every class is called like a split.
    if classes.keys().any(|name| !SPLIT_NAMES.contains(&name.to_lowercase().as_str())) {
        return Ok(Layout::Masks);
    }
    let found = survey(path);
    let is_configured =
        found.get(&Kind::YoloConfig).is_some_and(|files| files.iter().any(|it| it.parent() == Some(path)));
    let holds_labels = |split: &PathBuf| {
        folders::is_data_folder(split)
            || has_label_images(split)
            || folders::mask_beside_photo(split).is_some()
            || found.values().flatten().any(|it| it.starts_with(split))
    };
    let splits: Vec<_> = SPLIT_NAMES.iter().filter_map(|name| subfolder(path, name)).filter(holds_labels).collect();
    if !splits.is_empty() && !is_configured {
        return Err(fail(Cause::Splits(splits)));
    }
    if found.is_empty() && folders::mask_beside_photo(path).is_some() {
        return Ok(Layout::MasksBesidePhotos);
    }
    if found.is_empty() && has_parses(path) {
        return Err(fail(Cause::OnlyResults));
    }
    choose(path, found).map_err(fail)
}

/// YOLO has `images/` and `labels/` too, but text in the latter.
pub(super) fn has_label_images(folder: &Path) -> bool {
    let labels = subfolder(folder, "images").and_then(|_| subfolder(folder, "labels"));
    labels.is_some_and(|labels| {
        files_below(&labels, SEARCH_DEPTH).any(|file| is_image(&file)) && !are_found_pictures(&labels)
    })
}

/// Whether anything is labelled in a file. Its start alone may mislead, as any JSON can have a key `images`.
pub(super) fn has_labels(file: &Path) -> bool {
    /// A file that begins like annotations and is longer than this is taken for them unread.
    const MOST_BYTES_TO_TRY: u64 = 1 << 20;
    let Some(kind) = kind_of(file).filter(|&kind| kind != Kind::VocList) else { return false };
    let source = Source { kind, data: file.to_owned(), files: vec![file.to_owned()], notes: Vec::new() };
    // Labels in another encoding cannot be read, and are somebody's work all the same.
    let is_unreadable = |error: Error| matches!(error.cause, Cause::Encoding { .. });
    file.metadata().is_ok_and(|it| it.len() > MOST_BYTES_TO_TRY)
        || source.read(&ReadSettings::default()).map_or_else(is_unreadable, |labelling| !labelling.photos.is_empty())
}

fn survey(folder: &Path) -> BTreeMap<Kind, Vec<PathBuf>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    let mut unknown = Vec::new();
    // Results are read if they are named, and not because they lie in a folder that is.
    let is_result = |file: &PathBuf| results_folder(file).is_some_and(|it| it.starts_with(folder) && has_parses(it));
    let (mut results, files): (Vec<_>, Vec<_>) =
        files_below(folder, SEARCH_DEPTH).filter(|file| !is_image(file)).partition(is_result);
    for file in files {
        match kind_of(&file) {
            Some(Kind::VocList) => {}
            Some(kind) => found.entry(kind).or_default().push(file),
            None => unknown.push(file),
        }
    }
    // Among files of one photo each, a damaged one is to be named and not passed over.
    for (kind, extension) in [(Kind::LabelMe, "json"), (Kind::Voc, "xml"), (Kind::ImageJ, "roi")] {
        if let Some(files) = found.get_mut(&kind) {
            let folders: std::collections::BTreeSet<_> =
                files.iter().filter_map(|it| Some(it.parent()?.to_owned())).collect();
            let is_among =
                |it: &&PathBuf| has_extension(it, &[extension]) && it.parent().is_some_and(|it| folders.contains(it));
            files.extend(unknown.iter().filter(is_among).cloned());
            files.sort();
        }
    }
    if voc::has_pictures(folder) {
        found.entry(Kind::Voc).or_default();
    }
    // Corrected ones are labels, and vouch for the rest if there are no others. They never displace another format.
    results.retain(|file| kind_of(file) == Some(Kind::LabelMe));
    let corrected: Vec<_> = results.iter().filter(|file| !labelme::is_untouched_labelme(file)).cloned().collect();
    if let Some(files) = found.get_mut(&Kind::LabelMe) {
        files.extend(corrected);
    } else if found.is_empty() && !corrected.is_empty() {
        found.insert(Kind::LabelMe, results);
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

fn choose(folder: &Path, mut found: BTreeMap<Kind, Vec<PathBuf>>) -> Result<Layout, Cause> {
    let (kind, mut files) = found.pop_first().ok_or(Cause::UnknownLayout)?;
    if matches!(kind, Kind::Coco | Kind::Dlib | Kind::YoloConfig | Kind::Table | Kind::Tps) && files.len() > 1 {
        return Err(Cause::SeveralSets(files));
    }
    if kind == Kind::YoloConfig {
        found.remove(&Kind::YoloLines);
    }
    files.dedup();
    let unread = found.values().filter_map(|others| others.first());
    let note =
        |file| Note::new(file, "this is not read, as the folder has labels of another format; name it to read it");
    Ok(Layout::Annotations(Source { kind, data: folder.to_owned(), files, notes: unread.map(note).collect() }))
}
