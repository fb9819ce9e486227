//! The data of a trained model: a pixel classifier, a quadtree with its weights, and the parameters of snapping.
//!
//! # Where it departs from the paper
//!
//! | The paper | Here | Why |
//! |---|---|---|
//! | Boosting on texton layout (recalled) | Networks and linear experts | Minutes of training in place of hours |
//! | A weight for each pair of classes, and for each class in each template (recalled) | Those tables are counted, and weighed as wholes | A rare class has a dozen photos |
//! | The leaves are the answer (recalled) | Their borders are snapped | A leaf's template has straight edges |

pub(crate) mod classifier;
pub(crate) mod mlp;
pub(crate) mod pretrained;
pub(crate) mod quadtree;
mod sketch;
pub(crate) mod snapping;
pub(crate) mod template;
pub(crate) mod terms;
pub(crate) mod tree;

use std::sync::Arc;

use aog_graph::Graph;
use aog_vision::{FeatureMap, SceneClass};

use self::classifier::Classifier;
use self::pretrained::Pretrained;
use self::snapping::Snapping;
use self::template::Template;
use self::tree::Tree;

/// A trained hierarchical image model, usually with its pixel classifier.
#[derive(Clone)]
pub struct SceneModel {
    pub(crate) classes: Arc<[SceneClass]>,
    /// Every photo is brought to about this many pixels.
    pub(crate) pixels: usize,
    pub(crate) classifier: Option<Box<Classifier>>,
    /// In place of that classifier.
    pub(crate) pretrained: Option<Box<Pretrained>>,
    pub(crate) tree: Tree,
    pub(crate) snapping: Snapping,
}

impl SceneModel {
    /// The classes, in the order of their numbers.
    pub fn classes(&self) -> &[SceneClass] {
        &self.classes
    }

    /// The names of its classes.
    pub fn labels(&self) -> Vec<&str> {
        self.classes.iter().map(|class| class.name.as_str()).collect()
    }

    /// The name of the feature map that it was [trained with](crate::TrainSettings::features), if any.
    pub fn features(&self) -> Option<&str> {
        self.pretrained.as_ref().map(|it| it.features.name())
    }

    /// Gives a loaded model that feature map, without which it cannot parse. Fails if it is another.
    pub fn attach(&mut self, features: Arc<dyn FeatureMap>) -> Result<(), crate::Error> {
        Ok(self.pretrained.as_mut().map_or(Ok(()), |it| it.features.attach(features))?)
    }

    /// The levels of the quadtree.
    pub fn depth(&self) -> usize {
        self.tree.quadtree.depth
    }

    /// The ways in which a node may be cut.
    pub fn templates(&self) -> &[Template] {
        &self.tree.quadtree.templates
    }

    /// The quadtree. Templates and classes are the states of its nodes.
    pub fn graph(&self) -> &Graph {
        &self.tree.quadtree.graph
    }
}

impl std::fmt::Debug for SceneModel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("SceneModel").field("classes", &self.classes).finish_non_exhaustive()
    }
}
