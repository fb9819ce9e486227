//! Theorem 2.
//!
//! # Where it departs from the paper
//!
//! | The paper | Here | Why |
//! |---|---|---|
//! | Theorem 2's third condition has an n | It is read as d | The theorem defines no n |
//! | Its l is a real number | Rounded up, and m ≥ l is checked | The starts are examples |
//! | E may have any sign, and B > 0 is said in passing | Both must be positive, so q < 1/6 | Otherwise C2, T3 and T4 can hold by accident |

use std::f64::consts::{E, LN_2};

use crate::Error;
use crate::error::{fraction, positive, require};

/// The largest size that is searched; up to here an `f64` counts in ones.
const LARGEST_SIZE: u64 = 1 << 53;

/// A mixture of binary templates under noise, to be learned by two rounds of EM.
///
/// If all its [`conditions`](Self::conditions) hold then, except with probability δ, each learned template is at most
/// `ε q` farther from the truth than the mean of that template's own examples is. They are sufficient and far from
/// necessary, so use them to compare problems, and never to refuse one.
///
/// With d bits, m examples, `s = 1 − 2q`, `B = (s/2) ln(1/6q)`, `E = min(1/2, (3cs/4 − 2q) / (cs + 2q))` and
/// `l = ⌈(12/w) ln(2/δw)⌉` seeds, they are:
///
/// | Name | Condition |
/// |---|---|
/// | B, E | `B > 0`, `E > 0`; without these, C2, T3 and T4 would pass by accident |
/// | C1 | `c > max(16q / (3 + 2q), 8q / 3s)` |
/// | C2 | `d s > max(24, (2/cB) ln(8l/c))` |
/// | C3 | `d c² s² > 3456 q ln(8el)` |
/// | C4 | `m c² s² > 27648 q l (1/2 + ln 2 / d)` |
/// | T1 | `m ≥ l`, since the seeds are examples |
/// | T2 | `m ≥ (8/w) ln(12k/δ)` |
/// | T3 | `c > (8/dB) ln(5d/εw)`; the paper's n is read as d |
/// | T4 | `d > max((3/qE²) ln(18m²/δ), 2 ln(12k/δ))` |
///
/// ```
/// let mut problem = aog_pac::EmProblem::new(2, 0.1, 0.6);
/// problem.delta = 0.1;
/// let least = problem.least_sizes()?.unwrap();
/// assert_eq!((least.dimension, least.examples), (17_107, 534_044));
/// # Ok::<(), aog_pac::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct EmProblem {
    /// k, the number of templates.
    pub templates: usize,
    /// q, the probability that a bit is flipped: above 0 and below 0.5.
    pub noise: f64,
    /// c, the share of bits in which the two closest templates differ.
    pub separation: f64,
    /// w, the share of examples that the rarest template has; at most, and by default, 1/k.
    pub least_weight: f64,
    /// ε, the extra distance allowed, in units of the noise; 0.1 by default.
    pub epsilon: f64,
    /// δ, the probability of failure allowed; 0.05 by default.
    pub delta: f64,
}

/// One inequality of an [`EmProblem`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// Its name in the table of [`EmProblem`].
    pub name: &'static str,
    /// What it asks for, in words.
    pub meaning: &'static str,
    /// Its left side.
    pub value: f64,
    /// Its right side; `None` if that needs B or E to be positive, and it is not.
    pub bound: Option<f64>,
    /// Whether it is met.
    pub holds: bool,
}

/// The size of a data set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sizes {
    /// d, the bits in an example.
    pub dimension: u64,
    /// m, the number of examples.
    pub examples: u64,
}

impl EmProblem {
    /// Templates of equal weight.
    pub fn new(templates: usize, noise: f64, separation: f64) -> Self {
        Self { templates, noise, separation, least_weight: 1.0 / templates as f64, epsilon: 0.1, delta: 0.05 }
    }

    /// l, the number of examples from which the first round must start.
    ///
    /// # Errors
    ///
    /// Here and in the other methods, if a field is out of its range.
    pub fn seeds(&self) -> Result<u64, Error> {
        self.validate().map(|()| self.seed_count() as u64)
    }

    /// Every condition, for a data set of this size.
    pub fn conditions(&self, dimension: u64, examples: u64) -> Result<Vec<Condition>, Error> {
        self.validate()?;
        require(dimension > 0, "the dimension", 0.0, "at least 1")?;
        require(examples > 0, "the number of examples", 0.0, "at least 1")?;
        let dimension = dimension as f64;
        let examples = examples as f64;
        let noise = self.on_noise();
        let size = self.on_dimension(dimension, examples);
        let mut all = [&noise[..], &size, &self.on_examples(dimension, examples)].concat();
        all.sort_by_key(|condition| (condition.name.len(), condition.name));
        Ok(all)
    }

