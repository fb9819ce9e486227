//! The trained model: a deformable part model (DPM; Felzenszwalb and others) with several levels, as in the recursive
//! compositional models of Zhu, Chen and Yuille. As in Yang and Ramanan's mixtures of parts, each part has several types.
//!
//! This is data only. [`search`](crate::search) parses with it, and [`learn`](crate::learn) makes it.
//!
//! # Where it departs from the paper
//!
//! | The paper | Here | Why |
//! |---|---|---|
//! | Proposals start at the leaves | They start at the groups, and leaves are scored top-down | A single outline point says little in a photo, so a beam of leaves must be very wide, and scoring all leaves everywhere is most of the cost. `Compositional` does start at the leaves |
//! | Each node has its own angle and scale | All parts of a parse share them; types and springs carry the rest | Distance transforms need states on a grid |
//! | Triplet terms are Gaussians on angles and length ratios (recalled) | A Gaussian on the Procrustes distance between triangles, in models from masks | It ignores scale and rotation too, and stays stable when three points are nearly in line, as outline points are |
//! | The perceptron starts from zero | It starts from the closed form, and with masks weighs whole templates, not their taps | A few dozen objects cannot support 190,000 free weights |
//! | The energy decides | With masks, evidence decides | Clutter has enough edges to reach an object's energy, but seldom a region that stands out |

mod class;
mod compass;
mod curve;
mod doubt;
mod hierarchy;
mod landmarks;
mod looks;
mod mlp;
mod part;
mod procrustes;
mod segmenter;
mod sketch;
mod terminals;
mod topology;
mod triangle;
mod usual_shape;
mod verifier;
mod weights;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aog_cells::CellModel;
use aog_detect::CounterExamples;
use aog_graph::{Count, Graph};
use aog_vision::{FeatureMap, FeatureSlot, Keypoints, PartSketch, Skeleton};

pub(crate) use class::{Class, Output, Sizes, span};
pub(crate) use compass::Compass;
pub(crate) use curve::{Curve, scaled_weights};
pub(crate) use doubt::{Doubt, ERROR_CUES, ErrorModel, UsualPatch, misfit};
pub(crate) use hierarchy::{Form, Hierarchy, MOST_PARTS};
pub(crate) use landmarks::{Landmarks, Stage, completed, local_turn};
pub(crate) use mlp::Network;
pub(crate) use part::{Appearance, Link, PartModel, PartType};
pub(crate) use procrustes::{fit_pose, frame_of};
pub(crate) use segmenter::{PIXEL_CUES, ROUNDS, Rule, Segmenter};
pub(crate) use terminals::{TerminalParameters, Terminals, pooled};
pub(crate) use topology::{Role, Topology, Under};
pub(crate) use triangle::{Triangle, shape_distance, triangles};
pub(crate) use usual_shape::{Guess, UsualShape};
pub(crate) use verifier::{ATTRIBUTES, Attribute, CUES, Observation, Verifier};
pub(crate) use weights::{Term, starting_weights};

/// Deformable AND/OR models of one or more classes. Made by [`train`](crate::train), or deserialised.
#[derive(Debug, Clone)]
pub struct ObjectModel {
    /// The deformable part models, in the order of their labels.
    pub(crate) classes: Vec<Class>,
    /// The classes of many small objects, likewise. There is at least one class of either kind.
    pub(crate) cells: Vec<CellModel>,
    pub(crate) counter_examples: CounterExamples,
    /// What the terminals of its classes read, if any has them.
    pub(crate) features: Option<FeatureSlot>,
    /// Of the labels that have several [`looks`].
    graphs: BTreeMap<String, Graph>,
}

impl ObjectModel {
    pub(crate) fn new(classes: Vec<Class>, cells: Vec<CellModel>) -> Result<Self, crate::Error> {
        let graphs = looks::graphs(&classes)?;
        Ok(Self { graphs, classes, cells, counter_examples: CounterExamples::default(), features: None })
    }

    /// With the classes of another, which have other names.
    pub(crate) fn joined(mut self, other: &Self) -> Self {
        self.classes.extend_from_slice(&other.classes);
        self.classes.sort_by(|a, b| a.label.cmp(&b.label));
        self.cells.extend_from_slice(&other.cells);
        self.cells.sort_by(|a, b| a.label().cmp(b.label()));
        self.counter_examples.extend(&other.counter_examples);
        self.graphs.extend(other.graphs.clone());
        self.features = self.features.or_else(|| other.features.clone());
        self
    }

    /// The name of the feature map that it was [trained with](crate::TrainSettings::features), if any.
    pub fn features(&self) -> Option<&str> {
        self.features.as_ref().map(FeatureSlot::name)
    }

    /// Gives a loaded model that feature map, without which it cannot parse. Fails if it is another.
    pub fn attach(&mut self, features: Arc<dyn FeatureMap>) -> Result<(), crate::Error> {
        Ok(self.features.as_mut().map_or(Ok(()), |slot| slot.attach(features))?)
    }

    /// The names of the classes, in order.
    pub fn labels(&self) -> Vec<&str> {
        let labels =
            self.classes.iter().map(|class| class.label.as_str()).chain(self.cells.iter().map(CellModel::label));
        labels.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A class's AND/OR graph.
    pub fn graph(&self, label: &str) -> Option<&Graph> {
        self.graphs
            .get(label)
            .or(self.class(label).map(|class| &class.hierarchy.full.graph))
            .or_else(|| self.cell(label)?.graph())
    }

    /// For a class with a graph of the user's, the number of ways to choose among its branches.
    pub fn topologies(&self, label: &str) -> Option<Count> {
        topology::topologies(&self.class(label)?.hierarchy.parts)
    }

    /// The names and bones of a class's keypoints, if it was learned from them.
    pub fn skeleton(&self, label: &str) -> Option<&Arc<Skeleton>> {
        match &self.class(label)?.output {
            Output::Keypoints(landmarks) => Some(&landmarks.skeleton),
            _ => None,
        }
    }

    /// Whether any class was learned from masks, and so gives them.
    pub fn segments(&self) -> bool {
        self.classes.iter().any(|class| matches!(class.output, Output::Mask(..)))
            || self.cells.iter().any(CellModel::segments)
    }

    /// A class's tree of parts, with a picture of each type: its mean silhouette, and a dot for each child.
    pub fn sketch(&self, label: &str) -> Option<PartSketch> {
        self.cell(label)
            .map(CellModel::sketch)
            .or_else(|| looks::sketch(self.classes.iter().filter(|it| it.label == label)))
    }

    /// The mean shape of each look of a class that was learned from keypoints, in model pixels.
    pub fn mean_shapes(&self, label: &str) -> Vec<Keypoints> {
        self.classes.iter().filter(|class| class.label == label).filter_map(Class::mean_shape).collect()
    }

    /// Whether a class was learned as many small objects, by [`aog_cells`].
    pub fn is_of_cells(&self, label: &str) -> bool {
        self.cell(label).is_some()
    }

    fn cell(&self, label: &str) -> Option<&CellModel> {
        self.cells.iter().find(|model| model.label() == label)
    }

    fn class(&self, label: &str) -> Option<&Class> {
        self.classes.iter().find(|class| class.label == label)
    }
}
