//! The terms of the energy, and where their weights lie.

use ndarray::{Array2, Array3};

/// One of the six terms of the energy. Each has a weight at each level of the tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term {
    /// The pixel classifier's doubt of each region's class.
    Evidence,
    /// The variance of colour within each class of a node.
    Likeness,
    /// The share of a child's square to which its parent gives another class.
    Agreement,
    /// How seldom two classes meet, in a node or where it differs from a child.
    Cooccurrence,
    /// How seldom the template occurs.
    Template,
    /// How seldom each class lies in that region of that template.
    TemplateClass,
}

impl Term {
    /// All six.
    pub const ALL: [Self; 6] =
        [Self::Evidence, Self::Likeness, Self::Agreement, Self::Cooccurrence, Self::Template, Self::TemplateClass];
}

/// What a level's weights multiply. Two terms have two of these each.
#[derive(Clone, Copy)]
pub(crate) enum Feature {
    /// −log p.
    Surprise,
    /// 1 − p, which does not let a few confident pixels outvote a region.
    Doubt,
    Variance,
    Disagreement,
    Neighbours,
    Overlaps,
    Template,
    TemplateClass,
}

impl Feature {
    /// By their numbers: the term of each, and its starting weight above the leaves and at them.
    pub(crate) const ALL: [(Term, [f64; 2]); 8] = [
        (Term::Evidence, [0.1, 0.5]),
        (Term::Evidence, [0.4, 2.0]),
        (Term::Likeness, [0.1, 0.3]),
        (Term::Agreement, [0.5, 0.0]),
        (Term::Cooccurrence, [0.05, 0.05]),
        (Term::Cooccurrence, [0.9, 0.0]),
        (Term::Template, [0.003, 0.006]),
        (Term::TemplateClass, [0.025, 0.025]),
    ];

    pub(crate) fn index(self, level: usize) -> usize {
        level * Self::ALL.len() + self as usize
    }
}

/// The surprises that are counted in the true parses.
#[derive(Clone)]
pub(crate) struct Priors {
    /// (level, template).
    pub(crate) templates: Array2<f32>,
    /// (template, region, class), less that of the class anywhere.
    pub(crate) classes: Array3<f32>,
    /// (class, class): of finding the one in a photo that has the other.
    pub(crate) pairs: Array2<f32>,
}