    /// The least dimension at which all conditions can hold, and the fewest examples with which they then do. `None` if
    /// the noise is too high for the separation, or a size would be above 2⁵³.
    pub fn least_sizes(&self) -> Result<Option<Sizes>, Error> {
        self.validate()?;
        let hold = |conditions: &[Condition]| conditions.iter().all(|condition| condition.holds);
        // More examples ask for more bits (T4), so each dimension is tried with the fewest that it needs.
        let fewest = |dimension: u64| least(|examples| hold(&self.on_examples(dimension as f64, examples as f64)));
        let suffices = |dimension: u64| {
            fewest(dimension).is_some_and(|examples| hold(&self.on_dimension(dimension as f64, examples as f64)))
        };
        let dimension = least(suffices).filter(|_| hold(&self.on_noise()));
        Ok(dimension.and_then(|dimension| Some(Sizes { dimension, examples: fewest(dimension)? })))
    }

    fn validate(&self) -> Result<(), Error> {
        let Self { noise, separation, least_weight, .. } = *self;
        let even = 1.0 / positive("the number of templates", self.templates)?;
        require(noise > 0.0 && noise < 0.5, "the noise", noise, "above 0 and below 0.5")?;
        require(separation > 0.0 && separation <= 1.0, "the separation", separation, "above 0 and at most 1")?;
        let allowed = format!("above 0 and at most 1/{}", self.templates);
        require(least_weight > 0.0 && least_weight <= even, "the least weight", least_weight, &allowed)?;
        fraction("epsilon", self.epsilon)?;
        fraction("delta", self.delta)
    }

    fn on_noise(&self) -> [Condition; 3] {
        let q = self.noise;
        let gap = (16.0 * q / (3.0 + 2.0 * q)).max(8.0 * q / (3.0 * self.signal()));
        [
            above("B", "noise below 1/6", self.decay(), Some(0.0)),
            above("E", "templates that the noise does not blur together", self.margin(), Some(0.0)),
            above("C1", "templates far enough apart for the noise", self.separation, Some(gap)),
        ]
    }

    fn on_dimension(&self, dimension: f64, examples: f64) -> [Condition; 4] {
        let q = self.noise;
        let c = self.separation;
        let seeds = self.seed_count();
        let [decay, margin] = [self.decay(), self.margin()].map(|value| (value > 0.0).then_some(value));
        let for_seeds = decay.map(|decay| (2.0 / (c * decay) * (8.0 * seeds / c).ln()).max(24.0));
        let for_contrast = 3456.0 * q * (8.0 * E * seeds).ln();
        let precision = (5.0 * dimension / (self.epsilon * self.least_weight)).ln();
        let for_precision = decay.map(|decay| 8.0 / (dimension * decay) * precision);
        let pairs = (18.0 * examples * examples / self.delta).ln();
        let for_pairs = margin.map(|margin| (3.0 / (q * margin * margin) * pairs).max(2.0 * self.confidence()));
        [
            above("C2", "enough bits for the number of seeds", dimension * self.signal(), for_seeds),
            above("C3", "enough bits for the separation and noise", dimension * self.contrast(), Some(for_contrast)),
            above("T3", "templates far enough apart for the precision", c, for_precision),
            above("T4", "enough bits for the number of examples", dimension, for_pairs),
        ]
    }

    fn on_examples(&self, dimension: f64, examples: f64) -> [Condition; 3] {
        let for_contrast = 27648.0 * self.noise * self.seed_count() * (0.5 + LN_2 / dimension);
        let at_least = |name, meaning, bound| Condition {
            holds: examples >= bound,
            ..above(name, meaning, examples, Some(bound))
        };
        [
            above("C4", "enough examples for the separation and noise", examples * self.contrast(), Some(for_contrast)),
            at_least("T1", "an example for every seed", self.seed_count()),
            at_least("T2", "enough examples of the rarest template", 8.0 / self.least_weight * self.confidence()),
        ]
    }

    fn seed_count(&self) -> f64 {
        (12.0 / self.least_weight * (2.0 / (self.delta * self.least_weight)).ln()).ceil()
    }

    /// The share of a difference between two templates that is left after the noise.
    fn signal(&self) -> f64 {
        1.0 - 2.0 * self.noise
    }

    fn contrast(&self) -> f64 {
        (self.separation * self.signal()).powi(2)
    }

    fn confidence(&self) -> f64 {
        (12.0 * self.templates as f64 / self.delta).ln()
    }

    /// B.
    fn decay(&self) -> f64 {
        -0.5 * self.signal() * (6.0 * self.noise).ln()
    }

    /// E.
    fn margin(&self) -> f64 {
        let gap = self.separation * self.signal();
        ((0.75 * gap - 2.0 * self.noise) / (gap + 2.0 * self.noise)).min(0.5)
    }
}

fn above(name: &'static str, meaning: &'static str, value: f64, bound: Option<f64>) -> Condition {
    Condition { name, meaning, value, bound, holds: bound.is_some_and(|bound| value > bound) }
}

/// The least size that suffices, given that every larger one does too.
fn least(suffices: impl Fn(u64) -> bool) -> Option<u64> {
    let mut too_small = 0;
    let mut enough = suffices(LARGEST_SIZE).then_some(LARGEST_SIZE)?;
    while enough - too_small > 1 {
        let middle = enough.midpoint(too_small);
        if suffices(middle) { enough = middle } else { too_small = middle }
    }
    Some(enough)
}
