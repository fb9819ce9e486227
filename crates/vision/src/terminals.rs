//! Terminals: the bits that a Bernoulli AND/OR graph reads from an image.
//!
//! ```
//! use aog_vision::terminals::{TerminalKind, Terminals};
//! use aog_vision::{Image, Pose};
//!
//! // White chalk on a blackboard is ink too.
//! let board = Image::from_fn(40, 40, |x, _| if (19..22).contains(&x) { [255; 3] } else { [0; 3] });
//! let map = Terminals::new(&board, TerminalKind::Sketch).read(&Pose::scaled(2.0), 20, 20);
//! // Ink grows rightwards (channel 0) on the left of the stroke, and leftwards (channel 4) on its right.
//! assert_eq!((map.cell(9, 10), map.cell(11, 10), map.cell(3, 10)), (1, 1 << 4, 0));
//! ```

mod elements;
mod filters;
mod grey;
mod kind;
mod map;
mod paper;

pub use filters::Filters;
pub use kind::TerminalKind;
pub use map::TerminalMap;
use paper::Paper;

use crate::{Image, Point, Pose};

/// An image that is ready to be read as terminals, a window at a time. It keeps no copy of the image.
#[derive(Debug, Clone, Copy)]
pub struct Terminals<'a> {
    image: &'a Image,
    kind: TerminalKind,
    paper: Paper,
    filters: Filters,
}

impl<'a> Terminals<'a> {
    /// Measures the image's paper, ink and speckle, where the kind needs them.
    pub fn new(image: &'a Image, kind: TerminalKind) -> Self {
        Self::with_filters(image, kind, Filters::default())
    }

    /// The same with the filters that a model was trained with.
    pub fn with_filters(image: &'a Image, kind: TerminalKind, filters: Filters) -> Self {
        let paper =
            if kind == TerminalKind::Gabor { Paper::PHOTO } else { Paper::measure(image, filters.least_contrast) };
        Self { image, kind, paper, filters }
    }

    /// The share of bare paper that reads as ink; zero for a photo.
    pub fn speckle_share(&self) -> f32 {
        self.paper.speckle
    }

    /// The same for an image that was cut around one drawing, which may leave less paper than ink.
    pub fn of_crop(image: &'a Image, kind: TerminalKind, filters: Filters) -> Self {
        let paper =
            if kind == TerminalKind::Gabor { Paper::PHOTO } else { Paper::of_crop(image, filters.least_contrast) };
        Self { image, kind, paper, filters }
    }

    /// The terminals of the `width` × `height` cells that start at the pose's origin. The pose's scale is the side of a
    /// cell in pixels. Beyond the image lies bare paper, or a photo's repeated border.
    pub fn read(&self, pose: &Pose, width: usize, height: usize) -> TerminalMap {
        self.read_zoomed(pose, 1.0, width, height)
    }

    /// The same for a scan at `zoom` times the usual resolution. It is first brought to the usual one, so that its edges
    /// are as many cells wide as those that a model was trained on.
    pub fn read_zoomed(&self, pose: &Pose, zoom: f32, width: usize, height: usize) -> TerminalMap {
        let filters = &self.filters;
        let usual = pose.scale / zoom;
        if !(pose.scale > 0.0 && usual > 0.0 && usual.is_finite()) || width == 0 || height == 0 {
            return TerminalMap::blank(self.kind, width, height);
        }
        let (pixel, reach) = match self.kind {
            TerminalKind::Gabor => (pose.scale / filters.pixels_a_cell, elements::gabor_reach(filters)),
            // Whole pixels are never resampled, which would blur thin strokes.
            _ if usual >= 0.75 => (zoom * (usual / filters.pixels_a_cell).floor().max(1.0), elements::SKETCH_REACH),
            _ => (pose.scale, elements::SKETCH_REACH),
        };
        let step = pose.scale / pixel;
        let mut window = Pose { scale: pixel, ..*pose }.shifted(Point::new(-1.0, -1.0) * reach as f32);
        if pixel.fract() == 0.0 {
            window.origin = Point::new(window.origin.x.round(), window.origin.y.round());
        }
        let size = [width, height].map(|cells| (cells as f32 * step).ceil() as usize + 2 * reach + 1);
        let plane = grey::window(self.image, &self.paper, &window, size[0], size[1]);
        let pixels = match self.kind {
            TerminalKind::Ink => elements::ink(plane.view(), pixel / zoom),
            TerminalKind::Sketch => elements::sketch(plane.view(), pixel / zoom, self.speckle(zoom), filters),
            TerminalKind::Gabor => elements::gabor(plane.view(), filters),
        };
        TerminalMap::pooled(self.kind, &pixels, size[0], window.to_model(pose.origin), step, (width, height))
    }

    /// The mean tone of each of the same cells. Black and white are 1 apart in a photo.
    pub fn tones(&self, pose: &Pose, width: usize, height: usize) -> ndarray::Array2<f32> {
        grey::window(self.image, &self.paper, pose, width, height)
    }

    /// The [`tones`](Self::tones) of a drawing at `zoom`, blurred by `finest` cells or as its speckle needs, and the least
    /// slope of a stroke's edge in them.
    pub fn smoothed(
        &self,
        pose: &Pose,
        zoom: f32,
        finest: f32,
        (width, height): (usize, usize),
    ) -> (ndarray::Array2<f32>, f32) {
        elements::smoothed(
            self.tones(pose, width, height).view(),
            finest,
            pose.scale / zoom,
            self.speckle(zoom),
            &self.filters,
        )
    }

    fn speckle(&self, zoom: f32) -> f32 {
        if zoom > 1.0 { self.paper.blotches } else { self.paper.speckle }
    }
}

#[cfg(test)]
mod tests;
