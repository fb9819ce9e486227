mod sketch;
mod wire;

use std::sync::Arc;

use aog_graph::Graph;
use aog_vision::{Image, Scene, SceneClass};
use ndarray::ArrayView3;

pub use wire::FORMAT_VERSION;

use crate::classifier::Classifier;
use crate::error::{Error, require};
use crate::snap::{Snapping, snap};
use crate::tree::Tree;
use crate::{Evidence, Template, frame};

/// A trained hierarchical image model, usually with its pixel classifier.
#[derive(Clone)]
pub struct SceneModel {
    pub(crate) classes: Arc<[SceneClass]>,
    /// Every photo is brought to about this many pixels.
    pub(crate) pixels: usize,
    pub(crate) classifier: Option<Box<Classifier>>,
    pub(crate) tree: Tree,
    pub(crate) snapping: Snapping,
}

impl SceneModel {
    /// Gives every pixel of an image a class, on the current rayon pool.
    ///
    /// # Errors
    ///
    /// If the model was trained on evidence of your own.
    pub fn parse(&self, image: &Image) -> Result<Scene, Error> {
        let lab = frame::planes(image, self.pixels);
        self.label(image, lab.view(), &self.classifier.as_ref().ok_or(Error::NoClassifier)?.evidence(lab.view()))
    }

    /// The same from the evidence of another classifier, such as your own network.
    ///
    /// # Errors
    ///
    /// If the evidence has another number of classes.
    pub fn parse_with(&self, image: &Image, evidence: &Evidence) -> Result<Scene, Error> {
        require(evidence.classes() == self.classes.len(), "evidence", "for as many classes as the model has")?;
        self.label(image, frame::planes(image, self.pixels).view(), evidence)
    }

    /// What the model's pixel classifier alone believes of an image.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn evidence(&self, image: &Image) -> Result<Evidence, Error> {
        Ok(self.classifier.as_ref().ok_or(Error::NoClassifier)?.evidence(frame::planes(image, self.pixels).view()))
    }

    /// The classes, in the order of their numbers.
    pub fn classes(&self) -> &[SceneClass] {
        &self.classes
    }

    /// The names of its classes.
    pub fn labels(&self) -> Vec<&str> {
        self.classes.iter().map(|class| class.name.as_str()).collect()
    }

    /// The levels of the quadtree.
    pub fn depth(&self) -> usize {
        self.tree.shape.depth
    }

    /// The ways in which a node may be cut.
    pub fn templates(&self) -> &[Template] {
        &self.tree.shape.templates
    }

    /// The quadtree. Templates and classes are the states of its nodes.
    pub fn graph(&self) -> &Graph {
        &self.tree.shape.graph
    }

    fn label(&self, image: &Image, lab: ArrayView3<f32>, evidence: &Evidence) -> Result<Scene, Error> {
        let levels = self.tree.parse(lab, evidence)?;
        let mut scene =
            Scene::new(self.classes.clone(), snap(&levels[self.depth() - 1], evidence, lab, image, self.snapping));
        scene.levels = levels;
        Ok(scene)
    }
}

impl std::fmt::Debug for SceneModel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("SceneModel").field("classes", &self.classes).finish_non_exhaustive()
    }
}
