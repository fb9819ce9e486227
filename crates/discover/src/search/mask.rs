//! Cuts an object out: colour models and a graph cut by turns, as in GrabCut (Rother, Kolmogorov and Blake), with the
//! silhouette as a shape prior in place of a box.

use aog_vision::figure::maths::logit;
use aog_vision::figure::{Crop, Segment};
use aog_vision::{Mask, Pose, Pyramid};
use ndarray::{Array2, Zip};

use crate::model::silhouette::{Silhouette, placed};

impl Silhouette {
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

/// The price of cutting between two like pixels.
const BOND: f32 = 2.0;
/// The silhouette's share in each new guess, which keeps a cut from running off into the ground.
const MEMORY: f32 = 0.2;

/// Learns the object's colours from the guess, and the guess from the colours, a few times over.
pub(crate) fn segment(crop: &Crop, prior: &Array2<f32>, rounds: usize) -> Segment {
    let odds = |guess: &Array2<f32>| log_odds(crop, prior, guess);
    let improved =
        |guess: Array2<f32>, _| crop.cut(&odds(&guess), BOND).mapv(f32::from) * (1.0 - MEMORY) + prior * MEMORY;
    Segment::new(crop, &odds(&(1..rounds).fold(prior.clone(), improved)), BOND, prior)
}

/// The weights of the silhouette and of each of two colour models, and a lean towards the object, without which a cut
/// shaves off thin parts.
const SHAPE_WEIGHT: f32 = 0.5;
const COLOUR_WEIGHT: f32 = 0.4;
const LEAN: f32 = 0.2;

/// Of the object at each pixel, by the silhouette and by the colours of a guess.
fn log_odds(crop: &Crop, prior: &Array2<f32>, guess: &Array2<f32>) -> Array2<f32> {
    let mut odds = crop.colours().global_ratio(guess);
    let base = logit(guess.mean().unwrap_or(0.5));
    Zip::from(&mut odds).and(prior).and(&crop.colours().palette_shares(guess)).for_each(|odds, &prior, &share| {
        *odds = COLOUR_WEIGHT * (*odds + logit(share) - base) + SHAPE_WEIGHT * logit(prior) + LEAN;
    });
    odds
}
