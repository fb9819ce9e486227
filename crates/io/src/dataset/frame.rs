//! From the frame that labels were drawn in to the upright photo's pixels.

use aog_vision::{Annotation, Detection, Keypoint, Keypoints, Mask, Point, Rect};

use super::mark::{Mark, Marks, check_inside};
use super::shape::{Shape, fill};
use crate::Cause;
use crate::region::Region;
use crate::turn::{Size, Turn};

/// How far the aspect ratio of labels may be from their photo's. Resizing stays well within it; 4:3 against 3:2 does not.
const ASPECT_TOLERANCE: f64 = 1.1;

pub(super) struct Frame {
    photo: Size,
    turn: Turn,
    /// Applied after the turn's swap.
    stretch: (f32, f32),
}

/// The turn that labels of a size need, for a photo that was turned upright by `exif`; nothing if no turn fits.
pub(super) fn turn_to_fit(labels: Size, photo: Size, exif: Turn) -> Option<Turn> {
    let is_stored = exif.swaps && is_crosswise(labels, photo);
    let turn = if is_stored { exif } else { Turn::NONE };
    let is_transposed = labels != photo && turn.pair(labels) == (photo.1, photo.0);
    (have_one_shape(turn.pair(labels), photo) && !is_transposed).then_some(turn)
}

/// Whether one is wide and the other tall.
pub(super) fn is_crosswise(first: Size, second: Size) -> bool {
    let elongation = |(width, height): Size| width.cmp(&height) as i8;
    elongation(first) * elongation(second) < 0
}

/// Whether the size of labels tells if they were drawn before the photo was turned upright, or after.
pub(super) fn is_turn_known(labels: Option<Size>, exif: Turn) -> bool {
    exif == Turn::NONE || exif.swaps && labels.is_some_and(|(width, height)| width != height)
}

pub(super) fn have_one_shape(first: Size, second: Size) -> bool {
    // Each side may have been rounded by half a pixel.
    let least = |(width, height): Size| (width as f64 - 0.5) / (height as f64 + 0.5);
    let most = |(width, height): Size| (width as f64 + 0.5) / (height as f64 - 0.5);
    least(first) <= ASPECT_TOLERANCE * most(second) && least(second) <= ASPECT_TOLERANCE * most(first)
}

impl Frame {
    /// For a photo that may have been resized since it was labelled.
    pub(super) fn new(marks: &Marks, photo: Size, exif: Turn) -> Result<Self, Cause> {
        let declared = marks.size.filter(|_| marks.marks.len() + marks.counter_examples.len() > 0).unwrap_or(photo);
        let turn = turn_to_fit(declared, photo, exif).ok_or(Cause::DeclaredSize { declared, photo })?;
        let turn = if marks.is_from_bottom { turn.after_flip() } else { turn };
        let (width, height) = if marks.in_fractions { (1, 1) } else { turn.pair(declared) };
        Ok(Self { photo, turn, stretch: (photo.0 as f32 / width as f32, photo.1 as f32 / height as f32) })
    }

    /// The way back: from the upright photo to labels of a `declared` size.
    pub(super) fn back(declared: Size, photo: Size, exif: Turn) -> Self {
        let there = turn_to_fit(declared, photo, exif).unwrap_or_default();
        let (reverses_x, reverses_y) = there.pair((there.reverses_x, there.reverses_y));
        let turn = Turn { reverses_x, reverses_y, ..there };
        let (width, height) = turn.pair(photo);
        Self { photo: declared, turn, stretch: (declared.0 as f32 / width as f32, declared.1 as f32 / height as f32) }
    }

    /// Moves the box, the mask and the keypoints.
    pub(super) fn carry(&self, object: &mut Detection) {
        object.bounds = self.rect(object.bounds);
        object.mask = object.mask.take().map(|mask| self.fitted(mask));
        object.keypoints = object.keypoints.as_ref().and_then(|all| self.keypoints(all));
    }

    /// For coordinates in a unit of which a pixel has `length`.
    pub(super) fn divide(&mut self, length: f32) {
        self.stretch = (self.stretch.0 / length, self.stretch.1 / length);
    }

    /// An outline that covers no pixel leaves the object its box.
    pub(super) fn annotation(&self, mark: &Mark) -> Result<Annotation, String> {
        let mut object = Annotation::from_box(&mark.label, self.rect(mark.bounds)).map_err(|it| it.to_string())?;
        check_inside(object.bounds, self.photo)?;
        object.keypoints = mark.keypoints.as_ref().and_then(|all| self.keypoints(all));
        object.mask = self.mask(&mark.outline).filter(|mask| mask.bounds().is_some());
        Ok(object)
    }

    fn keypoints(&self, all: &Keypoints) -> Option<Keypoints> {
        let moved = |mut point: Keypoint| {
            point.position = self.point(point.position);
            point
        };
        Keypoints::new(all.skeleton().clone(), all.points().iter().map(|point| point.map(moved)).collect()).ok()
    }

    fn point(&self, point: Point) -> Point {
        let (x, y) = self.turn.pair((point.x, point.y));
        let (across, down) = self.stretch;
        let place = |at: f32, is_reversed: bool, side: usize| if is_reversed { side as f32 - at } else { at };
        Point::new(
            place(x * across, self.turn.reverses_x, self.photo.0),
            place(y * down, self.turn.reverses_y, self.photo.1),
        )
    }

    fn rect(&self, rect: Rect) -> Rect {
        match self.turn {
            Turn::NONE => rect.stretched(self.stretch.0, self.stretch.1),
            _ => Rect::around(rect.corners().map(|corner| self.point(corner))),
        }
    }

    fn mask(&self, outline: &[(Shape, bool)]) -> Option<Mask> {
        match outline {
            [] => None,
            [(Shape::Columns(runs), true)] => Some(self.fitted(runs.to_mask())),
            _ => {
                let layers: Vec<_> = outline.iter().map(|(shape, is_on)| (self.region(shape), *is_on)).collect();
                Some(Region::paint(layers.iter().map(|(region, is_on)| (region, *is_on)), self.photo))
            }
        }
    }

    fn region(&self, shape: &Shape) -> Region {
        match shape {
            Shape::Polygon(corners) => fill(&corners.iter().map(|&it| self.point(it)).collect::<Vec<_>>(), self.photo),
            Shape::Rows(size, region) if (*size, self.turn) == (self.photo, Turn::NONE) => region.clone(),
            Shape::Rows((width, height), region) => Region::of(&self.fitted(region.to_mask(*width, *height))),
            Shape::Columns(runs) => Region::of(&self.fitted(runs.to_mask())),
        }
    }

    fn fitted(&self, mask: Mask) -> Mask {
        let mask = self.turn.mask(mask);
        let (width, height) = self.photo;
        if (mask.width(), mask.height()) == self.photo { mask } else { mask.resized(width, height) }
    }
}
