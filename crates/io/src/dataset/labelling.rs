//! What an annotation file says, in the one form that every reader gives, and how that becomes a data set.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use aog_vision::{Annotation, Keypoints, Rect};

use super::photos::PhotoFinder;
use super::{Dataset, Entry, Labels, check_known};
use crate::{Cause, Error, ReadSettings};

#[derive(Default)]
pub(super) struct Labelling {
    /// The classes and parts that the file declares, used or not.
    pub(super) labels: BTreeSet<String>,
    pub(super) photos: Vec<LabelledPhoto>,
    pub(super) problems: Vec<Cause>,
}

#[derive(Default)]
pub(super) struct LabelledPhoto {
    /// Its path as the file gives it.
    pub(super) name: String,
    /// Its width and height, if the file gives them.
    pub(super) size: Option<(usize, usize)>,
    pub(super) objects: Vec<Annotation>,
    /// Whether something was marked in it that is not among `objects`, so that it is not known to be empty.
    pub(super) holds_more: bool,
}

impl LabelledPhoto {
    /// Adds an object, or says what is wrong with its box.
    pub(super) fn add_object(&mut self, label: &str, bounds: Rect, keypoints: Option<Keypoints>) -> Result<(), String> {
        let mut object = Annotation::from_box(label, bounds).map_err(|error| error.to_string())?;
        object.keypoints = keypoints;
        if let Some((width, height)) = self.size
            && object.bounds.intersection(&Rect::new(0.0, 0.0, width as f32, height as f32)).area() == 0.0
        {
            return Err(format!("the box lies outside the {width}×{height} pixels of {}", self.name));
        }
        self.objects.push(object);
        Ok(())
    }
}

impl Labelling {
    /// Keeps the classes that the settings pick, and finds the photos that `file` names.
    pub(super) fn into_dataset(mut self, file: &Path, settings: &ReadSettings) -> Result<Dataset, Cause> {
        self.keep_classes(&settings.classes)?;
        self.rename_false_parts();
        let mut problems: Vec<_> = self.problems.into_iter().map(|cause| Error::new(file, cause)).collect();
        let (finder, mut found) = (PhotoFinder::new(file), BTreeMap::<_, LabelledPhoto>::new());
        for photo in self.photos {
            match finder.find(&photo.name) {
                // Merged files list a photo once for each of their sources.
                Ok(path) => {
                    let merged = found.entry(path).or_default();
                    merged.objects.extend(photo.objects);
                    merged.size = merged.size.or(photo.size);
                    merged.holds_more |= photo.holds_more;
                }
                Err(_) if photo.objects.is_empty() && photo.holds_more => {}
                Err(cause) => problems.push(Error::new(file, cause)),
            }
        }
        found.retain(|_, photo| !(photo.objects.is_empty() && photo.holds_more));
        let entry =
            |(path, LabelledPhoto { objects, size, .. })| Entry::new(path, Labels::Listed { objects, size }, settings);
        Ok(Dataset { entries: found.into_iter().map(entry).collect(), problems })
    }

    fn keep_classes(&mut self, wanted: &[String]) -> Result<(), Cause> {
        if wanted.is_empty() {
            return Ok(());
        }
        let classes = self.labels.iter().filter(|label| class_of(&self.labels, label) == *label);
        check_known(wanted, classes.cloned().collect())?;
        for photo in &mut self.photos {
            let before = photo.objects.len();
            photo.objects.retain(|object| wanted.iter().any(|class| class == class_of(&self.labels, &object.label)));
            photo.holds_more |= photo.objects.len() < before;
        }
        Ok(())
    }

    /// A name such as Pascal's `tv/monitor` is a part of no class, and models would take it for one.
    fn rename_false_parts(&mut self) {
        for object in self.photos.iter_mut().flat_map(|photo| &mut photo.objects) {
            let class = class_of(&self.labels, &object.label);
            if class.contains('/') {
                object.label = class.replace('/', "-") + &object.label[class.len()..];
            }
        }
    }
}

/// The declared class that `label` is a part of, or else `label` itself.
fn class_of<'a>(declared: &BTreeSet<String>, label: &'a str) -> &'a str {
    label.match_indices('/').map(|(at, _)| &label[..at]).find(|&whole| declared.contains(whole)).unwrap_or(label)
}
