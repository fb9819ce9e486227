//! One photo with its labels, and how it is loaded.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aog_vision::{Annotation, Example, Image};

use super::scenes::Legend;
use crate::mask::read_objects;
use crate::{Cause, Error, ReadSettings, read_image_with};

/// What a class is called when neither the data nor the settings name it.
const DEFAULT_CLASS: &str = "object";
/// How far the aspect ratio of labels may be from their photo's. Resizing stays well within it; 4:3 against 3:2 does not.
const ASPECT_TOLERANCE: f64 = 1.1;

/// A labelled photo that is yet to be loaded.
#[derive(Debug, Clone)]
pub struct Entry {
    photo: PathBuf,
    labels: Labels,
    settings: ReadSettings,
}

#[derive(Debug, Clone)]
pub(super) enum Labels {
    Masks(Vec<MaskFile>),
    Scene(PathBuf, Arc<Legend>),
    /// Objects from an annotation file, and the width and height that it gives for the photo.
    Listed {
        objects: Vec<Annotation>,
        size: Option<(usize, usize)>,
    },
}

#[derive(Debug, Clone)]
pub(super) struct MaskFile {
    pub(super) path: PathBuf,
    pub(super) class: Option<String>,
}

impl Entry {
    pub(super) fn new(photo: PathBuf, labels: Labels, settings: &ReadSettings) -> Self {
        Self { photo, labels, settings: settings.clone() }
    }

    /// Where the photo is.
    pub fn path(&self) -> &Path {
        &self.photo
    }

    /// Reads the photo and its objects. Masks keep their own resolution; boxes and keypoints are in the photo's pixels.
    pub fn load(&self) -> Result<Example, Error> {
        let image = read_image_with(&self.photo, &self.settings)?;
        let objects = match &self.labels {
            Labels::Masks(files) => self.read_masks(files, &image)?,
            Labels::Scene(file, legend) => {
                return self.with_scene(image, legend, file).map_err(|it| Error::new(file, it));
            }
            Labels::Listed { objects, size } => {
                fitted(objects, *size, &image).map_err(|cause| Error::new(&self.photo, cause))?
            }
        };
        Ok(Example::new(self.photo.display().to_string(), image, objects))
    }

    pub(super) fn classes(&self) -> Vec<&str> {
        match &self.labels {
            Labels::Scene(_, legend) => legend.classes.iter().map(|class| class.name.as_str()).collect(),
            Labels::Masks(files) => files.iter().filter_map(|file| file.class.as_deref()).collect(),
            Labels::Listed { objects, .. } => {
                objects.iter().filter(|object| !object.is_part()).map(|object| object.label.as_str()).collect()
            }
        }
    }

    /// The objects that are known before any pixel is read.
    pub(super) fn listed(&self) -> &[Annotation] {
        match &self.labels {
            Labels::Masks(_) | Labels::Scene(..) => &[],
            Labels::Listed { objects, .. } => objects,
        }
    }

    pub(super) fn has_masks(&self) -> bool {
        matches!(self.labels, Labels::Masks(_))
    }

    pub(super) fn has_scene(&self) -> bool {
        matches!(self.labels, Labels::Scene(..))
    }

    fn with_scene(&self, image: Image, legend: &Legend, file: &Path) -> Result<Example, Cause> {
        let scene = legend.read(file, self.settings.max_pixels)?;
        let (mask, photo) = ((scene.labels.width(), scene.labels.height()), (image.width(), image.height()));
        if !have_one_shape(mask, photo) {
            return Err(Cause::MaskShape { mask, photo });
        }
        Ok(Example::of_scene(self.photo.display().to_string(), image, scene))
    }

    fn read_masks(&self, files: &[MaskFile], image: &Image) -> Result<Vec<Annotation>, Error> {
        let (mut objects, photo) = (Vec::new(), (image.width(), image.height()));
        for file in files {
            let fail = |cause| Error::new(&file.path, cause);
            let label = file.class.as_ref().or(self.settings.classes.first()).map_or(DEFAULT_CLASS, String::as_str);
            for mask in read_objects(&file.path, self.settings.max_pixels).map_err(fail)? {
                let size = (mask.width(), mask.height());
                if !have_one_shape(size, photo) {
                    return Err(fail(Cause::MaskShape { mask: size, photo }));
                }
                objects.extend(Annotation::from_mask(label, mask));
            }
        }
        // Tools that write a mask for every class leave those of absent classes blank, so one object is enough.
        match files.first() {
            Some(file) if objects.is_empty() => Err(Error::new(&file.path, Cause::NoObject)),
            _ => Ok(objects),
        }
    }
}

/// The objects in the pixels of a photo that may have been resized since they were drawn.
fn fitted(objects: &[Annotation], size: Option<(usize, usize)>, image: &Image) -> Result<Vec<Annotation>, Cause> {
    let (photo, mut objects) = ((image.width(), image.height()), objects.to_vec());
    let declared = size.unwrap_or(photo);
    let is_turned = declared != photo && declared == (photo.1, photo.0);
    for object in &mut objects {
        if is_turned || !have_one_shape(declared, photo) {
            return Err(Cause::DeclaredSize { declared, photo });
        }
        let (across, down) = (photo.0 as f32 / declared.0 as f32, photo.1 as f32 / declared.1 as f32);
        object.bounds = object.bounds.stretched(across, down);
        object.keypoints = object.keypoints.as_ref().map(|keypoints| keypoints.stretched(across, down));
    }
    Ok(objects)
}

fn have_one_shape(first: (usize, usize), second: (usize, usize)) -> bool {
    // Each side may have been rounded by half a pixel.
    let least = |(width, height): (usize, usize)| (width as f64 - 0.5) / (height as f64 + 0.5);
    let most = |(width, height): (usize, usize)| (width as f64 + 0.5) / (height as f64 - 0.5);
    least(first) <= ASPECT_TOLERANCE * most(second) && least(second) <= ASPECT_TOLERANCE * most(first)
}
