//! Which sizes and turns are searched.

use aog_vision::conventions::wrapped;
use aog_vision::{Image, ParseSettings, Pose, Rect, Rotation};

use crate::Error;
use crate::edgelets::{CELL, scales_between};

/// By default an object's longer side is at least this share of the image's mean side, and at most this share of its
/// longer side.
const SHARES: (f32, f32) = (0.22, 1.2);
/// Templates and springs bear half of this many degrees.
const ANGLE_STEP: f32 = 15.0;
/// Half a step between scales.
const SLACK: f32 = 1.08;
const MOST_MEGAPIXELS: f32 = 32.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Range {
    /// The least and greatest length of an object's longer side, in pixels.
    pub(crate) lengths: (f32, f32),
    rotation: Rotation,
    mirror: bool,
    image: Rect,
}

impl Range {
    pub(crate) fn new(image: &Image, settings: &ParseSettings) -> Self {
        let image = image.bounds();
        let usual = (SHARES.0 * image.area().sqrt(), SHARES.1 * image.width.max(image.height));
        let lengths = settings.size.unwrap_or((usual.0.max(1.0), usual.1));
        Self { lengths, rotation: settings.rotation, mirror: settings.mirror, image }
    }

    pub(super) fn facings(&self) -> impl Iterator<Item = bool> + use<> {
        [false, true].into_iter().take(1 + usize::from(self.mirror))
    }

    /// The turns at which edgelets are scanned.
    pub(super) fn angles(&self) -> Vec<f32> {
        self.rotation.angles(ANGLE_STEP)
    }

    /// The least and greatest scale of an object with this box.
    fn scales(&self, object: Rect) -> (f32, f32) {
        let length = object.width.max(object.height);
        // An object much larger than the image would lie mostly outside it.
        (self.lengths.0 / length, self.lengths.1.min(1.5 * self.image.width.max(self.image.height)) / length)
    }

    /// The size of the view that covers the image at a scale and turn.
    pub(super) fn megapixels(&self, scale: f32, angle: f32) -> f32 {
        let turned = Pose { angle, ..Pose::scaled(scale) };
        let view = Rect::around(self.image.corners().map(|corner| turned.to_model(corner))).grown(CELL);
        view.area() / 1e6
    }

    /// Whether an object with this box is wanted at a scale.
    pub(super) fn holds_scale(&self, object: Rect, scale: f32) -> bool {
        let (least, greatest) = self.scales(object);
        (least / SLACK..=greatest * SLACK).contains(&scale)
    }

    /// The scales that serve objects with all these boxes.
    pub(super) fn ladder(&self, objects: impl Iterator<Item = Rect>) -> Result<Vec<f32>, Error> {
        let ends = objects.map(|object| self.scales(object)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let scales = ends.map_or(Vec::new(), |(least, greatest)| scales_between(least / SLACK, greatest));
        let megapixels = scales.last().map_or(0.0, |&least| {
            self.angles().into_iter().map(|angle| self.megapixels(least, angle)).fold(0.0, f32::max)
        });
        if megapixels > MOST_MEGAPIXELS {
            let [width, height] = [self.image.width, self.image.height].map(|side| side as usize);
            return Err(Error::SearchTooLarge {
                size: self.lengths.0,
                width,
                height,
                megapixels,
                limit: MOST_MEGAPIXELS,
            });
        }
        Ok(scales)
    }

    /// Whether an object at this pose is wanted. It may be half a step beyond the range.
    pub(super) fn holds(&self, object: Rect, pose: &Pose) -> bool {
        let is_near = |angle: f32| wrapped(pose.angle - angle).abs() <= ANGLE_STEP / 2.0;
        let is_turn_allowed = self.rotation == Rotation::AsTrained || self.angles().into_iter().any(is_near);
        let middle = Rect::around([pose.to_image(object.centre())]).grown(0.5);
        is_turn_allowed && self.holds_scale(object, pose.scale) && middle.intersection(&self.image).area() > 0.0
    }
}

/// What is searched, in words.
pub(crate) fn describe(labels: &[&str], has_points: bool, settings: &ParseSettings) -> String {
    let sizes = match settings.size {
        Some((least, greatest)) => format!("{least} to {greatest} pixels long"),
        None => format!("from {:.0}% of the image's mean side up to the whole image", 100.0 * SHARES.0),
    };
    let turns = if has_points && settings.rotation == Rotation::AsTrained {
        ", or at any turn that its points show"
    } else {
        ""
    };
    format!("{} {sizes}; {}{turns}", labels.join(", "), settings.describe_poses())
}
