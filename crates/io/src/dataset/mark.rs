//! One thing that someone marked, and the photo that it was marked in.

use std::path::{Path, PathBuf};

use aog_vision::{Annotation, Keypoint, Keypoints, Point, Pose, Rect};

use super::shape::Shape;
use crate::Cause;
use crate::turn::Size;

/// An object that is this many times as long as its photo shows too little to have been meant.
const MOST_OVERHANG: f32 = 20.0;

/// A point may lie this share of a box's longer side outside it, and still be its own.
const POINT_REACH: f32 = 0.1;

#[derive(Debug, Clone, Default)]
pub(super) struct Mark {
    /// Where it stands in its file.
    pub(super) place: String,
    /// Empty for an object of the one unnamed class, and for a region that is ignored for every class.
    pub(super) label: String,
    pub(super) bounds: Rect,
    /// Painted in order, as object if true and as a hole if false.
    pub(super) outline: Vec<(Shape, bool)>,
    pub(super) keypoints: Option<Keypoints>,
    /// Keypoints whose class has yet to get its skeleton, and their bones.
    pub(super) named_points: Vec<(String, Keypoint)>,
    pub(super) named_bones: Vec<[String; 2]>,
    pub(super) is_ignored: bool,
}

impl Mark {
    pub(super) fn new(place: impl Into<String>, label: impl Into<String>, bounds: Rect) -> Self {
        Self { place: place.into(), label: label.into(), bounds, ..Self::default() }
    }

    pub(super) fn is_object(&self) -> bool {
        !self.is_ignored && !self.label.contains('/')
    }

    pub(super) fn holds(&self, point: Point) -> bool {
        is_within(point, self.bounds)
    }

    /// Whether a point is near enough to be one of its own.
    pub(super) fn reaches(&self, point: Point) -> bool {
        is_near(point, self.bounds)
    }

    pub(super) fn outlined(mut self, shapes: impl IntoIterator<Item = Shape>) -> Self {
        self.outline.extend(shapes.into_iter().map(|shape| (shape, true)));
        self
    }
}

fn is_within(point: Point, bounds: Rect) -> bool {
    (0.0..=bounds.width).contains(&(point.x - bounds.x)) && (0.0..=bounds.height).contains(&(point.y - bounds.y))
}

pub(super) fn is_near(point: Point, bounds: Rect) -> bool {
    is_within(point, bounds.grown(POINT_REACH * bounds.width.max(bounds.height)))
}

/// What one file says of one photo.
#[derive(Debug, Clone, Default)]
pub(super) struct Marks {
    /// The annotation file.
    pub(super) file: PathBuf,
    /// From 1; 0 stands for the first too.
    pub(super) page: usize,
    /// Whether the photo's pixels are in that file.
    pub(super) is_embedded: bool,
    /// The photo's width and height, if the file gives them.
    pub(super) size: Option<Size>,
    /// Whether coordinates are fractions of the photo's sides.
    pub(super) in_fractions: bool,
    /// Whether y counts from the photo's bottom.
    pub(super) is_from_bottom: bool,
    /// Whether coordinates may be real lengths, and the length of a pixel if the file gives it.
    pub(super) may_be_real: bool,
    pub(super) scale: Option<f32>,
    pub(super) marks: Vec<Mark>,
    /// Whether something was marked that is not among `marks`, so that the photo is not known to be empty.
    pub(super) holds_more: bool,
    /// Boxes that hold no object of their class, or of any if they have none.
    pub(super) counter_examples: Vec<Mark>,
    /// If a person has gone over a parse of the photo, the classes of which every object is marked.
    pub(super) reviewed: Option<Vec<String>>,
}

impl Marks {
    pub(super) fn new(file: &Path, size: Option<Size>) -> Self {
        Self { file: file.to_owned(), size, ..Self::default() }
    }

    /// Adds a mark, or says what is wrong with it or its box.
    pub(super) fn add(&mut self, mark: Result<Mark, String>, place: impl FnOnce() -> String) -> Result<(), Cause> {
        let checked = mark.and_then(|mark| {
            Annotation::from_box("", mark.bounds).map_err(|error| error.to_string())?;
            self.size.filter(|_| !self.in_fractions).map_or(Ok(()), |size| check_inside(mark.bounds, size))?;
            Ok(mark)
        });
        self.holds_more |= checked.is_err();
        checked.map(|mark| self.marks.push(mark)).map_err(|fault| Cause::at(place(), fault))
    }
}

pub(super) fn check_inside(bounds: Rect, (width, height): Size) -> Result<(), String> {
    match bounds.intersection(&Rect::new(0.0, 0.0, width as f32, height as f32)).area() > 0.0 {
        true if bounds.width.max(bounds.height) > MOST_OVERHANG * width.max(height) as f32 => {
            Err(format!("the box is far larger than the {width}×{height} pixels of its photo"))
        }
        true => Ok(()),
        false => Err(format!("the box lies outside the {width}×{height} pixels of its photo")),
    }
}

/// The upright box around one that is turned about its middle, as CVAT's `rotation` says.
pub(super) fn turned(bounds: Rect, degrees: Option<f32>) -> Rect {
    let Some(angle) = degrees.filter(|&angle| angle != 0.0) else { return bounds };
    let pose = Pose { origin: bounds.centre(), angle, ..Pose::scaled(1.0) };
    Rect::around(bounds.corners().map(|corner| pose.to_image(corner - bounds.centre())))
}

/// Some tools write 0 for a size that they do not know.
pub(super) fn declared_size(width: Option<f32>, height: Option<f32>) -> Option<Size> {
    let side = |length: Option<f32>| length.filter(|side| (1.0..1e9).contains(side)).map(|side| side.round() as usize);
    side(width).zip(side(height))
}
