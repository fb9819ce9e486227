//! The settings of discovery.

use std::sync::Arc;

use aog_vision::FeatureMap;
use rand::seq::index::sample;

use crate::random::{Stream, generator};

/// Learning holds every image's features, so more are not used.
const MOST_IMAGES: usize = 300;
const MOST_BACKGROUNDS: usize = 100;

/// How structure is found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Edgelets are composed into ever larger shapes. It finds one class, and suits objects that are known by their
    /// outline. A dozen images can do.
    #[default]
    Hierarchy,
    /// Triplets of interest points grow into aspects. It finds several classes or views at once, and at any turn, and
    /// suits objects with markings. It needs some dozens of images of each.
    Grammar,
}

/// Which further models are learned from the poses that the grammar's interest points give.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Propagation {
    /// None: the model gives boxes only.
    None,
    /// A mask model.
    Mask,
    /// A mask model and an edgelet model.
    #[default]
    Full,
}

/// How to discover. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DiscoverSettings {
    /// Decides every random choice.
    pub seed: u64,
    /// Keeps only this many images, drawn by the seed. No more than 300 are ever used.
    pub examples: Option<usize>,
    /// How structure is found.
    pub method: Method,
    /// For the grammar.
    pub propagation: Propagation,
    /// For the hierarchy: how often its masks, and then those of the last round's model, train an object model. With
    /// none, the hierarchy itself parses.
    pub rounds: usize,
    /// A pretrained network, such as that of `aog-pretrained`. With it, what the images share is found in its features
    /// and teaches an object model, and the method, propagation and rounds do not count.
    pub features: Option<Arc<dyn FeatureMap>>,
}

impl Default for DiscoverSettings {
    fn default() -> Self {
        Self {
            seed: 0,
            examples: None,
            method: Method::Hierarchy,
            propagation: Propagation::Full,
            rounds: 1,
            features: None,
        }
    }
}

impl DiscoverSettings {
    /// Which of so many images [`discover`](crate::discover) uses, in order. The others need not be read.
    pub fn choose(&self, images: usize) -> Vec<usize> {
        self.draw(images, self.examples.unwrap_or(images).min(MOST_IMAGES))
    }

    /// The same for backgrounds, of which at most 100 are used.
    pub fn choose_backgrounds(&self, backgrounds: usize) -> Vec<usize> {
        self.draw(backgrounds, MOST_BACKGROUNDS)
    }

    fn draw(&self, among: usize, most: usize) -> Vec<usize> {
        let mut chosen = sample(&mut generator(self.seed, Stream::Selection, 0), among, most.min(among)).into_vec();
        chosen.sort_unstable();
        chosen
    }
}
