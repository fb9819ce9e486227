//! The noise-tolerant AND.

use aog_bits::{BitImage, Template};

use super::window::{from_ones, ones};
use crate::error::{Error, require};

/// Rates within this factor count as equal, so that rounding does not decide a tie.
const TIE: f64 = 1.0 + 1e-9;

/// A noise-tolerant AND: it is present where at least a quorum of its ON bits are ON in the image.
#[derive(Debug, Clone)]
pub struct Pattern {
    bits: BitImage,
    quorum: usize,
    weight: f64,
    template: Template,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (&self.bits, self.quorum, self.weight) == (&other.bits, other.quorum, other.weight)
    }
}

impl Pattern {
    /// A pattern of weight 1.
    ///
    /// # Errors
    ///
    /// If the quorum is 0 or more than the ON bits, or those are more than 65,535.
    pub fn new(bits: BitImage, quorum: usize) -> Result<Self, Error> {
        require((1..=bits.count_ones()).contains(&quorum), "a pattern's quorum", "from 1 to its number of ON bits")?;
        Ok(Self { template: Template::hits(&bits)?, bits, quorum, weight: 1.0 })
    }

    /// A pattern with the quorum that makes the larger of its two [`rates`](Self::rates) least. Of two such quorums it
    /// takes the higher, since an image has more places without the pattern than with it.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new) and [`rates`](Self::rates).
    pub fn balanced(bits: BitImage, loss: f64, background: f64) -> Result<Self, Error> {
        let pattern = Self::new(bits, 1)?;
        pattern.rates(loss, background)?;
        let votes = pattern.votes();
        // Misses rise and false alarms fall, so a step up pays until the misses pass the false alarms before it.
        let mut quorum = 1;
        let mut too_high = votes + 1;
        while too_high - quorum > 1 {
            let middle = quorum.midpoint(too_high);
            if at_least(votes - middle + 1, votes, loss)? <= TIE * at_least(middle - 1, votes, background)? {
                quorum = middle;
            } else {
                too_high = middle;
            }
        }
        // Where both rates are 0 a whole range of quorums ties, and its middle is safest.
        let is_flawless = |quorum| Ok::<_, Error>(rates(votes, quorum, loss, background)? == (0.0, 0.0));
        let majority = votes / 2 + 1;
        Ok(Self { quorum: if is_flawless(majority)? { majority } else { quorum }, ..pattern })
    }

    /// The same pattern with another weight in its part's mixture. Weights count in proportion to each other.
    ///
    /// # Errors
    ///
    /// If the weight is not above 0 and at most 1.
    pub fn with_weight(self, weight: f64) -> Result<Self, Error> {
        require(weight > 0.0 && weight <= 1.0, "a pattern's weight", "above 0 and at most 1")?;
        Ok(Self { weight, ..self })
    }

    /// Its bits, with a channel for each channel of the layer below.
    pub fn bits(&self) -> &BitImage {
        &self.bits
    }

    /// The fewest hits that count as a detection.
    pub fn quorum(&self) -> usize {
        self.quorum
    }

    /// Its weight in its part's mixture. Sampling and a [`WindowMixture`](super::WindowMixture) heed it; votes do not.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// The cell at which it is reported: (height / 2, width / 2).
    pub fn anchor(&self) -> (usize, usize) {
        (self.bits.height() / 2, self.bits.width() / 2)
    }

    /// The chances of a miss and of a false alarm at one place, if each of its ON bits is lost with the chance `loss`,
    /// and each bit of the background is ON with the chance `background`.
    ///
    /// # Errors
    ///
    /// If either is not from 0 to 1.
    pub fn rates(&self, loss: f64, background: f64) -> Result<(f64, f64), Error> {
        require((0.0..=1.0).contains(&loss), "the chance that a bit is lost", "from 0 to 1")?;
        require((0.0..=1.0).contains(&background), "the chance that a background bit is ON", "from 0 to 1")?;
        rates(self.votes(), self.quorum, loss, background)
    }

    /// The number of ON bits.
    pub(crate) fn votes(&self) -> usize {
        self.template.greatest()
    }

    pub(crate) fn template(&self) -> &Template {
        &self.template
    }

    /// The channel of each ON bit, and its place as seen from the anchor.
    pub(crate) fn children(&self) -> impl Iterator<Item = (usize, (isize, isize))> + '_ {
        let (top, left) = (self.anchor().0 as isize, self.anchor().1 as isize);
        ones(&self.bits).map(move |(channel, row, column)| (channel, (row as isize - top, column as isize - left)))
    }

    /// The same pattern over a layer that has gained channels at its end.
    pub(crate) fn widened(&self, channels: usize) -> Result<Self, Error> {
        if channels <= self.bits.channels() {
            return Ok(self.clone());
        }
        let bits = from_ones((channels, self.bits.height(), self.bits.width()), ones(&self.bits))?;
        Self::new(bits, self.quorum)?.with_weight(self.weight)
    }
}

fn rates(votes: usize, quorum: usize, loss: f64, background: f64) -> Result<(f64, f64), Error> {
    Ok((at_least(votes - quorum + 1, votes, loss)?, at_least(quorum, votes, background)?))
}

/// The chance that `least` or more of so many trials succeed, for `least` from 1 to `trials`.
fn at_least(least: usize, trials: usize, chance: f64) -> Result<f64, Error> {
    // `aog_pac` takes only chances below a half; above it, the failures are counted.
    let part = aog_pac::Part::new(trials, chance.min(1.0 - chance).min(0.5_f64.next_down()))?;
    Ok(if chance <= 0.5 { part.rates(least - 1).miss } else { 1.0 - part.rates(trials - least).miss })
}
