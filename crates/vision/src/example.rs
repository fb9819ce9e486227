//! A labelled image, as every model learns from it.

use crate::{Error, Image, Keypoints, Mask, Rect, Scene};

/// One labelled object, or one labelled part of an object.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Annotation {
    /// The name of its class. A part is named after what it belongs to, as in `dog/ear`.
    pub label: String,
    /// Its box, in the pixels of the [`Example`]'s photo. It may leave the photo.
    pub bounds: Rect,
    /// Its pixels. The mask covers the whole photo, at any resolution.
    pub mask: Option<Mask>,
    /// Its named points, in the pixels of the photo.
    pub keypoints: Option<Keypoints>,
}

impl Annotation {
    /// An object given by its pixels. Its box is in the mask's pixels until [`Example::new`] fits it to a photo.
    pub fn from_mask(label: impl Into<String>, mask: Mask) -> Result<Self, Error> {
        let bounds = mask.bounds().ok_or(Error::EmptyMask)?;
        Ok(Self { label: label.into(), bounds, mask: Some(mask), keypoints: None })
    }

    /// An object given by its box, which must be finite and have an area.
    pub fn from_box(label: impl Into<String>, bounds: Rect) -> Result<Self, Error> {
        let [start, _, end, _] = bounds.corners();
        let is_finite = [start.x, start.y, end.x, end.y, bounds.area()].iter().all(|value| value.is_finite());
        if !(is_finite && start.x < end.x && start.y < end.y) {
            return Err(Error::BadBox);
        }
        Ok(Self { label: label.into(), bounds, mask: None, keypoints: None })
    }

    /// Whether it marks a part of an object, such as `dog/ear`, and so is no object to be found.
    pub fn is_part(&self) -> bool {
        self.label.contains('/')
    }
}

/// A photo and the objects that were labelled in it.
///
/// What is unlabelled need not be background, unless the example [is complete](Self::is_complete) or
/// [has no label at all](Self::is_background).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// What messages call it, usually its path.
    pub name: String,
    /// The photo.
    pub image: Image,
    /// Its labelled objects.
    pub objects: Vec<Annotation>,
    /// Regions that are neither object nor ground, such as crowds. One with an empty label holds for every class.
    pub ignored: Vec<Annotation>,
    /// Boxes that hold no unlabelled object of their class, such as deleted finds. An empty label stands for every class.
    pub counter_examples: Vec<Annotation>,
    /// Whether every object in it is labelled, as in an image that a person has corrected.
    pub is_complete: bool,
    /// The class of its pixels, if those were labelled.
    pub scene: Option<Scene>,
    /// The pixels of the photo as it was taken to one of `image`: above 1 if it was shrunk to save memory.
    pub shrunk_by: f32,
}

impl Example {
    /// An example from its name, photo and objects. Each object with a mask gets that mask's box, in photo pixels.
    pub fn new(name: impl Into<String>, image: Image, mut objects: Vec<Annotation>) -> Self {
        for Annotation { bounds, mask, .. } in &mut objects {
            if let Some(mask) = mask {
                let across = image.width() as f32 / mask.width() as f32;
                let down = image.height() as f32 / mask.height() as f32;
                *bounds = mask.bounds().map_or(*bounds, |tight| tight.stretched(across, down));
            }
        }
        Self {
            name: name.into(),
            image,
            objects,
            ignored: Vec::new(),
            counter_examples: Vec::new(),
            is_complete: false,
            scene: None,
            shrunk_by: 1.0,
        }
    }

    /// An example whose pixels are labelled, for a scene model.
    pub fn from_scene(name: impl Into<String>, image: Image, scene: Scene) -> Self {
        Self { scene: Some(scene), ..Self::new(name, image, Vec::new()) }
    }

    /// The counter-examples that mark a place, and not the whole photo.
    pub fn placed_counter_examples(&self) -> impl Iterator<Item = &Annotation> {
        let inner = self.image.bounds().grown(-0.5).corners();
        self.counter_examples.iter().filter(move |it| !inner.iter().all(|&corner| it.bounds.holds(corner)))
    }

    /// Whether it is known to hold no object: nothing in it is labelled, not even as ignored.
    pub fn is_background(&self) -> bool {
        let is_unlabelled = self.objects.is_empty() && self.ignored.is_empty() && self.scene.is_none();
        is_unlabelled && (self.is_complete || self.counter_examples.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_end_up_in_photo_pixels() {
        let masked = Annotation::from_mask("a", Mask::from_fn(10, 5, |x, y| x >= 6 && y == 1)).unwrap();
        let boxed = Annotation::from_box("b", Rect::new(-3.0, 2.5, 90.0, 4.0)).unwrap();
        let example = Example::new("photo", Image::from_fn(40, 10, |_, _| [0; 3]), vec![masked, boxed.clone()]);
        assert_eq!((example.objects[0].bounds, &example.objects[1]), (Rect::new(24.0, 2.0, 16.0, 2.0), &boxed));
    }

    #[test]
    fn a_photo_of_a_crowd_is_no_background() {
        let mut example = Example::new("photo", Image::from_fn(4, 4, |_, _| [0; 3]), Vec::new());
        assert!(example.is_background());
        example.ignored.push(Annotation::from_box("person", Rect::new(0.0, 0.0, 2.0, 2.0)).unwrap());
        assert!(!example.is_background());
    }

    #[test]
    fn empty_and_endless_boxes_are_refused() {
        for (x, width) in [(0.0, 0.0), (5.0, -2.0), (f32::NAN, 1.0), (0.0, f32::INFINITY), (f32::MAX, f32::MAX)] {
            assert_eq!(Annotation::from_box("a", Rect::new(x, 0.0, width, 1.0)), Err(Error::BadBox));
        }
    }
}
