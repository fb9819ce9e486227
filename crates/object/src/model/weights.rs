//! The weights α of the log-linear model: one for each kind of potential of each part.

use super::PartModel;
use crate::level::Level;

/// A kind of potential.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Term {
    /// Minus the template's response.
    Appearance,
    /// The squared Mahalanobis distance from the mean offset to the parent, halved.
    Deformation,
    /// −log P(type | parent's type).
    Surprise,
    /// The triangles of the part's children.
    Triangles,
    /// 1 if the part is hidden.
    Hidden,
}

impl Term {
    pub(crate) const ALL: [Self; 5] =
        [Self::Appearance, Self::Deformation, Self::Surprise, Self::Triangles, Self::Hidden];

    /// Where this term of a part stands among the weights.
    pub(crate) fn index(self, part: usize) -> usize {
        part * Self::ALL.len() + self as usize
    }
}

/// By level: a larger template is the surer witness.
const APPEARANCE_WEIGHTS: [f64; 4] = [1.0, 2.0, 4.0, 8.0];

/// The closed-form start.
pub(crate) fn starting_weights(parts: &[PartModel], triplets: bool) -> Vec<f64> {
    /// Of stretch and surprise. Neighbouring templates overlap and so count their evidence several times, but the
    /// prior's variances come from few examples; the two about cancel.
    const PRIOR_WEIGHT: f64 = 1.1;
    /// Triangles repeat much of what the springs say.
    const TRIANGLE_WEIGHT: f64 = 0.3;
    /// The price of hiding a point, and a triplet with its points.
    const HIDDEN_POINT: f64 = 3.0;
    const HIDDEN_TRIPLET: f64 = 8.0;

    let start = |level: Level, term: Term| match term {
        Term::Appearance => APPEARANCE_WEIGHTS[level as usize],
        Term::Deformation | Term::Surprise => PRIOR_WEIGHT,
        Term::Triangles => TRIANGLE_WEIGHT * f64::from(triplets),
        Term::Hidden if level == Level::Point => HIDDEN_POINT,
        Term::Hidden => HIDDEN_TRIPLET,
    };
    parts.iter().flat_map(|part| Term::ALL.map(|term| start(part.level, term))).collect()
}
