//! One training image, as one class sees it.

use aog_vision::{Annotation, Example, Image, Pyramid, Rect};

use super::shape::Shape;

pub(super) struct Photo<'a> {
    pub(super) pyramid: Pyramid<'a>,
    /// The pixels of the photo as it was taken, to one of this.
    pub(super) shrunk_by: f32,
    pub(super) objects: Vec<Shape<'a>>,
    /// Regions that are neither object nor ground, as the labels say.
    pub(super) ignored: Vec<Rect>,
    /// The objects of other classes.
    pub(super) others: Vec<Shape<'a>>,
    /// Whether it is known to hold no further object.
    pub(super) is_complete: bool,
    /// Boxes that are known to hold none.
    pub(super) counter_examples: Vec<Rect>,
    /// What looks like an object, and has no label.
    pub(super) unlabelled: Vec<Shape<'a>>,
}

impl<'a> Photo<'a> {
    pub(super) fn background(image: &'a Image) -> Self {
        Self {
            pyramid: Pyramid::new(image),
            shrunk_by: 1.0,
            objects: Vec::new(),
            ignored: Vec::new(),
            others: Vec::new(),
            is_complete: true,
            counter_examples: Vec::new(),
            unlabelled: Vec::new(),
        }
    }

    pub(super) fn new(example: &'a Example, label: &str) -> Self {
        let frame = example.image.bounds();
        let shapes = |is_own: bool| {
            let chosen = example.objects.iter().filter(|it| (it.label == label) == is_own);
            let shapes = chosen.map(|object| Shape::new(object, &frame));
            shapes.filter(|it| it.size > 0.0 && it.bounds.intersection(&frame).area() > 0.0).collect()
        };
        let boxes = |regions: &[Annotation]| {
            regions.iter().filter(|it| it.label.is_empty() || it.label == label).map(|it| it.bounds).collect()
        };
        Self {
            shrunk_by: example.shrunk_by,
            objects: shapes(true),
            others: shapes(false),
            ignored: boxes(&example.ignored),
            is_complete: example.is_complete || example.is_background(),
            counter_examples: boxes(&example.counter_examples),
            ..Self::background(&example.image)
        }
    }

    pub(super) fn frame(&self) -> Rect {
        self.pyramid.image().bounds()
    }
}

/// Every object, with its photo.
pub(super) fn objects<'a>(photos: &'a [Photo<'a>]) -> impl Iterator<Item = (&'a Photo<'a>, &'a Shape<'a>)> + Clone {
    photos.iter().flat_map(|photo| photo.objects.iter().map(move |object| (photo, object)))
}
