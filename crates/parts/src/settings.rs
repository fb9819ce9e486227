//! The settings of training.

use aog_vision::terminals::TerminalKind;

use crate::model::PartsModel;

/// How to train. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrainSettings {
    /// Decides every random choice.
    pub seed: u64,
    /// Keeps only this many objects of each class, drawn by the seed.
    pub examples: Option<usize>,
    /// What to read from images. By default that of the borrowed model, or else what suits the data.
    pub terminals: Option<TerminalKind>,
    /// A model whose parts are used wherever they fit, in place of new ones.
    pub borrow: Option<PartsModel>,
    /// Whether a borrowed part comes with all its alternatives, even those that no example shows.
    pub borrow_alternatives: bool,
    /// A model that the classes join. Its own, which must have other names, stay as they are.
    pub add_to: Option<PartsModel>,
}

impl Default for TrainSettings {
    fn default() -> Self {
        Self { seed: 0, examples: None, terminals: None, borrow: None, borrow_alternatives: true, add_to: None }
    }
}
