//! The middle of the search's pyramid: directions of the gradient, which are strongest on the crest of an edge however
//! faint that is.

use aog_vision::Point;

use super::gradients::Gradients;
use super::orientations::FAINT;
use super::vectorised;

/// Two planes of the size of their [`Gradients`]: the parts of each direction. Its squared length is the gradient's share
/// of the greatest one beside it.
pub(crate) struct Ridges {
    pub(crate) rightwards: Vec<f32>,
    pub(crate) downwards: Vec<f32>,
}

impl Ridges {
    pub(crate) fn new(gradients: &Gradients) -> Self {
        vectorised!(Self::of(&gradients.values, gradients.width))
    }

    #[inline(always)]
    fn of(values: &[Point], width: usize) -> Self {
        let count = values.len();
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        let mut lengths = vec![0.0; count + 2 * width + 2];
        for (length, value) in lengths[width + 1..].iter_mut().zip(values) {
            *length = (value.x * value.x + value.y * value.y).sqrt();
        }
        let mut crests = vec![0.0; count + 2];
        for (((crest, &a), &b), &c) in crests.iter_mut().zip(&lengths).zip(&lengths[width..]).zip(&lengths[2 * width..])
        {
            *crest = greater(greater(a, b), c);
        }
        let mut rightwards = vec![0.0; count];
        let mut downwards = vec![0.0; count];
        let own = &lengths[width + 1..][..count];
        for at in 0..count {
            let crest = greater(greater(crests[at], crests[at + 1]), crests[at + 2]);
            let factor = (own[at] * (crest + FAINT) + 1e-9).sqrt().recip();
            rightwards[at] = values[at].x * factor;
            downwards[at] = values[at].y * factor;
        }
        Self { rightwards, downwards }
    }
}
