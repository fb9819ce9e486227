//! Parsing a photo, in three stages: the pixel classifier gives [`Evidence`], the tree parses that, and a last pass
//! snaps the borders to the image's edges.

pub(crate) mod classify;
mod grids;
pub(crate) mod ground_truth;
pub(crate) mod inference;
pub(crate) mod potentials;
mod pretrained;
mod snap;
#[cfg(test)]
mod tests;

use aog_vision::{Image, LabelMap, Scene};
use ndarray::ArrayView3;

use self::inference::Inference;
use self::potentials::{Observed, Potentials};
use self::snap::snap;
use crate::error::{Error, require};
use crate::evidence::Evidence;
use crate::features::frame;
use crate::model::SceneModel;
use crate::model::terms::Feature;
use crate::model::tree::Tree;

impl SceneModel {
    /// Gives every pixel of an image a class, on the current rayon pool.
    ///
    /// # Errors
    ///
    /// If the model was trained on evidence of your own, or lacks [its features](Self::attach).
    pub fn parse(&self, image: &Image) -> Result<Scene, Error> {
        let lab = frame::planes(image, self.pixels);
        self.label(image, lab.view(), &self.classify(image, lab.view())?)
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
        self.classify(image, frame::planes(image, self.pixels).view())
    }

    fn classify(&self, image: &Image, lab: ArrayView3<f32>) -> Result<Evidence, Error> {
        match &self.pretrained {
            Some(pretrained) => pretrained.evidence(image),
            None => Ok(self.classifier.as_ref().ok_or(Error::NoClassifier)?.evidence(lab)),
        }
    }

    fn label(&self, image: &Image, lab: ArrayView3<f32>, evidence: &Evidence) -> Result<Scene, Error> {
        let levels = self.tree.parse(lab, evidence)?;
        let mut scene =
            Scene::new(self.classes.clone(), snap(&levels[self.depth() - 1], evidence, lab, image, self.snapping));
        scene.levels = levels;
        Ok(scene)
    }
}

impl Tree {
    /// The labels at each level of the best parse, from the root down.
    fn parse(&self, lab: ArrayView3<f32>, evidence: &Evidence) -> Result<Vec<LabelMap>, Error> {
        let Self { quadtree, priors, weights, units } = self;
        let observed = Observed::new(quadtree, *units, lab, evidence, |_, _| true);
        let used = [true; Feature::ALL.len()];
        Ok(quadtree.paint(
            &Inference { potentials: &Potentials { quadtree, priors, weights, used, observed }, truth: None }.best()?,
        ))
    }
}
