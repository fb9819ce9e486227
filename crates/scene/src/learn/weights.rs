//! The weights of the tree, by a structured learner on held-out evidence.
//!
//! The loss is the class-weighted area that each node gets wrong beyond what its true state does. Void cells have no
//! evidence. The paper learns a weight for each pair of classes and each class in each template; we count those tables
//! and weigh them as wholes, since a rare class has only a dozen photos.

use aog_graph::{Graph, NodeId};
use aog_numeric::par_map;
use aog_rcm::learning::{Bridge, Features, Linear, MarginTraining, Prediction, Training};
use aog_rcm::{Model, Parse};
use aog_structured::{Learner, Schedule};

use super::priors;
use super::training_set::{LabelledPhoto, TrainingSet};
use crate::error::Error;
use crate::evidence::Evidence;
use crate::features::frame;
use crate::model::quadtree::{Quadtree, State};
use crate::model::terms::{Feature, Priors};
use crate::model::tree::{Tree, Units};
use crate::search::ground_truth::GroundTruth;
use crate::search::inference::Inference;
use crate::search::potentials::{Observed, Potentials};
use crate::settings::TrainSettings;

/// The tree has few weights, so many photos need fewer passes: about so many visits in all.
const PASSES: usize = 3;
const VISITS: usize = 300;
/// Photos under the same weights, so that they can run at once.
const BATCH: usize = 8;
/// The perceptron's rate and max-margin's C, for features and losses that count shares of the photo.
const RATE: f64 = 0.02;
const C: f64 = 0.02;

/// From the evidence of each photo.
pub(super) fn learn(
    quadtree: Quadtree,
    training_set: &TrainingSet,
    evidence: &[Evidence],
    settings: &TrainSettings,
) -> Result<Tree, Error> {
    let TrainingSet { photos, areas, balance, .. } = training_set;
    let truth =
        |photo: &LabelledPhoto| GroundTruth::new(&quadtree, photo.labels, |class| balance[class]).parse(&quadtree);
    let priors = priors::count(&quadtree, &par_map(photos, truth), areas);
    let used = Feature::ALL.map(|(term, _)| !settings.without.contains(&term));
    let of_level = |level: usize| {
        let starts = Feature::ALL.map(|(_, starts)| starts[usize::from(level + 1 == quadtree.depth)]);
        starts.into_iter().zip(used).map(|(start, used)| if used { start } else { 0.0 })
    };
    let start: Vec<f64> = (0..quadtree.depth).flat_map(of_level).chain(vec![0.0; quadtree.classes]).collect();
    let is_bias = |index: usize| index >= quadtree.depth * Feature::ALL.len();
    let step = if settings.learner == Learner::Perceptron { RATE } else { C };
    let mut schedule = Schedule::new((VISITS / evidence.len().max(1)).clamp(1, PASSES), step / quadtree.area(0));
    schedule.seed = settings.seed;
    schedule.batch = BATCH;
    schedule.lower_bounds =
        Some((0..start.len()).map(|index| if is_bias(index) { f64::NEG_INFINITY } else { 0.0 }).collect());

    let units = Units::default();
    let problem = TreeTraining { quadtree: &quadtree, priors: &priors, units, used, training_set, evidence };
    let weights = settings.learner.fit(&Bridge::new(&problem), start, schedule);
    Ok(Tree { weights: weights.map_err(|error| Error::Learning(error.to_string()))?, quadtree, priors, units })
}

struct TreeTraining<'a> {
    quadtree: &'a Quadtree,
    priors: &'a Priors,
    units: Units,
    used: [bool; Feature::ALL.len()],
    training_set: &'a TrainingSet<'a>,
    evidence: &'a [Evidence],
}

/// The grids of a photo take megabytes, so they are made anew for each visit.
struct ExampleModel<'a> {
    potentials: Potentials<'a>,
    truth: GroundTruth,
}

impl TreeTraining<'_> {
    fn truth_of(&self, example: usize) -> GroundTruth {
        GroundTruth::new(self.quadtree, self.training_set.photos[example].labels, |class| {
            self.training_set.balance[class]
        })
    }
}

impl Training for TreeTraining<'_> {
    type State = State;
    type Model<'a>
        = ExampleModel<'a>
    where
        Self: 'a;
    type Error = Error;

    fn dimension(&self) -> usize {
        self.quadtree.depth * Feature::ALL.len() + self.quadtree.classes
    }

    fn examples(&self) -> usize {
        self.evidence.len()
    }

    fn model<'a>(&'a self, weights: &'a [f64], example: usize) -> Result<ExampleModel<'a>, Error> {
        let Self { quadtree, priors, units, used, training_set, evidence } = *self;
        let photo = training_set.photos[example];
        let evidence = &evidence[example];
        // Evidence in the void would be set against a truth that is only a guess.
        let labels = photo.labels.resized(quadtree.side(), quadtree.side());
        let lab = frame::planes(photo.image, training_set.pixels);
        let observed = Observed::new(quadtree, units, lab.view(), evidence, |y, x| labels.get(x, y).is_some());
        Ok(ExampleModel {
            potentials: Potentials { quadtree, priors, weights, used, observed },
            truth: self.truth_of(example),
        })
    }

    fn truth(&self, model: &ExampleModel, _: usize) -> Result<Parse<State>, Error> {
        Ok(model.truth.parse(self.quadtree))
    }

    fn predict(&self, model: &ExampleModel, _: usize) -> Result<Prediction<State>, Error> {
        Ok(Inference { potentials: &model.potentials, truth: None }.best()?.into())
    }

    fn loss(&self, example: usize, _: &Parse<State>, predicted: &Parse<State>) -> f64 {
        let truth = self.truth_of(example);
        predicted.subtrees().map(|subtree| truth.loss(self.quadtree, subtree.node, &subtree.state)).sum()
    }
}

impl MarginTraining for TreeTraining<'_> {
    fn most_violating(&self, model: &ExampleModel, _: usize, _: &Parse<State>) -> Result<Option<Parse<State>>, Error> {
        Inference { potentials: &model.potentials, truth: Some(&model.truth) }.best().map(Some)
    }
}

impl Model for ExampleModel<'_> {
    type State = State;

    fn graph(&self) -> &Graph {
        self.potentials.graph()
    }

    fn data(&self, node: NodeId, state: &State) -> f64 {
        self.potentials.data(node, state)
    }

    fn link(&self, node: NodeId, slot: usize, parent: &State, child: &State) -> f64 {
        self.potentials.link(node, slot, parent, child)
    }
}

impl Linear for ExampleModel<'_> {
    fn data_features(&self, node: NodeId, state: &State, features: &mut Features) {
        self.potentials.data_features(node, state, features);
    }

    fn link_features(&self, node: NodeId, slot: usize, parent: &State, child: &State, features: &mut Features) {
        self.potentials.link_features(node, slot, parent, child, features);
    }
}
