//! Opening a data set: from the layout that was recognised to an entry for each photo.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slot;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::contents::Dataset;
use super::entry::{Entry, Labels};
use super::joining::{Precedence, Set, joined};
use super::labelling::Labelling;
use super::layout::{self, Layout, Recognised};
use super::mark::Marks;
use super::mask_file::MaskFile;
use super::painting::Palette;
use super::source::Source;
use super::{crops, folders, named_points, scenes, spelling, stacks};
use crate::mask::MaskSet;
use crate::results::has_parses;
use crate::{Cause, Error, Note, ReadSettings, count_pages};

impl Dataset {
    /// Recognises the layout and pairs photos with labels. What cannot be used becomes a [problem](Self::problems).
    ///
    /// A folder may mix formats. Of the LabelMe files that a parse wrote, only those that a person has corrected or
    /// confirmed are read, and they replace other labels of their photos.
    pub fn open(path: impl AsRef<Path>, settings: &ReadSettings) -> Result<Self, Error> {
        let path = path.as_ref();
        let Recognised { main, others, edits, notes } = layout::recognise(path)?;
        let read =
            |source: &Source, settings: &ReadSettings| Self::from_objects(source.read(settings)?, path, settings);
        let open = |settings: &ReadSettings| match &main {
            Layout::Masks => Ok(Self::from_masks(folders::pair(path, &settings.classes)?, path, settings)),
            Layout::MasksBesidePhotos => {
                Ok(Self::from_masks(folders::pair_side_by_side(path, &settings.classes)?, path, settings))
            }
            Layout::Scenes => Self::from_label_images(path, settings),
            Layout::Annotations(source) => read(source, settings),
        };
        let mut sets = vec![Set { name: path, precedence: Precedence::Replacing, open: Box::new(open) }];
        for (sources, precedence) in [(&others, Precedence::Filling), (&edits, Precedence::Editing)] {
            sets.extend(sources.iter().map(|source| Set {
                name: source.files.first().map_or(path, PathBuf::as_path),
                precedence,
                open: Box::new(move |settings| read(source, settings)),
            }));
        }
        let mut dataset = joined(&sets, settings)?;
        dataset.notes.extend(notes);
        Ok(dataset)
    }

    /// Joins the data at several paths, each opened by `open`. A later label of a photo replaces an earlier one.
    ///
    /// The settings' classes need be only in some of them. Data without names of classes takes the name of the others'
    /// only class, and the keypoints of a class are paired by their names.
    pub fn open_all(
        paths: &[PathBuf],
        settings: &ReadSettings,
        open: &dyn Fn(&Path, &ReadSettings) -> Result<Self, Error>,
    ) -> Result<Self, Error> {
        let sets = paths.iter().map(|name| Set {
            name,
            precedence: Precedence::Replacing,
            open: Box::new(move |settings| open(name, settings)),
        });
        joined(&sets.collect::<Vec<_>>(), settings)
    }

    /// [`open`](Self::open); but an image without labels is a crop of one object, and a folder of such is a legend.
    ///
    /// A crop's class is its subfolder, or else its stem, and what is transparent is not the object. Crops are read now,
    /// so that whole sheets and photos can be refused.
    pub fn open_or_crops(path: impl AsRef<Path>, settings: &ReadSettings) -> Result<Self, Error> {
        let path = path.as_ref();
        let crops::Legend { crops, problems } = match Self::open(path, settings) {
            Err(error) if matches!(error.cause, Cause::UnknownLayout) => crops::read(path, settings).ok_or(error)??,
            opened => return opened,
        };
        let entries = crops.into_iter().map(|(file, class)| Entry::new(file, Labels::Crop(class), settings)).collect();
        Ok(Self::new(Self::CROPS, entries, problems, Vec::new()))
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
        match layout::recognise(path).map(|recognised| recognised.main) {
            Ok(Layout::Annotations(source)) => Self::from_outlines(source.read(settings)?, path, settings),
            Err(error) if !matches!(error.cause, Cause::UnknownLayout) => Err(error),
            _ => Err(Error::new(path, Cause::NoScenes)),
        }
    }

    fn from_label_images(folder: &Path, settings: &ReadSettings) -> Result<Self, Error> {
        let folders::Pairing { photos, problems } = folders::pair_scenes(folder)?;
        let mut notes = doubts(folder, "labels");
        let stacks = photos.keys().filter(|photo| count_pages(photo) > 1);
        notes.extend(
            stacks.map(|photo| Note::new(photo, "only its first page is read as a scene; save each as a file")),
        );
        let first = |(photo, files): (_, Vec<MaskFile>)| Some((photo, files.into_iter().find(|it| it.page == 1)?.path));
        let pairs: Vec<_> = photos.into_iter().filter_map(first).collect();
        let files: Vec<_> = pairs.iter().map(|(_, file)| file).collect();
        let legend = Arc::new(scenes::Legend::find(folder, &files, settings)?);
        let entry = |(photo, file)| Entry::new(photo, Labels::Scene(file, legend.clone()), settings);
        let entries = pairs.into_iter().map(entry).collect();
        Ok(Self::new("label images", entries, problems, notes))
    }

