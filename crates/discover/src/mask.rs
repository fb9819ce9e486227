//! The mask model: a silhouette in the object's frame, which each image's own colours turn into a mask.

mod learn;

use aog_vision::figure::maths::logit;
use aog_vision::figure::{Crop, Segment};
use aog_vision::{Mask, Point, Pose, Pyramid, Rect, plane};
use ndarray::{Array2, Zip};

pub(crate) use learn::learn;

use crate::edgelets::{CELL, SIDE};

/// Model pixels to one of the silhouette's.
const STEP: f32 = 2.0;
/// The silhouette's rows and columns. It is a little larger than a template, so that it can outgrow one.
pub(crate) const PIXELS: usize = ((SIDE + 3) as f32 * CELL / STEP) as usize;
/// The objects that a silhouette is learned from. More add little but time.
pub(crate) const MOST_OBJECTS: usize = 40;
/// Roughness is measured over about this many model pixels.
const GRAIN: f32 = 3.0;
/// The weights of the silhouette and of each of two colour models, and a lean towards the object, without which a cut
/// shaves off thin parts.
const SHAPE_WEIGHT: f32 = 0.5;
const COLOUR_WEIGHT: f32 = 0.4;
const LEAN: f32 = 0.2;
/// The price of cutting between two like pixels.
const BOND: f32 = 2.0;
/// The silhouette's share in each new guess, which keeps a cut from running off into the ground.
const MEMORY: f32 = 0.2;
/// Model pixels around the silhouette: room for what it misses, and ground to learn from.
const MARGIN: f32 = 28.0;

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
fn grid_at(pose: &Pose) -> Pose {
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

    /// The pixels around the object at a pose, at `zoom` of them to a model pixel.
    pub(crate) fn crop(&self, pyramid: &Pyramid, pose: &Pose, zoom: f32) -> Crop {
        let bounds = self.bounds(0.2).unwrap_or_default().grown(self.margin);
        let area = placed(bounds, pose).intersection(&pyramid.image().bounds());
        Crop::new(pyramid, area, pose.scale / zoom, self.grain * zoom)
    }

    /// The probability of the object at each pixel of a crop.
    pub(crate) fn prior(&self, crop: &Crop, pose: &Pose) -> Array2<f32> {
        let (rows, columns) = crop.size();
        self.view(&crop.frame().seen_from(pose), columns, rows)
    }

    /// The pixels of the object at a pose.
    pub(crate) fn mask(&self, pyramid: &Pyramid, pose: &Pose) -> Mask {
        let crop = self.crop(pyramid, pose, 1.5);
        segment(&crop, &self.prior(&crop, pose), 3).mask(pyramid.image())
    }

    /// How far colour alone tells the inside of the silhouette at a pose from its surroundings: the share of its
    /// variance that colour explains.
    pub(crate) fn distinctness(&self, pyramid: &Pyramid, pose: &Pose) -> f32 {
        let crop = self.crop(pyramid, pose, 0.4);
        let prior = self.prior(&crop, pose);
        let left =
            (crop.colours().palette_shares(&prior) - &prior).mapv_into(|error| error * error).mean().unwrap_or(0.0);
        (1.0 - left / prior.var(0.0).max(1e-3)).max(0.0)
    }
}

/// Learns the object's colours from the guess, and the guess from the colours, a few times over.
pub(crate) fn segment(crop: &Crop, prior: &Array2<f32>, rounds: usize) -> Segment {
    let odds = |guess: &Array2<f32>| {
        let mut odds = crop.colours().global_ratio(guess);
        let base = logit(guess.mean().unwrap_or(0.5));
        Zip::from(&mut odds).and(prior).and(&crop.colours().palette_shares(guess)).for_each(|odds, &prior, &share| {
            *odds = COLOUR_WEIGHT * (*odds + logit(share) - base) + SHAPE_WEIGHT * logit(prior) + LEAN;
        });
        odds
    };
    let improved =
        |guess: Array2<f32>, _| crop.cut(&odds(&guess), BOND).mapv(f32::from) * (1.0 - MEMORY) + prior * MEMORY;
    Segment::new(crop, &odds(&(1..rounds).fold(prior.clone(), improved)), BOND, prior)
}
