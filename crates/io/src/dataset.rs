//! Labelled data, listed at once and loaded a photo at a time.
//!
//! [`layout`] recognises the format. Each annotation reader gives a [`Labelling`](labelling::Labelling), and a
//! [`Frame`](frame::Frame) fits its marks to a photo when that is loaded.

mod coco;
mod dlib;
mod entry;
mod extent;
mod folders;
mod frame;
mod json;
mod labelling;
mod labelme;
mod layout;
mod mark;
mod named_points;
mod painting;
mod photos;
mod picture;
mod scenes;
mod shape;
mod sheet;
mod table;
mod text;
mod voc;
mod xml;
mod yolo;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aog_vision::Skeleton;
pub use coco::{CocoIndex, CocoPhoto};
use entry::Labels;
pub use entry::{Entry, Loaded};
pub use extent::{has_data_extension, is_label_file, is_result_file, labels_around, labels_in, labels_of_picture};
pub use labelme::{is_untouched_labelme, write_labelme};
use layout::Layout;

use crate::mask::Polarity;
use crate::results::has_parses;
use crate::{Cause, Error, Note, ReadSettings};

/// What a class is called when neither the data nor the settings name it.
const DEFAULT_CLASS: &str = "object";

/// The photos of a data set, each paired with its labels. Opening one reads no photo.
///
/// It is opened from an annotation file or a folder, in any of these formats: COCO, Pascal VOC, LabelMe, YOLO, dlib's
/// XML, a table of boxes or points, `images/` with `masks/`, or `images/` with `labels/`.
#[derive(Debug)]
pub struct Dataset {
    format: &'static str,
    entries: Vec<Entry>,
    problems: Vec<Error>,
    notes: Vec<Note>,
    /// The files of labels that were read in opening it.
    sources: Vec<PathBuf>,
    /// Whether the data itself names its classes.
    is_named: bool,
}

impl Dataset {
    /// Recognises the layout and pairs photos with labels. What cannot be used becomes a [problem](Self::problems).
    pub fn open(path: impl AsRef<Path>, settings: &ReadSettings) -> Result<Self, Error> {
        let path = path.as_ref();
        match layout::recognise(path)? {
            Layout::Masks => Self::from_masks(path, settings),
            Layout::Scenes => Self::from_label_images(path, settings),
            Layout::Annotations(source) => source.read(settings)?.into_dataset(path, settings),
        }
    }

    /// Opens data for the class of every pixel: its `labels/` if it has them, or else its outlines, painted in order.
    ///
    /// The classes of `labels/` are those of a `classes.csv` in the folder or above it. Without one, all label images
    /// are read now, and each colour or number in them is a class.
    pub fn open_scenes(path: impl AsRef<Path>, settings: &ReadSettings) -> Result<Self, Error> {
        let path = path.as_ref();
        if layout::has_label_images(path) {
            return Self::from_label_images(path, settings);
        }
        match layout::recognise(path) {
            Ok(Layout::Annotations(source)) => painting::scenes(source.read(settings)?, path, settings),
            Err(error) if !matches!(error.cause, Cause::UnknownLayout) => Err(error),
            _ => Err(Error::new(path, Cause::NoScenes)),
        }
    }

    fn from_label_images(folder: &Path, settings: &ReadSettings) -> Result<Self, Error> {
        let folders::Pairing { photos, problems } = folders::pair_scenes(folder)?;
        let pairs: Vec<_> =
            photos.into_iter().filter_map(|(photo, mut files)| Some((photo, files.pop()?.path))).collect();
        let files: Vec<_> = pairs.iter().map(|(_, file)| file).collect();
        let legend = Arc::new(scenes::Legend::find(folder, &files, settings)?);
        let entry = |(photo, file)| Entry::new(photo, Labels::Scene(file, legend.clone()), settings);
        let entries = pairs.into_iter().map(entry).collect();
        Ok(Self {
            format: "label images",
            entries,
            problems,
            notes: doubts(folder, "labels"),
            sources: Vec::new(),
            is_named: true,
        })
    }

    fn from_masks(folder: &Path, settings: &ReadSettings) -> Result<Self, Error> {
        let folders::Pairing { photos, problems } = folders::pair(folder, &settings.classes)?;
        let mut by_class = BTreeMap::<_, Vec<PathBuf>>::new();
        photos.values().flatten().for_each(|it| by_class.entry(it.class.clone()).or_default().push(it.path.clone()));
        let polarities: BTreeMap<_, _> =
            by_class.iter().map(|(class, masks)| (class, Arc::new(Polarity::among(masks)))).collect();
        let entry = |(photo, masks): (PathBuf, Vec<folders::MaskFile>)| {
            let masks = masks.into_iter().map(|mask| (polarities[&mask.class].clone(), mask));
            Entry::new(photo, Labels::Masks(masks.collect()), settings)
        };
        let entries = photos.into_iter().map(entry).collect();
        Ok(Self {
            format: "masks",
            entries,
            problems,
            notes: doubts(folder, "masks"),
            sources: Vec::new(),
            is_named: true,
        })
    }

    /// The name of its format: `COCO`, `Pascal VOC`, `LabelMe`, `YOLO`, `dlib`, `table`, `masks` or `label images`.
    pub fn format(&self) -> &'static str {
        self.format
    }

    /// The labelled photos and those known to hold no object, in name order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Its photos, masks and annotation files. One may come several times.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(PathBuf::as_path).chain(self.entries.iter().flat_map(Entry::files))
    }

    /// What was left out, such as a photo without a mask or a box without an area.
    pub fn problems(&self) -> &[Error] {
        &self.problems
    }

    /// The choices that were made where the files allowed several readings.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The names that the data itself gives to the classes read, in order; none when its one class has no name.
    /// Parts, such as `dog/ear`, are no classes.
    pub fn classes(&self) -> Vec<&str> {
        let named = self.entries.iter().filter(|_| self.is_named);
        named.flat_map(Entry::classes).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The names and bones of each class that has labelled keypoints.
    pub fn skeletons(&self) -> BTreeMap<&str, &Skeleton> {
        let objects = self.entries.iter().flat_map(Entry::marks).filter(|mark| mark.is_object());
        objects.filter_map(|mark| Some((mark.label.as_str(), &**mark.keypoints.as_ref()?.skeleton()))).collect()
    }

    /// Whether its labels are the classes of pixels, and not objects.
    pub fn has_scenes(&self) -> bool {
        self.entries.iter().any(Entry::has_scene)
    }

    /// Whether any of its objects come with masks, and not only with boxes.
    pub fn has_masks(&self) -> bool {
        self.entries.iter().any(Entry::has_masks)
    }
}

/// Pictures that do not match the `parses.jsonl` beside them may yet be left from a parse before that one.
fn doubts(folder: &Path, pictures: &str) -> Vec<Note> {
    let words =
        "read as labels, as they are not the results in the parses.jsonl beside them; if they are labels, delete that";
    has_parses(folder).then(|| Note::new(folder.join(pictures), words)).into_iter().collect()
}

fn check_known(wanted: &[String], known: BTreeSet<String>) -> Result<(), Cause> {
    match wanted.iter().find(|&name| !known.contains(name)) {
        Some(name) => Err(Cause::UnknownClass { name: name.clone(), known: known.into_iter().collect() }),
        None => Ok(()),
    }
}