    fn from_masks(pairing: folders::Pairing, folder: &Path, settings: &ReadSettings) -> Self {
        let folders::Pairing { photos, mut problems } = pairing;
        let mut notes = doubts(folder, "masks");
        let mut pages = Vec::new();
        for (photo, masks) in photos {
            let paired = stacks::by_page(&photo, masks, &mut problems, &mut notes);
            pages.extend(paired.into_values().map(|masks| (photo.clone(), masks)));
        }
        let mut by_class = BTreeMap::<_, Vec<_>>::new();
        for mask in pages.iter().flat_map(|(_, masks)| masks) {
            by_class.entry(mask.class.clone()).or_default().push((mask.path.clone(), mask.plane.unwrap_or(1)));
        }
        let sets: BTreeMap<_, _> =
            by_class.iter().map(|(class, masks)| (class, Arc::new(MaskSet::new(masks)))).collect();
        let entry = |(photo, masks): (PathBuf, Vec<MaskFile>)| {
            let masks = masks.into_iter().map(|mask| (sets[&mask.class].clone(), mask));
            Entry::new(photo, Labels::Masks(masks.collect()), settings)
        };
        let entries = pages.into_iter().map(entry).collect();
        Self::new("masks", entries, problems, notes)
    }

    fn from_objects(mut labelling: Labelling, data: &Path, settings: &ReadSettings) -> Result<Self, Error> {
        labelling.settle(data, settings).map_err(|cause| Error::new(data, cause))?;
        named_points::settle(&mut labelling);
        let notes = spelling::settle(labelling.marks_mut(), data);
        labelling.notes.extend(notes);
        labelling.drop_needless_outlines();
        let is_empty = |photo: &Marks| photo.marks.is_empty() && !photo.holds_more;
        let denies = |photo: &Marks| photo.reviewed.is_some() || !photo.counter_examples.is_empty();
        let is_wanted =
            |photo: &Marks| is_empty(photo) || denies(photo) || photo.marks.iter().any(|mark| !mark.is_ignored);
        if labelling.reviews.reviewed == 0
            && labelling.marks().next().is_some()
            && labelling.marks().all(|mark| mark.is_ignored)
        {
            let words = "every label is marked `iscrowd`, `difficult` or `ignore`, so none is an object";
            labelling.notes.push(Note::new(data, words));
        }
        Ok(Self::from_marks(labelling, settings, &is_wanted, &Labels::Marked))
    }

    fn from_outlines(mut labelling: Labelling, data: &Path, settings: &ReadSettings) -> Result<Self, Error> {
        let fail = |cause| Error::new(data, cause);
        if labelling.marks().all(|mark| mark.outline.is_empty()) {
            return Err(fail(Cause::NoScenes));
        }
        labelling.settle(data, settings).map_err(fail)?;
        let palette = Arc::new(Palette::new(&labelling).map_err(fail)?);
        Ok(Self::from_marks(labelling, settings, &|_| true, &|marks| Labels::Painted(marks, palette.clone())))
    }

    /// An entry for each photo that is wanted and was found.
    fn from_marks(
        labelling: Labelling,
        settings: &ReadSettings,
        is_wanted: &dyn Fn(&Marks) -> bool,
        labels: &dyn Fn(Marks) -> Labels,
    ) -> Self {
        let mut problems = labelling.problems;
        let mut found = BTreeMap::<_, Marks>::new();
        for (path, photo) in labelling.photos {
            match path.map(|path| found.entry((path, photo.page.max(1)))) {
                Ok(Slot::Vacant(slot)) => _ = slot.insert(photo),
                Ok(Slot::Occupied(slot)) if slot.get().file != photo.file => {
                    let fault = format!("{} labels it too, and is read in its place", slot.get().file.display());
                    problems.push(Error::new(photo.file, Cause::at(slot.key().0.display().to_string(), fault)));
                }
                // Merged files list a photo once for each of their sources.
                Ok(Slot::Occupied(slot)) => {
                    let merged = slot.into_mut();
                    merged.marks.extend(photo.marks);
                    merged.counter_examples.extend(photo.counter_examples);
                    merged.size = merged.size.or(photo.size);
                    merged.holds_more |= photo.holds_more;
                }
                Err(cause) => problems.extend(is_wanted(&photo).then(|| Error::new(&photo.file, cause))),
            }
        }
        let wanted = found.into_iter().filter(|(_, photo)| is_wanted(photo));
        let entries = wanted.map(|((path, _), photo)| Entry::new(path, labels(photo), settings)).collect();
        Self {
            format: labelling.format,
            entries,
            problems,
            notes: labelling.notes,
            sources: labelling.sources,
            is_named: !labelling.is_unnamed,
            reviews: labelling.reviews,
            searched: labelling.searched,
        }
    }
}

/// Pictures that do not match the `parses.jsonl` beside them may yet be left from a parse before that one.
fn doubts(folder: &Path, pictures: &str) -> Vec<Note> {
    let words =
        "read as labels, as they are not the results in the parses.jsonl beside them; if they are labels, delete that";
    has_parses(folder).then(|| Note::new(folder.join(pictures), words)).into_iter().collect()
}
