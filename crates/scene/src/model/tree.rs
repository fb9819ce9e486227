//! A quadtree with its trained energy. Each feature has a weight at each level, and each class a bias at the leaves.

use super::quadtree::Quadtree;
use super::terms::Priors;

#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) quadtree: Quadtree,
    pub(crate) priors: Priors,
    pub(crate) weights: Vec<f64>,
    pub(crate) units: Units,
}

/// What the tree's weights were learned for. A model stores them.
#[derive(Clone, Copy)]
pub(crate) struct Units {
    /// No pixel can veto a class by more than the logarithm of this.
    pub(crate) least_probability: f32,
    /// The difference of colours, in L\*a\*b\*, whose square counts as 1.
    pub(crate) colour: f32,
}

impl Default for Units {
    fn default() -> Self {
        Self { least_probability: 0.002, colour: 15.0 }
    }
}
