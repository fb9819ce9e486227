//! The weights of the tree, by a structured learner on held-out evidence.

use aog_graph::{Graph, NodeId};
use aog_rcm::learning::{Bridge, Features, Linear, MarginTraining, Prediction, Training};
use aog_rcm::{Model, Parse};
use aog_structured::Schedule;
use rayon::prelude::*;

use super::{Labelled, Material, priors};
use crate::tree::Tree;
use crate::tree::field::{Field, Observed, Units};
use crate::tree::search::Search;
use crate::tree::shape::{Shape, State};
use crate::tree::terms::{Feature, Priors};
use crate::tree::truth::Truth;
use crate::{Error, Evidence, Learner, TrainSettings, frame};

const PASSES: usize = 3;
/// Photos under the same weights, so that they can run at once.
const BATCH: usize = 8;
/// The perceptron's rate and max-margin's C, for features and losses that count shares of the photo.
const RATE: f64 = 0.02;
const C: f64 = 0.02;

/// From the evidence of each photo.
pub(super) fn learn(
    shape: Shape,
    material: &Material,
    evidence: &[Evidence],
    settings: &TrainSettings,
) -> Result<Tree, Error> {
    let Material { photos, areas, balance, .. } = material;
    let truth = |photo: &Labelled| Truth::new(&shape, photo.labels, |class| balance[class]).parse(&shape);
    let priors = priors::count(&shape, &photos.par_iter().map(truth).collect::<Vec<_>>(), areas);
    let used = Feature::ALL.map(|(term, _)| !settings.without.contains(&term));
    let of_level = |level: usize| {
        let starts = Feature::ALL.map(|(_, starts)| starts[usize::from(level + 1 == shape.depth)]);
        starts.into_iter().zip(used).map(|(start, used)| if used { start } else { 0.0 })
    };
    let start: Vec<f64> = (0..shape.depth).flat_map(of_level).chain(vec![0.0; shape.classes]).collect();
    let is_bias = |index: usize| index >= shape.depth * Feature::ALL.len();
    let step = if settings.learner == Learner::Perceptron { RATE } else { C };
    let mut schedule = Schedule::new(PASSES, step / shape.area(0));
    schedule.seed = settings.seed;
    schedule.batch = BATCH;
    schedule.lower_bounds =
        Some((0..start.len()).map(|index| if is_bias(index) { f64::NEG_INFINITY } else { 0.0 }).collect());

    let units = Units::default();
    let course = Course { shape: &shape, priors: &priors, units, used, material, evidence };
    let weights = settings.learner.fit(&Bridge::new(&course), start, schedule);
    Ok(Tree { weights: weights.map_err(|error| Error::Learning(error.to_string()))?, shape, priors, units })
}

struct Course<'a> {
    shape: &'a Shape,
    priors: &'a Priors,
    units: Units,
    used: [bool; Feature::ALL.len()],
    material: &'a Material<'a>,
    evidence: &'a [Evidence],
}

/// The grids of a photo take megabytes, so they are made anew for each visit.
struct Lesson<'a> {
    field: Field<'a>,
    truth: Truth,
}

impl Course<'_> {
    fn truth_of(&self, example: usize) -> Truth {
        Truth::new(self.shape, self.material.photos[example].labels, |class| self.material.balance[class])
    }
}

impl Training for Course<'_> {
    type State = State;
    type Model<'a>
        = Lesson<'a>
    where
        Self: 'a;
    type Error = Error;

    fn dimension(&self) -> usize {
        self.shape.depth * Feature::ALL.len() + self.shape.classes
    }

    fn examples(&self) -> usize {
        self.evidence.len()
    }

    fn model<'a>(&'a self, weights: &'a [f64], example: usize) -> Result<Lesson<'a>, Error> {
        let Self { shape, priors, units, used, material, evidence } = *self;
        let photo = material.photos[example];
        let evidence = &evidence[example];
        // Evidence in the void would be set against a truth that is only a guess.
        let labels = photo.labels.resized(shape.side(), shape.side());
        let lab = frame::planes(photo.image, material.pixels);
        let observed = Observed::new(shape, units, lab.view(), evidence, |y, x| labels.get(x, y).is_some());
        Ok(Lesson { field: Field { shape, priors, weights, used, observed }, truth: self.truth_of(example) })
    }

    fn truth(&self, lesson: &Lesson, _: usize) -> Result<Parse<State>, Error> {
        Ok(lesson.truth.parse(self.shape))
    }

    fn predict(&self, lesson: &Lesson, _: usize) -> Result<Prediction<State>, Error> {
        Ok(Search { field: &lesson.field, truth: None }.best()?.into())
    }

    fn loss(&self, example: usize, _: &Parse<State>, rival: &Parse<State>) -> f64 {
        let truth = self.truth_of(example);
        rival.subtrees().map(|subtree| truth.loss(self.shape, subtree.node, &subtree.state)).sum()
    }
}

impl MarginTraining for Course<'_> {
    fn most_violating(&self, lesson: &Lesson, _: usize, _: &Parse<State>) -> Result<Option<Parse<State>>, Error> {
        Search { field: &lesson.field, truth: Some(&lesson.truth) }.best().map(Some)
    }
}

impl Model for Lesson<'_> {
    type State = State;

    fn graph(&self) -> &Graph {
        self.field.graph()
    }

    fn data(&self, node: NodeId, state: &State) -> f64 {
        self.field.data(node, state)
    }

    fn link(&self, node: NodeId, slot: usize, parent: &State, child: &State) -> f64 {
        self.field.link(node, slot, parent, child)
    }
}

impl Linear for Lesson<'_> {
    fn data_features(&self, node: NodeId, state: &State, features: &mut Features) {
        self.field.data_features(node, state, features);
    }

    fn link_features(&self, node: NodeId, slot: usize, parent: &State, child: &State, features: &mut Features) {
        self.field.link_features(node, slot, parent, child, features);
    }
}
