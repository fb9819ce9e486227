//! One photo with its labels, and how it is loaded.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aog_vision::{Annotation, Example, Image};

use super::classes::UNNAMED_CLASS;
use super::fitting::Fitting;
use super::mark::{Mark, Marks};
use super::mask_file::MaskFile;
use super::painting::Palette;
use super::scenes::Legend;
use super::{crops, labelme};
use crate::decode::read_photo;
use crate::mask::MaskSet;
use crate::turn::Turn;
use crate::{Cause, Error, Note, ReadSettings};

/// A labelled photo that is yet to be loaded.
#[derive(Debug, Clone)]
pub struct Entry {
    photo: PathBuf,
    labels: Labels,
    max_pixels: u64,
    /// For masks whose folder names no class.
    class: String,
    is_complete: bool,
    /// The labels that a review has replaced, which still hold where it did not reach.
    earlier: Option<Box<Entry>>,
}

/// A photo and its labels, with all that there is to say of them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The photo and the labels that can be used.
    pub example: Example,
    /// The labels that were left out once the photo was known, such as a box that lies outside it.
    pub problems: Vec<Error>,
    /// The choices that were made, such as to read a mask as inverted.
    pub notes: Vec<Note>,
}

#[derive(Debug, Clone)]
pub(super) enum Labels {
    Masks(Vec<(Arc<MaskSet>, MaskFile)>),
    Scene(PathBuf, Arc<Legend>),
    Marked(Marks),
    /// All of the photo is one object of this class.
    Crop(String),
    /// Marks that are painted as a scene.
    Painted(Marks, Arc<Palette>),
}

impl Entry {
    pub(super) fn new(photo: PathBuf, labels: Labels, settings: &ReadSettings) -> Self {
        let class = settings.classes.first().map_or(UNNAMED_CLASS, String::as_str).to_owned();
        Self { photo, labels, max_pixels: settings.max_pixels, class, is_complete: false, earlier: None }
    }

    /// Where the photo is. If it is only embedded in its annotation file, that file.
    pub fn path(&self) -> &Path {
        &self.photo
    }

    /// Which page of that file the photo is, from 1.
    pub fn page(&self) -> usize {
        match &self.labels {
            Labels::Masks(files) => files.first().map_or(1, |(_, file)| file.page),
            _ => self.listed().map_or(1, |marks| marks.page.max(1)),
        }
    }

    /// If a person has gone over a parse of it, the classes of which every object is labelled.
    pub fn reviewed_classes(&self) -> Option<&[String]> {
        self.listed()?.reviewed.as_deref()
    }

    /// Reads the photo and its objects. Mask files keep their own resolution; all else is in the photo's pixels.
    pub fn load(&self) -> Result<Example, Error> {
        Ok(self.load_in_full()?.example)
    }

    /// [`load`](Self::load), and what it left out or had to choose.
    pub fn load_in_full(&self) -> Result<Loaded, Error> {
        let (image, exif) = self.read_photo()?;
        let size = (image.width(), image.height());
        let mut fitting = Fitting { path: &self.photo, size, exif, problems: Vec::new(), notes: Vec::new() };
        let name = match self.page() {
            1 => self.photo.display().to_string(),
            page => format!("{}, page {page}", self.photo.display()),
        };
        let example = match &self.labels {
            Labels::Masks(files) => Example::new(name, image, self.read_masks(files, &mut fitting)?),
            Labels::Crop(class) => crops::example(&self.photo, image, class, self.max_pixels)
                .map_err(|cause| Error::new(&self.photo, cause))?,
            Labels::Scene(file, legend) => {
                let mut scene = legend.read(file, self.max_pixels).map_err(|cause| Error::new(file, cause))?;
                scene.labels = fitting.turn(file, (scene.labels.width(), scene.labels.height()))?.labels(scene.labels);
                Example::from_scene(name, image, scene)
            }
            Labels::Marked(marks) => {
                let (ignored, objects): (Vec<_>, Vec<_>) = fitting.fit(marks)?.into_iter().partition(|it| it.1);
                let mut example = Example::new(name, image, objects.into_iter().map(|it| it.0).collect());
                let stray = example.objects.iter().filter(|it| it.is_part()).find(|part| !has_whole(part, &example));
                let words = |part: &Annotation| format!("a `{}` lies in no such object, so it is no part", part.label);
                fitting.notes.extend(stray.map(|part| Note::new(&self.photo, words(part))));
                example.ignored = ignored.into_iter().map(|it| it.0).collect();
                example.counter_examples = fitting.counter_examples(marks, self.is_complete)?;
                example.is_complete = self.is_complete;
                if let Some(earlier) =
                    self.earlier.as_ref().filter(|_| !self.is_complete || !example.ignored.is_empty())
                {
                    let is_left_out = |object: &Annotation| {
                        example.ignored.iter().any(|it| it.label.is_empty() && it.bounds.holds(object.bounds.centre()))
                    };
                    let unreached = earlier.load()?.objects.into_iter();
                    example
                        .objects
                        .extend(unreached.filter(|it| !self.reviews(&it.label) || is_left_out(it)).collect::<Vec<_>>());
                }
                example
            }
            Labels::Painted(marks, palette) => {
                let scene = palette.paint(fitting.fit(marks)?.iter().map(|it| &it.0), size);
                Example::from_scene(name, image, scene)
            }
        };
        Ok(Loaded { example, problems: fitting.problems, notes: fitting.notes })
    }

