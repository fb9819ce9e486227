//! The settings of training.

use std::sync::Arc;

use aog_graph::Graph;
use aog_structured::Learner;
use aog_vision::FeatureMap;

use crate::model::ObjectModel;

/// How a part's energy depends on the response of its template.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kernel {
    /// In proportion.
    #[default]
    Linear,
    /// By a smooth curve, learned for each part with a radial basis function kernel.
    Rbf,
}

/// How to train. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrainSettings {
    /// Decides every random choice.
    pub seed: u64,
    /// Keeps only this many objects of each class, drawn by the seed.
    pub examples: Option<usize>,
    /// By default, the one that measures best on the class's kind of labels.
    pub learner: Option<Learner>,
    /// The kernel of the data terms.
    pub kernel: Kernel,
    /// For keypoints: the AND and OR nodes to use, in place of those that training would choose. It has one root, and
    /// its leaves are named as the keypoints.
    pub graph: Option<Graph>,
    /// Whether sibling parts pay for the shape of the triangles that they form. It holds for masks only, and is off by
    /// default, since types and springs say as much.
    pub triplets: bool,
    /// Whether a part is an OR of several types. It holds for masks and keypoints.
    pub types: bool,
    /// A model that the classes join. Its own, which must have other names, stay as they are.
    pub add_to: Option<ObjectModel>,
    /// A pretrained network, such as that of `aog-pretrained`, on which the parts get trained terminals. Cells do not
    /// use it.
    pub features: Option<Arc<dyn FeatureMap>>,
}

impl Default for TrainSettings {
    fn default() -> Self {
        Self {
            seed: 0,
            examples: None,
            learner: None,
            kernel: Kernel::Linear,
            graph: None,
            triplets: false,
            types: true,
            add_to: None,
            features: None,
        }
    }
}
