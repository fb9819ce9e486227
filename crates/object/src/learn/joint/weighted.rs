//! A model while it is trained.

use crate::model::{Hierarchy, Term, starting_weights};

/// A hierarchy with the weights of its terms.
#[derive(Clone)]
pub(in crate::learn) struct WeightedHierarchy {
    pub(in crate::learn) hierarchy: Hierarchy,
    pub(in crate::learn) weights: Vec<f64>,
}

impl WeightedHierarchy {
    /// The closed form, with the given weight of a template at each level, and of stretch and surprise.
    pub(in crate::learn) fn new(hierarchy: Hierarchy, appearance: [f64; 4], prior: f64) -> Self {
        let mut weights = starting_weights(&hierarchy.parts, false);
        for (part, model) in hierarchy.parts.iter().enumerate() {
            weights[Term::Appearance.index(part)] =
                model.appearance.as_ref().map_or(0.0, |_| appearance[model.level as usize]);
            weights[Term::Deformation.index(part)] = prior;
            weights[Term::Surprise.index(part)] = prior;
        }
        Self { hierarchy, weights }
    }
}
