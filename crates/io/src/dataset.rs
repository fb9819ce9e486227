//! Labelled data, listed at once and loaded a photo at a time.

mod folders;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use aog_vision::{Annotation, Example, Image, Mask};

use crate::mask::read_objects;
use crate::{Cause, Error, ReadSettings, read_image_with};

/// What a class is called when neither the data nor the settings name it.
const DEFAULT_CLASS: &str = "object";
/// How far a mask's aspect ratio may be from its photo's. Resizing stays well within it; 4:3 against 3:2 does not.
const ASPECT_TOLERANCE: f64 = 1.1;

/// The photos of a data folder, each paired with its labels. Opening one reads no pixels.
///
/// The layouts are `images/` with `masks/STEM.png`, `images/` with `masks/CLASS/STEM.png`, and `CLASS/images/` with
/// `CLASS/masks/`.
#[derive(Debug)]
pub struct Dataset {
    entries: Vec<Entry>,
    problems: Vec<Error>,
}

/// A labelled photo that is yet to be loaded.
#[derive(Debug, Clone)]
pub struct Entry {
    photo: PathBuf,
    masks: Vec<MaskFile>,
    settings: ReadSettings,
}

#[derive(Debug, Clone)]
struct MaskFile {
    path: PathBuf,
    class: Option<String>,
}

impl Dataset {
    /// Recognises a folder's layout and pairs its files. Those that find no partner become [`problems`](Self::problems).
    pub fn open(path: impl AsRef<Path>, settings: &ReadSettings) -> Result<Self, Error> {
        let path = path.as_ref();
        let folders::Pairing { photos, problems } = folders::pair(path, &settings.classes)?;
        let entries = photos.into_iter().map(|(photo, masks)| Entry { photo, masks, settings: settings.clone() });
        Ok(Self { entries: entries.collect(), problems })
    }

    /// The labelled photos, in name order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The files that were left out, such as a photo without a mask.
    pub fn problems(&self) -> &[Error] {
        &self.problems
    }

    /// The names that the data itself gives to the classes read, in order; none when its one class has no name.
    pub fn classes(&self) -> Vec<&str> {
        let masks = self.entries.iter().flat_map(|entry| &entry.masks);
        masks.filter_map(|mask| mask.class.as_deref()).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

impl Entry {
    /// Where the photo is.
    pub fn path(&self) -> &Path {
        &self.photo
    }

    /// Reads the photo and its objects. Masks keep their own resolution.
    pub fn load(&self) -> Result<Example, Error> {
        let image = read_image_with(&self.photo, &self.settings)?;
        let mut objects = Vec::new();
        for file in &self.masks {
            let fail = |cause| Error::new(&file.path, cause);
            for mask in read_objects(&file.path, self.settings.max_pixels).map_err(fail)? {
                check_shape(&mask, &image).map_err(fail)?;
                objects.extend(Annotation::from_mask(file.label(&self.settings.classes), mask));
            }
        }
        // Tools that write a mask for every class leave those of absent classes blank, so one object is enough.
        match self.masks.first() {
            Some(file) if objects.is_empty() => Err(Error::new(&file.path, Cause::NoObject)),
            _ => Ok(Example::new(self.photo.display().to_string(), image, objects)),
        }
    }
}

impl MaskFile {
    fn label<'a>(&'a self, given: &'a [String]) -> &'a str {
        self.class.as_ref().or(given.first()).map_or(DEFAULT_CLASS, String::as_str)
    }
}

fn check_shape(mask: &Mask, image: &Image) -> Result<(), Cause> {
    let (mask, photo) = ((mask.width(), mask.height()), (image.width(), image.height()));
    // Each side may have been rounded by half a pixel.
    let least = |(width, height): (usize, usize)| (width as f64 - 0.5) / (height as f64 + 0.5);
    let most = |(width, height): (usize, usize)| (width as f64 + 0.5) / (height as f64 - 0.5);
    if least(mask) > ASPECT_TOLERANCE * most(photo) || least(photo) > ASPECT_TOLERANCE * most(mask) {
        return Err(Cause::MaskShape { mask, photo });
    }
    Ok(())
}
