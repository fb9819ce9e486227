//! The RBF kernel's share of a data term: a smooth function of the template's response, learned for each part.
//!
//! A model that has curves keeps a block for each part after its plain weights: where the landmarks lie, and then a
//! weight for each of the kernel's features. No feature touches the first two, so no learner moves them.

use std::sync::LazyLock;

use aog_structured::Rbf;

use super::Term;

/// In standard deviations of the part's responses at its true place, around their mean.
const LANDMARKS: [[f64; 1]; 5] = [[-2.0], [-1.0], [0.0], [1.0], [2.0]];
/// As wide as the landmarks are apart, so that curves are smooth between them.
const WIDTH: f64 = 1.0;
/// This many standard deviations out, every feature has died away.
const REACH: usize = 6;
/// Entries of the table for each standard deviation.
const STEPS: usize = 8;
const ENTRIES: usize = 2 * REACH * STEPS + 1;
/// Responses that hardly vary would put all landmarks in one place.
const LEAST_DEVIATION: f64 = 0.05;
/// The mean and the standard deviation stand before the weights.
const HEADER: usize = 2;
const BLOCK: usize = HEADER + LANDMARKS.len();

/// The kernel's features at evenly spaced responses.
static TABLE: LazyLock<[[f32; LANDMARKS.len()]; ENTRIES]> = LazyLock::new(|| {
    let kernel = Rbf::new(&LANDMARKS, WIDTH).expect("the constants are valid");
    std::array::from_fn(|entry| {
        let features = kernel.map(&[entry as f64 / STEPS as f64 - REACH as f64]);
        std::array::from_fn(|landmark| features[landmark] as f32)
    })
});

/// The weights, with or without curves, under which every energy is `factor` times as large.
pub(crate) fn scaled_weights(weights: &[f64], parts: usize, factor: f64) -> Vec<f64> {
    let is_header = |index: usize| index.checked_sub(parts * Term::ALL.len()).is_some_and(|it| it % BLOCK < HEADER);
    weights.iter().enumerate().map(|(index, weight)| if is_header(index) { *weight } else { weight * factor }).collect()
}

/// One part's curve.
pub(crate) struct Curve<'a> {
    /// Where its first weight stands among all.
    pub(crate) start: usize,
    mean: f32,
    deviation: f32,
    weights: &'a [f64],
}

impl<'a> Curve<'a> {
    /// `None` in a linear model.
    pub(crate) fn of(weights: &'a [f64], parts: usize, part: usize) -> Option<Self> {
        let first = parts * Term::ALL.len() + part * BLOCK;
        let (&[mean, deviation], weights) = weights.get(first..first + BLOCK)?.split_first_chunk()?;
        Some(Self { start: first + HEADER, mean: mean as f32, deviation: deviation as f32, weights })
    }

    /// The block of a flat curve, whose landmarks cover these responses.
    pub(crate) fn flat(responses: &[f32]) -> [f64; BLOCK] {
        let count = responses.len().max(1) as f64;
        let values = || responses.iter().map(|&value| f64::from(value));
        let mean = values().sum::<f64>() / count;
        let deviation = (values().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        let mut block = [0.0; BLOCK];
        block[..HEADER].copy_from_slice(&[mean, deviation.max(LEAST_DEVIATION)]);
        block
    }

    /// Whether what follows the plain weights is nothing, or a sound block for each part.
    pub(crate) fn are_valid(blocks: &[f64], parts: usize) -> bool {
        [0, parts * BLOCK].contains(&blocks.len()) && blocks.chunks(BLOCK).all(|block| block[1] >= LEAST_DEVIATION)
    }

    /// The features of a response. They are in the response's own units, so their weights compare with the linear one.
    pub(crate) fn features(&self, response: f32) -> impl Iterator<Item = f32> {
        let (entry, share) = self.locate(response);
        let pairs = TABLE[entry].iter().zip(&TABLE[entry + 1]);
        pairs.map(move |(below, above)| self.deviation * (below + share * (above - below)))
    }

    /// The energy of a response, from a table that is made once.
    pub(crate) fn energies(&self) -> impl Fn(f32) -> f32 {
        let table = TABLE.map(|features| {
            self.deviation
                * features.iter().zip(self.weights).map(|(feature, &weight)| feature * weight as f32).sum::<f32>()
        });
        move |response| {
            let (entry, share) = self.locate(response);
            table[entry] + share * (table[entry + 1] - table[entry])
        }
    }

    /// The entry of the table below a response, and how far the response lies towards the next.
    #[inline]
    fn locate(&self, response: f32) -> (usize, f32) {
        let place = (response - self.mean) * (STEPS as f32 / self.deviation) + (REACH * STEPS) as f32;
        let place = place.clamp(0.0, (ENTRIES - 1) as f32);
        let entry = (place as usize).min(ENTRIES - 2);
        (entry, place - entry as f32)
    }
}
