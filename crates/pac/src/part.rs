//! The error rates of a part's detector under noise.

use crate::Error;
use crate::binomial::ln_flips;
use crate::error::{require, within};

/// The rates take time and memory in proportion to the bits.
const MAX_BITS: usize = 1_000_000;
/// Log-probabilities this close count as equal, so that rounding does not decide a tie.
const TIE: f64 = 1e-9;

/// A template that is detected where a window is within some Hamming distance of it, under noise that flips each bit
/// independently with probability q.
///
/// If the clean window differs from the template in h of its d bits, the distance is `Bin(h, 1−q) + Bin(d−h, q)`. The
/// part itself has `h = 0`. Its *rival*, the content that must not be detected, has `h = d` unless
/// [`against`](Self::against) says otherwise.
///
/// Bits on which the two agree add only noise. So a sparse template is better told from an empty background by its ON
/// bits alone:
///
/// ```
/// use aog_pac::Part;
///
/// let whole_window = Part::new(450, 0.1)?.against(9)?.best_rates();
/// let on_bits = Part::new(9, 0.1)?.best_rates();
/// assert!(whole_window.miss > 0.28 && on_bits.miss < 0.001);
/// # Ok::<(), aog_pac::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Part {
    bits: usize,
    noise: f64,
    differing: usize,
}

/// How often a [`Part`] is judged wrongly. Rates below about 1e-308 are 0.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Rates {
    /// The greatest distance that counts as a detection.
    pub threshold: usize,
    /// The probability that the part is there and is not detected.
    pub miss: f64,
    /// The probability that its rival is detected in its place.
    pub false_alarm: f64,
}

impl Part {
    /// A template of so many bits.
    ///
    /// # Errors
    ///
    /// If the bits are not from 1 to 1,000,000, or the noise is not at least 0 and below 0.5.
    pub fn new(bits: usize, noise: f64) -> Result<Self, Error> {
        within("the number of bits", bits, 1..=MAX_BITS)?;
        require((0.0..0.5).contains(&noise), "the noise", noise, "at least 0 and below 0.5")?;
        Ok(Self { bits, noise, differing: bits })
    }

    /// The same part with a rival that differs from it in only so many bits.
    ///
    /// # Errors
    ///
    /// If that is none, or more than the part has.
    pub fn against(self, differing: usize) -> Result<Self, Error> {
        within("the number of differing bits", differing, 1..=self.bits)?;
        Ok(Self { differing, ..self })
    }

    /// The rates when a distance of up to `threshold` is a detection.
    pub fn rates(self, threshold: usize) -> Rates {
        Tails::new(self).rates(threshold)
    }

    /// The rates at the threshold that makes the larger of them least, since that one is the noise that the next layer
    /// of a graph must bear. Of two such thresholds it takes the larger. If the rival differs in every bit that is
    /// `⌊d/2⌋`, and the two rates are equal only if d is odd.
    pub fn best_rates(self) -> Rates {
        let tails = Tails::new(self);
        if self.noise == 0.0 {
            return tails.rates(self.differing / 2);
        }
        // Misses fall and false alarms rise, so a step up pays until the false alarms pass the misses before it.
        let pays = |&threshold: &usize| tails.ln_false_alarm(threshold) <= tails.ln_miss(threshold - 1) + TIE;
        tails.rates((1..self.bits).collect::<Vec<_>>().partition_point(pays))
    }
}

/// Each tail is summed for itself and as a logarithm, so that rates can be compared even where they underflow.
struct Tails {
    /// That at least so many of the part's bits flip.
    own_at_least: Vec<f64>,
    /// That the rival is at exactly this distance on the bits in which it differs.
    differing: Vec<f64>,
    /// That at most so many of its other bits flip.
    agreeing_at_most: Vec<f64>,
}

impl Tails {
    fn new(Part { bits, noise, differing }: Part) -> Self {
        let mut own_at_least = running_sums(ln_flips(bits, noise).into_iter().rev());
        own_at_least.reverse();
        Self {
            own_at_least,
            differing: ln_flips(differing, noise).into_iter().rev().collect(),
            agreeing_at_most: running_sums(ln_flips(bits - differing, noise).into_iter()),
        }
    }

    fn rates(&self, threshold: usize) -> Rates {
        let [miss, false_alarm] = [self.ln_miss(threshold), self.ln_false_alarm(threshold)].map(|ln| ln.exp().min(1.0));
        Rates { threshold, miss, false_alarm }
    }

    fn ln_miss(&self, threshold: usize) -> f64 {
        self.own_at_least.get(threshold.saturating_add(1)).copied().unwrap_or(f64::NEG_INFINITY)
    }

    fn ln_false_alarm(&self, threshold: usize) -> f64 {
        let agreeing = |left: usize| self.agreeing_at_most[left.min(self.agreeing_at_most.len() - 1)];
        let splits = self.differing.iter().zip((0..=threshold).rev());
        splits.map(|(differing, left)| differing + agreeing(left)).fold(f64::NEG_INFINITY, ln_sum)
    }
}

fn running_sums(logarithms: impl Iterator<Item = f64>) -> Vec<f64> {
    let sums = logarithms.scan(f64::NEG_INFINITY, |sum, ln| {
        *sum = ln_sum(*sum, ln);
        Some(*sum)
    });
    sums.collect()
}

/// `ln(exp a + exp b)`.
fn ln_sum(a: f64, b: f64) -> f64 {
    let (low, high) = (a.min(b), a.max(b));
    if high.is_finite() { high + (low - high).exp().ln_1p() } else { high }
}
