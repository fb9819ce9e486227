use aog_vision::{Image, Rect};

use super::{Hierarchy, Landmarks};
use crate::segment::Segmenter;

/// A class is taken to be cropped if most of its boxes span this much of the image both ways.
const CROP_SHARE: f32 = 0.95;

/// Everything that is known of one class.
#[derive(Debug, Clone)]
pub(crate) struct Class {
    pub(crate) label: String,
    pub(crate) hierarchy: Hierarchy,
    /// Indexed by [`Term::index`](super::Term::index). With the RBF kernel, each part's [`Curve`](super::Curve) follows.
    pub(crate) weights: Vec<f64>,
    pub(crate) finish: Finish,
    pub(crate) calibration: Calibration,
    pub(crate) sizes: Sizes,
}

/// What a parse is turned into: the kind of label that the class was learned from.
#[derive(Debug, Clone)]
pub(crate) enum Finish {
    Mask(Segmenter),
    Keypoints(Landmarks),
    Box,
}

/// How large the objects were, and how far turned, in training.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes {
    /// The usual longer side, in model pixels.
    pub(crate) length: f32,
    /// The least and greatest length, as shares of the geometric mean of the image's sides.
    pub(crate) shares: (f32, f32),
    /// The least length in pixels, if the images were tight crops.
    pub(crate) least_crop: Option<f32>,
    /// The degrees either way by which they were turned: 0 if they stood upright, 180 if they faced every way.
    pub(crate) turn: f32,
}

impl Sizes {
    /// From each of at least one upright object's image, box and scale.
    pub(crate) fn of<'a>(objects: impl Iterator<Item = (&'a Image, Rect, f32)>) -> Self {
        let objects: Vec<_> = objects.map(|(image, bounds, scale)| (image.bounds(), bounds, scale)).collect();
        let longer = |bounds: &Rect| bounds.width.max(bounds.height).max(1.0);
        let mut lengths: Vec<f32> = objects.iter().map(|(_, bounds, scale)| longer(bounds) / scale).collect();
        lengths.sort_by(f32::total_cmp);
        let length = lengths[lengths.len() / 2];
        let shares = objects.iter().map(|(frame, _, scale)| length * scale / frame.area().sqrt());
        let crops = objects.iter().filter(|(frame, bounds, _)| {
            bounds.width >= CROP_SHARE * frame.width && bounds.height >= CROP_SHARE * frame.height
        });
        let cropped = 2 * crops.count() > objects.len();
        Self {
            length,
            shares: shares.fold((f32::INFINITY, 0.0), |(least, most), share| (share.min(least), share.max(most))),
            least_crop: objects.iter().map(|(_, bounds, _)| longer(bounds)).reduce(f32::min).filter(|_| cropped),
            turn: 0.0,
        }
    }
}

/// The evidence at which an object is accepted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Calibration {
    /// For the strongest candidate in an image.
    pub(crate) first: f32,
    /// For every other. People mostly show a model images that hold its object, but seldom a second one, so a weak
    /// runner-up is far more often clutter than an equally weak winner.
    pub(crate) further: f32,
    /// How much lower both are in an image without colour, where objects and clutter alike have less evidence.
    pub(crate) grey_allowance: f32,
}

impl Calibration {
    /// The thresholds that hold in this image.
    pub(crate) fn for_image(self, image: &Image) -> Self {
        // Lossy formats leave a grey photo's channels a level or two apart.
        let is_grey = |&[red, green, blue]: &[u8; 3]| red.abs_diff(green).max(blue.abs_diff(green)) <= 2;
        if self.grey_allowance == 0.0 || !image.rgb().as_chunks().0.iter().all(is_grey) {
            return self;
        }
        Self {
            first: self.first - self.grey_allowance,
            further: self.further - self.grey_allowance,
            grey_allowance: 0.0,
        }
    }
}
