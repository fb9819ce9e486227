//! The mask model: a silhouette in the object's frame, which each image's own colours turn into a mask.

use aog_vision::{Point, Pose, Rect, plane};
use ndarray::Array2;

use crate::features::edgelet_map::SIDE;
use crate::features::edgelets::CELL;

/// Model pixels to one of the silhouette's.
const STEP: f32 = 2.0;
/// The silhouette's rows and columns. It is a little larger than a template, so that it can outgrow one.
pub(crate) const PIXELS: usize = ((SIDE + 3) as f32 * CELL / STEP) as usize;

/// The probability that a place in the model's frame is on the object.
#[derive(Debug, Clone)]
pub(crate) struct Silhouette {
    shares: Array2<f32>,
    pub(crate) grain: f32,
    pub(crate) margin: f32,
}

/// Where the silhouette's pixels lie in the model's frame.
fn grid() -> Pose {
    Pose { origin: Point::new(1.0, 1.0) * (-0.5 * STEP * PIXELS as f32), ..Pose::scaled(STEP) }
}

/// The same in an image, for an object at a pose.
pub(crate) fn grid_at(pose: &Pose) -> Pose {
    Pose { scale: pose.scale * STEP, ..pose.shifted(grid().origin) }
}

/// The box in the image around a box in the model's frame.
pub(crate) fn placed(bounds: Rect, pose: &Pose) -> Rect {
    Rect::around(bounds.corners().map(|corner| pose.to_image(corner)))
}

impl Silhouette {
    /// A first guess: an ellipse that fades out towards the sides of a box.
    pub(crate) fn blob(bounds: Rect) -> Self {
        Self::new(Array2::from_shape_fn((PIXELS, PIXELS), |(y, x)| {
            let offset = grid().to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5)) - bounds.centre();
            (1.6 - 2.4 * Point::new(offset.x / bounds.width, offset.y / bounds.height).length()).clamp(0.0, 1.0).powi(2)
        }))
    }

    /// The outermost pixels are made ground, since sampling repeats them.
    pub(crate) fn new(mut shares: Array2<f32>) -> Self {
        /// Roughness is measured over about this many model pixels.
        const GRAIN: f32 = 3.0;
        /// Model pixels around the silhouette: room for what it misses, and ground to learn from.
        const MARGIN: f32 = 28.0;

        shares.mapv_inplace(|share| share.clamp(0.0, 1.0));
        for side in [0, PIXELS - 1] {
            shares.row_mut(side).fill(0.0);
            shares.column_mut(side).fill(0.0);
        }
        Self { shares, grain: GRAIN, margin: MARGIN }
    }

    pub(crate) fn shares(&self) -> &Array2<f32> {
        &self.shares
    }

    /// Its shares on a grid of pixels, whose frame is given in the model's.
    pub(crate) fn view(&self, frame: &Pose, width: usize, height: usize) -> Array2<f32> {
        plane::resample(self.shares.view(), &frame.seen_from(&grid()), width, height)
    }

    /// The same silhouette in another frame, which is given as this one sees it.
    pub(crate) fn reframed(&self, frame: &Pose) -> Self {
        Self::new(self.view(&grid_at(frame), PIXELS, PIXELS))
    }

    /// The box, in the model's frame, of the places that are at least this likely to be on the object.
    pub(crate) fn bounds(&self, share: f32) -> Option<Rect> {
        let likely = self.shares.indexed_iter().filter(|(_, own)| **own >= share);
        let bounds =
            Rect::around(likely.map(|((y, x), _)| grid().to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5))));
        (bounds.area() > 0.0).then(|| bounds.grown(STEP / 2.0))
    }
}
