//! The weights α of the log-linear model: one for each kind of potential of each part.

use super::{Level, PartModel};

/// A kind of potential.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Term {
    /// Minus the template's response.
    Appearance,
    /// The squared Mahalanobis distance from the mean offset to the parent, halved.
    Stretch,
    /// −log P(type | parent's type).
    Surprise,
    /// The triangles of the part's children.
    Triangles,
    /// 1 if the part is hidden.
    Hidden,
}

impl Term {
    pub(crate) const ALL: [Self; 5] = [Self::Appearance, Self::Stretch, Self::Surprise, Self::Triangles, Self::Hidden];

    /// Where this term of a part stands among the weights.
    pub(crate) fn index(self, part: usize) -> usize {
        part * Self::ALL.len() + self as usize
    }
}

/// Neighbouring templates overlap, so their evidence is counted several times; a prior at full strength would still
/// be too stiff, since its variances come from few examples.
const PRIOR_WEIGHT: f64 = 0.7;
const TRIANGLE_WEIGHT: f64 = 0.3;
/// What a hidden point or triplet is credited, in standard deviations of its template's response: about what the
/// best of its types and places finds in clutter.
const HIDDEN_CREDIT: [f64; 2] = [HP, HT];
const SURP: f64 = 0.7;
const HP: f64 = 0.0;
const HT: f64 = 0.0;
const W1: f64 = 1.5;
const W2: f64 = 2.0;
const W3: f64 = 2.0;

/// The closed-form start.
pub(crate) fn starting_weights(parts: &[PartModel], triplets: bool) -> Vec<f64> {
    let start = |level: Level, term: Term| match term {
        // A larger template is the surer witness.
        Term::Appearance => [1.0, knob!(W1), knob!(W2), knob!(W3)][level as usize],
        Term::Stretch => PRIOR_WEIGHT,
        Term::Surprise => SURP,
        Term::Triangles => TRIANGLE_WEIGHT * f64::from(triplets),
        Term::Hidden => -[HP, HT].get(level as usize).copied().unwrap_or(0.0),
    };
    parts.iter().flat_map(|part| Term::ALL.map(|term| start(part.level, term))).collect()
}
