//! What the search must know of a class.

use aog_vision::{Rect, Rotation};

use crate::Calibration;

/// Sizes within this factor of those seen are near them. The first pass reaches so far below the least share of the frame.
pub(crate) const NEAR: f32 = 1.5;

/// One kind of object that a [`Detector`](crate::Detector) finds.
#[derive(Debug, Clone, PartialEq)]
pub struct Class {
    /// Its name. Several looks of one kind of object share it, and in a photo a fit of any of them counts for all.
    pub label: String,
    /// The longer side of its usual object, in model pixels.
    pub length: f32,
    /// The sizes and turns of the objects in training.
    pub seen: Seen,
    /// Whether a mirror image looks like any other object, and so needs no search of its own.
    pub symmetric: bool,
    /// The turns that are tried besides those seen: on a sheet always, and in a photo when nothing else fits well.
    pub other_turns: Rotation,
    /// How finely its poses are sampled.
    pub sampling: Sampling,
    /// What its evidence means.
    pub calibration: Calibration,
}

impl Class {
    /// Its one scale in an image of this zoom, as far as the lengths asked for allow.
    pub(crate) fn scale_at(&self, zoom: f32, lengths: Option<(f32, f32)>) -> f32 {
        let scale = zoom * self.sampling.anchor.unwrap_or(1.0);
        let scale = lengths.map_or(scale, |(least, most)| scale.clamp(least / self.length, most / self.length));
        scale.max(self.sampling.least_scale)
    }

    /// The least scale to which the search of a photo is widened.
    pub(crate) fn least_legible(&self) -> f32 {
        /// Below this many image pixels per model pixel, an object that training saw much larger has lost too much to
        /// be told from clutter. Much larger is by this factor.
        const LEGIBLE_SCALE: f32 = 0.5;
        const MUCH_LARGER: f32 = 2.25;

        let seen = self.seen.pixels.map_or(1.0, |(least, _)| least / MUCH_LARGER / self.length);
        seen.min(LEGIBLE_SCALE).max(self.sampling.least_scale)
    }
}

/// The sizes and turns of a class's objects in training. A size is the length of an object's longer side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Seen {
    /// The least and greatest size in pixels, if known.
    pub pixels: Option<(f32, f32)>,
    /// The same as shares of the image's mean side, √(width × height). Tight crops tell nothing of that.
    pub shares: Option<(f32, f32)>,
    /// The right angles clockwise at which they stood.
    pub quarters: [bool; 4],
    /// The degrees either way by which they were turned from those: 180 if they faced every way.
    pub turn: f32,
}

impl Seen {
    /// Upright, at sizes that are not known.
    pub const UPRIGHT: Self = Self { pixels: None, shares: None, quarters: [true, false, false, false], turn: 0.0 };

    /// The least size, in pixels, that the first pass over a photo searches.
    pub fn least_usual(&self, frame: &Rect) -> Option<f32> {
        /// Crops say nothing of the frame, so it then starts a little below their size.
        const BELOW_CROPS: f32 = 0.8;

        let by_share = self.shares.map(|(least, _)| least * frame.area().sqrt() / NEAR);
        by_share.or(self.pixels.map(|(least, _)| least * BELOW_CROPS))
    }
}

/// The steps that a model's templates and springs bear half of, and what a search of one view costs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sampling {
    /// The factor from one level of the pyramid to the next.
    pub scale_step: f32,
    /// A scale that is one of the levels. Classes with the same anchor and step share their views. Without one, the
    /// levels are spread evenly over each range.
    pub anchor: Option<f32>,
    /// The least image pixels per model pixel at which anything is left of the parts to see.
    pub least_scale: f32,
    /// Degrees from one turn to the next.
    pub angle_step: f32,
    /// Whether the model turns itself by right angles, so that one view serves all four.
    pub turns_itself: bool,
    /// The most columns and rows of a [`View`](crate::View), in model pixels. It bounds the memory.
    pub tile: (usize, usize),
    /// Rejected objects that are refined in a row before a pass ends. With `None`, proposals are full parses already.
    pub patience: Option<usize>,
}

/// What kind of image a model is for, which decides the order of the search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// Each object has a distance, and so a size, of its own.
    Photo,
    /// A scan or a view of a bench: all objects share one scale.
    Sheet,
    /// A micrograph: all objects share one magnification, and the model itself bears their sizes and turns at it.
    Slide,
    /// A handwritten page: all symbols share about one scale, and the model itself bears their sizes and slants at it.
    Manuscript,
}
