//! Labelled data, listed at once and loaded a photo at a time.

mod coco;
mod entry;
mod folders;
mod labelling;
mod photos;
mod scenes;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aog_vision::Skeleton;
pub use coco::{CocoIndex, CocoPhoto};
pub use entry::Entry;
use entry::Labels;

use crate::{Cause, Error, ReadSettings};

/// What a folder's annotation file is called: by custom, and by Roboflow.
const ANNOTATION_FILES: [&str; 2] = ["annotations.json", "_annotations.coco.json"];

/// The photos of a data set, each paired with its labels. Opening one reads no pixels.
///
/// Boxes and keypoints are read from a COCO file, or from a folder that has one called `annotations.json`. Masks are
/// read from `images/` with `masks/STEM.png`, `images/` with `masks/CLASS/STEM.png`, or `CLASS/images/` with
/// `CLASS/masks/`. Scenes are read from `images/` with `labels/STEM.png`.
#[derive(Debug)]
pub struct Dataset {
    entries: Vec<Entry>,
    problems: Vec<Error>,
}

impl Dataset {
    /// Recognises the layout and pairs photos with labels. What cannot be used becomes a [problem](Self::problems).
    pub fn open(path: impl AsRef<Path>, settings: &ReadSettings) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = if path.is_file() { Some(path.to_owned()) } else { annotation_file(path) };
        match file {
            Some(file) if !folders::is_data_folder(path) => Self::from_file(&file, settings),
            None if folders::is_scene_folder(path) && !folders::is_data_folder(path) => {
                Self::open_scenes(path, settings)
            }
            _ => Self::from_masks(path, settings),
        }
    }

    /// Opens a folder for its `labels/`, whatever else it has. Their classes are those of a `classes.csv` in the folder or
    /// above it. Without one, all label images are read now, and each colour or number in them is a class.
    pub fn open_scenes(folder: impl AsRef<Path>, settings: &ReadSettings) -> Result<Self, Error> {
        let folders::Pairing { photos, problems } = folders::pair_scenes(folder.as_ref())?;
        let pairs: Vec<_> =
            photos.into_iter().filter_map(|(photo, mut files)| Some((photo, files.pop()?.path))).collect();
        let files: Vec<_> = pairs.iter().map(|(_, file)| file).collect();
        let legend = Arc::new(scenes::Legend::find(folder.as_ref(), &files, settings)?);
        let entry = |(photo, file)| Entry::new(photo, Labels::Scene(file, legend.clone()), settings);
        Ok(Self { entries: pairs.into_iter().map(entry).collect(), problems })
    }

    fn from_file(file: &Path, settings: &ReadSettings) -> Result<Self, Error> {
        let read = || match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("json") => coco::read(&text::read(file)?),
            _ => Err(Cause::UnknownLayout),
        };
        read().and_then(|labelling| labelling.into_dataset(file, settings)).map_err(|cause| Error::new(file, cause))
    }

    fn from_masks(folder: &Path, settings: &ReadSettings) -> Result<Self, Error> {
        let folders::Pairing { photos, problems } = folders::pair(folder, &settings.classes)?;
        let entries = photos.into_iter().map(|(photo, masks)| Entry::new(photo, Labels::Masks(masks), settings));
        Ok(Self { entries: entries.collect(), problems })
    }

    /// The labelled photos and those known to hold no object, in name order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// What was left out, such as a photo without a mask or a box without an area.
    pub fn problems(&self) -> &[Error] {
        &self.problems
    }

    /// The names that the data itself gives to the classes read, in order; none when its one class has no name.
    /// Parts, such as `dog/ear`, are no classes.
    pub fn classes(&self) -> Vec<&str> {
        self.entries.iter().flat_map(Entry::classes).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The names and bones of each class that has labelled keypoints.
    pub fn skeletons(&self) -> BTreeMap<&str, &Skeleton> {
        let objects = self.entries.iter().flat_map(Entry::listed).filter(|object| !object.is_part());
        objects.filter_map(|object| Some((object.label.as_str(), &**object.keypoints.as_ref()?.skeleton()))).collect()
    }

    /// Whether its labels are the classes of pixels, and not objects.
    pub fn has_scenes(&self) -> bool {
        self.entries.iter().any(Entry::has_scene)
    }

    /// Whether its objects come with masks, and not only with boxes.
    pub fn has_masks(&self) -> bool {
        self.entries.iter().any(Entry::has_masks)
    }
}

fn annotation_file(folder: &Path) -> Option<PathBuf> {
    ANNOTATION_FILES.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

fn check_known(wanted: &[String], known: BTreeSet<String>) -> Result<(), Cause> {
    match wanted.iter().find(|&name| !known.contains(name)) {
        Some(name) => Err(Cause::UnknownClass { name: name.clone(), known: known.into_iter().collect() }),
        None => Ok(()),
    }
}