    pub(super) fn files(&self) -> Vec<&Path> {
        let mut files = match &self.labels {
            Labels::Masks(masks) => masks.iter().flat_map(|(_, mask)| mask.files()).collect(),
            Labels::Crop(_) => Vec::new(),
            Labels::Scene(file, _) => vec![file.as_path()],
            Labels::Marked(marks) | Labels::Painted(marks, _) => vec![marks.file.as_path()],
        };
        files.push(&self.photo);
        files
    }

    pub(super) fn classes(&self) -> Vec<&str> {
        match &self.labels {
            Labels::Crop(class) => vec![class],
            Labels::Scene(_, legend) => legend.classes.iter().map(|class| class.name.as_str()).collect(),
            Labels::Painted(_, palette) => palette.classes.iter().map(|class| class.name.as_str()).collect(),
            Labels::Masks(files) => files.iter().filter_map(|(_, file)| file.class.as_deref()).collect(),
            Labels::Marked(marks) => {
                let own = marks.marks.iter().filter(|it| it.is_object()).map(|it| it.label.as_str());
                own.chain(self.earlier.iter().flat_map(|it| it.classes()).filter(|class| !self.reviews(class)))
                    .collect()
            }
        }
    }

    /// What is known before any pixel is read.
    pub(super) fn marks(&self) -> Vec<&Mark> {
        let earlier = self.earlier.iter().flat_map(|it| it.marks()).filter(|mark| !self.reviews(&mark.label));
        self.listed().into_iter().flat_map(|listed| &listed.marks).chain(earlier).collect()
    }

    pub(super) fn marks_mut(&mut self) -> Vec<&mut Mark> {
        let own = if let Labels::Marked(marks) = &mut self.labels { &mut marks.marks[..] } else { &mut [] };
        own.iter_mut().chain(self.earlier.iter_mut().flat_map(|it| it.marks_mut())).collect()
    }

    /// Takes the place of other labels of its photo. A review does so only as far as it reached.
    pub(super) fn replace(&mut self, earlier: Self) {
        self.earlier = self.reviewed_classes().map(|_| Box::new(earlier));
    }

    /// Whether a person has gone over the objects of a label's class.
    fn reviews(&self, label: &str) -> bool {
        let class = label.split('/').next().unwrap_or_default();
        self.reviewed_classes().is_some_and(|classes| classes.iter().any(|known| known == class))
    }

    /// Whether it is only listed, and nothing is marked in it.
    pub(super) fn is_blank(&self) -> bool {
        self.listed().is_some_and(|listed| listed.marks.is_empty() && listed.counter_examples.is_empty())
    }

    pub(super) fn settle_review(&mut self, classes: &[String]) {
        let reviewed = self.reviewed_classes();
        self.is_complete = reviewed.is_some_and(|reviewed| classes.iter().all(|class| reviewed.contains(class)));
    }

    pub(super) fn has_masks(&self) -> bool {
        let is_outlined = |mark: &Mark| mark.is_object() && !mark.outline.is_empty();
        matches!(self.labels, Labels::Masks(_)) || !self.has_scene() && self.marks().into_iter().any(is_outlined)
    }

    pub(super) fn flip_y(&mut self) {
        if let Labels::Marked(marks) | Labels::Painted(marks, _) = &mut self.labels {
            marks.is_from_bottom ^= marks.reviewed.is_none();
        }
    }

    pub(super) fn has_scene(&self) -> bool {
        matches!(self.labels, Labels::Scene(..) | Labels::Painted(..))
    }

    fn listed(&self) -> Option<&Marks> {
        match &self.labels {
            Labels::Marked(marks) | Labels::Painted(marks, _) => Some(marks),
            Labels::Masks(_) | Labels::Scene(..) | Labels::Crop(_) => None,
        }
    }

    fn read_photo(&self) -> Result<(Image, Turn), Error> {
        match self.listed() {
            Some(Marks { is_embedded: true, file, .. }) => {
                labelme::embedded_photo(file, self.max_pixels).map_err(|cause| Error::new(file, cause))
            }
            _ => read_photo(&self.photo, self.page(), self.max_pixels).map_err(|cause| Error::new(&self.photo, cause)),
        }
    }

    fn read_masks(&self, files: &[(Arc<MaskSet>, MaskFile)], fitting: &mut Fitting) -> Result<Vec<Annotation>, Error> {
        let mut objects = Vec::new();
        for (set, file) in files {
            let path = file.choose(self.max_pixels, &mut fitting.notes)?;
            let (masks, is_inverted) =
                set.read(path, file.plane.unwrap_or(1), self.max_pixels).map_err(|cause| Error::new(path, cause))?;
            let Some(size) = masks.first().map(|mask| (mask.width(), mask.height())) else { continue };
            let turn = fitting.turn(path, size)?;
            let label = file.class.as_ref().unwrap_or(&self.class);
            objects.extend(masks.into_iter().flat_map(|mask| Annotation::from_mask(label, turn.mask(mask))));
            let inverted = || Note::new(path, "its border is light, so what is dark is taken for the object");
            fitting.notes.extend(is_inverted.then(inverted));
        }
        let is_empty_field =
            |(set, file): &(Arc<MaskSet>, MaskFile)| set.has_empty_fields(file.plane.is_some(), self.max_pixels);
        // Tools that write a mask for every class leave those of absent classes blank, so one object is enough.
        match files.first() {
            Some((_, file)) if objects.is_empty() && !files.iter().any(is_empty_field) => {
                Err(Error::new(&file.path, Cause::NoObject))
            }
            _ => Ok(objects),
        }
    }
}

fn has_whole(part: &Annotation, example: &Example) -> bool {
    let class = part.label.split('/').next().unwrap_or_default();
    example.objects.iter().any(|whole| whole.label == class && whole.bounds.intersection(&part.bounds).area() > 0.0)
}
