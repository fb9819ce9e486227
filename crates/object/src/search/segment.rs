//! From a parse to a mask, much as in GrabCut: colour models of this one object, and a graph cut.
//!
//! The parts' silhouettes give a soft shape prior in place of GrabCut's box. A fixed rule weighs shape against colour, and
//! two MLPs correct it in turn, each from the guess before it, as in auto-context (Tu and Bai).

mod canvas;
mod cues;
mod edge_aware;
mod matte;
mod occlusion;
mod prior;

use aog_vision::figure::Segment;
use aog_vision::figure::maths::sigmoid;
use ndarray::Array2;

pub(crate) use canvas::Canvas;
pub(crate) use cues::Cues;

use crate::model::{ROUNDS, Segmenter};

/// The price of cutting between two like pixels, when the plain rule decides, and when a network does: it has already
/// weighed each pixel's neighbours.
const PLAIN_BOND: f32 = 2.0;
const NETWORK_BOND: f32 = 1.0;
/// The log odds of the object where it is covered.
const COVER_ODDS: f32 = -4.0;

impl Segmenter {
    /// The probability of the object at each pixel, and its log odds, after some rounds.
    pub(crate) fn guess(&self, canvas: &Canvas, cues: &Cues, rounds: usize) -> (Array2<f32>, Array2<f32>) {
        let mut guess = canvas.prior.clone();
        let mut odds = Array2::zeros(canvas.size());
        for round in 0..rounds {
            let planes = cues.read(&guess);
            odds = planes.plain_odds.clone();
            guess = match (self.networks.get(round), odds.as_slice_mut()) {
                (Some(network), Some(values)) => {
                    network.add_to(&planes.slices(), values);
                    odds.mapv(sigmoid)
                }
                _ if round + 1 < rounds => canvas.crop.cut(&odds, PLAIN_BOND).mapv(f32::from),
                _ => odds.mapv(sigmoid),
            };
        }
        (guess, odds)
    }

    pub(crate) fn segment(&self, canvas: &Canvas) -> Segment {
        let cues = Cues::new(canvas);
        let is_sharpened = canvas.rule.sharpening.is_some();
        let rounds = if is_sharpened { self.networks.len().max(1) } else { ROUNDS };
        let (_, mut odds) = self.guess(canvas, &cues, rounds);
        if let Some(oddest) = self.oddest_hue {
            odds.zip_mut_with(cues.odd_hue(), |odds, &odd| {
                *odds = if odd > oddest { odds.min(COVER_ODDS) } else { *odds }
            });
        }
        let bond = if self.networks.is_empty() && !is_sharpened { PLAIN_BOND } else { NETWORK_BOND };
        Segment::new(&canvas.crop, &odds, bond, if is_sharpened { &canvas.rough_prior } else { &canvas.prior })
    }
}
