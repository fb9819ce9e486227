//! The settings of training.

use std::sync::Arc;

use aog_structured::Learner;
use aog_vision::FeatureMap;

use crate::model::template::Template;
use crate::model::terms::Term;

/// How a scene model is trained. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TrainSettings {
    /// Decides every random choice.
    pub seed: u64,
    /// Keeps only photos that one of their classes needs to be seen so many times; by default all.
    pub examples: Option<usize>,
    /// The levels of the quadtree, from 1 to 7; 5 by default.
    pub depth: usize,
    /// The ways to cut a node; [`Template::dictionary`] by default. [`Template::WHOLE`] is always among them.
    pub templates: Vec<Template>,
    /// What trains the weights of the tree; max-margin by default.
    pub learner: Learner,
    /// From 0, where every pixel counts the same, to 1, where every class does; 0.5 by default.
    pub balance: f32,
    /// Terms that are left out of the energy; none by default.
    pub without: Vec<Term>,
    /// A pretrained network, such as that of `aog-pretrained`, whose features the pixel classifier reads in place of
    /// its own.
    pub features: Option<Arc<dyn FeatureMap>>,
}

impl Default for TrainSettings {
    fn default() -> Self {
        let templates = Template::dictionary();
        let learner = Learner::MaxMargin;
        Self {
            seed: 0,
            examples: None,
            depth: 5,
            templates,
            learner,
            balance: 0.5,
            without: Vec::new(),
            features: None,
        }
    }
}
