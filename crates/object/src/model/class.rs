//! One class of a model.

use std::sync::Arc;

use aog_detect::{Calibration, Seen};
use aog_numeric::sort_by_number;
use aog_vision::{Image, Rect};

use super::{Compass, Hierarchy, Landmarks, Segmenter, Terminals, UsualShape, Verifier};

/// A class is taken to be cropped if most of its boxes span this much of the image both ways.
const CROP_SHARE: f32 = 0.95;

/// Everything that is known of one class, or of one of its [looks](super::looks).
#[derive(Debug, Clone)]
pub(crate) struct Class {
    pub(crate) label: String,
    pub(crate) hierarchy: Hierarchy,
    /// Indexed by [`Term::index`](super::Term::index). With the RBF kernel, each part's [`Curve`](super::Curve)
    /// follows.
    pub(crate) weights: Vec<f64>,
    pub(crate) output: Output,
    pub(crate) calibration: Calibration,
    pub(crate) sizes: Sizes,
    /// For keypoints that face every way.
    pub(crate) compass: Option<Compass>,
    /// For masks, unless they were few: that of its first parts, the points of the outline.
    pub(crate) outline: Option<UsualShape>,
    /// If it was trained with a feature map.
    pub(crate) terminals: Option<Arc<Terminals>>,
}

/// What a parse is turned into: the kind of label that the class was learned from.
#[derive(Debug, Clone)]
pub(crate) enum Output {
    Mask(Verifier, Segmenter),
    Keypoints(Landmarks),
    Box,
}

/// How large the objects were, and how far turned, in training.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes {
    /// The usual longer side, in model pixels.
    pub(crate) length: f32,
    /// The least and greatest length in pixels, if known.
    pub(crate) pixels: Option<(f32, f32)>,
    /// The same as shares of the geometric mean of the image's sides, unless the images were tight crops.
    pub(crate) shares: Option<(f32, f32)>,
    /// The degrees either way by which they were turned: 0 if they stood upright, 180 if they faced every way.
    pub(crate) turn: f32,
}

impl Sizes {
    /// From each of at least one upright object's image, box and scale.
    pub(crate) fn of<'a>(objects: impl Iterator<Item = (&'a Image, Rect, f32)>) -> Self {
        let objects: Vec<_> = objects.map(|(image, bounds, scale)| (image.bounds(), bounds, scale)).collect();
        let longer = |bounds: &Rect| bounds.width.max(bounds.height).max(1.0);
        let mut lengths: Vec<f32> = objects.iter().map(|(_, bounds, scale)| longer(bounds) / scale).collect();
        sort_by_number(&mut lengths, |&value| value);
        let length = lengths[lengths.len() / 2];
        let shares = objects.iter().map(|(frame, _, scale)| length * scale / frame.area().sqrt());
        let crops = objects.iter().filter(|(frame, bounds, _)| {
            bounds.width >= CROP_SHARE * frame.width && bounds.height >= CROP_SHARE * frame.height
        });
        let cropped = 2 * crops.count() > objects.len();
        let pixels = span(objects.iter().map(|(_, bounds, _)| longer(bounds)));
        Self { length, pixels, shares: span(shares).filter(|_| !cropped), turn: 0.0 }
    }

    pub(crate) fn seen(&self) -> Seen {
        Seen { pixels: self.pixels, shares: self.shares, turn: self.turn, ..Seen::UPRIGHT }
    }
}

/// The least and the greatest.
pub(crate) fn span(values: impl Iterator<Item = f32>) -> Option<(f32, f32)> {
    values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
