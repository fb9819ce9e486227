//! Joint training of the weights by the averaged structured perceptron, through `aog-rcm`'s bridge.

use aog_graph::NodeId;
use aog_rcm::Parse;
use aog_rcm::grid::{self, Cell, LinearGrid, OnGrid, Window};
use aog_rcm::learning::{Bridge, Features, Prediction, Training};
use aog_structured::Perceptron;
use aog_vision::{Point, Pyramid};
use rayon::prelude::*;

use super::alignment::Aligned;
use super::folds::Folds;
use super::node::Node;
use super::random::{Stream, generator};
use super::sample::{frame, jittered};
use crate::features::{CELL, Maps};
use crate::model::{Hierarchy, Role, Term};
use crate::search::{Field, window_around};
use crate::{Error, Learner, TrainSettings};

const EPOCHS: usize = 4;

/// Small steps: the closed-form start is good, and a few dozen objects cannot support a long way from it.
const LEARNING_RATE: f64 = 0.002;
/// A part this many cells from its true place, or more, is wrong.
const TOLERANCE: i32 = 3;
/// Searches under the same weights, so that they can run at once.
const BATCH: usize = 4;
/// Cells by which the truth may lie off the place that the mask gives.
const TRUTH_SLACK: usize = 1;

/// A [`Field`] as a model that is linear in its weights.
pub(super) type Scored<'a> = OnGrid<Field<'a>>;

impl LinearGrid for Field<'_> {
    fn data_features(&self, node: NodeId, cell: Cell, features: &mut Features) {
        if let Role::Type { part, branch } = self.wiring.role(node)
            && let Some(&[response, ..]) = self.responses(part, branch, cell)
        {
            features.add(Term::Appearance.index(part), -f64::from(response));
        }
    }

    fn spring_features(&self, node: NodeId, slot: usize, parent: Cell, child: Cell, features: &mut Features) {
        if let Some((part, spring)) = self.plain_spring(node, slot) {
            features.add(Term::Stretch.index(part), spring.energy(parent, child).into());
        }
    }

    fn bias_features(&self, node: NodeId, slot: usize, features: &mut Features) {
        features.add(Term::Surprise.index(self.wiring.role(node).part()), self.surprise(node, slot).into());
    }

    fn clique_features(&self, node: NodeId, _parent: Cell, children: &[Option<Cell>], features: &mut Features) {
        features.add(Term::Triangles.index(self.wiring.role(node).part()), self.triangle_energy(node, children).into());
    }

    fn missing_features(&self, node: NodeId, slot: usize, features: &mut Features) {
        if let Some(part) = self.hideable(node, slot) {
            features.add(Term::Hidden.index(part), 1.0);
        }
    }
}

/// One held-out object, and the true place of each of its parts.
struct Lesson<'a> {
    hierarchy: &'a Hierarchy,
    maps: Maps,
    positions: Vec<Point>,
}

struct Lessons<'a> {
    lessons: Vec<Lesson<'a>>,
    dimension: usize,
}

impl Training for Lessons<'_> {
    type State = Cell;
    type Model<'a>
        = Scored<'a>
    where
        Self: 'a;
    type Error = Error;

    fn dimension(&self) -> usize {
        self.dimension
    }

    fn examples(&self) -> usize {
        self.lessons.len()
    }

    fn model<'a>(&'a self, weights: &'a [f64], example: usize) -> Result<Scored<'a>, Error> {
        let Lesson { hierarchy, maps, positions } = &self.lessons[example];
        Ok(OnGrid(Field::new(hierarchy, weights, maps, |part| {
            window_around(hierarchy.parts[part].level, positions[part])
        })))
    }

    /// The mask fixes places only to a cell or so, and types not at all: the truth is the best parse within that.
    fn truth(&self, model: &Scored, example: usize) -> Result<Parse<Cell>, Error> {
        let Lesson { hierarchy, maps, positions } = &self.lessons[example];
        let near = |part: usize| {
            let [x, y] = [positions[part].x, positions[part].y].map(|at| (at / CELL) as i32 - TRUTH_SLACK as i32);
            Window::new(x, y, 2 * TRUTH_SLACK + 1, 2 * TRUTH_SLACK + 1)
        };
        let field = Field::new(hierarchy, model.0.weights, maps, near);
        let truth = grid::solve(&field)?.best(field.wiring.root);
        truth.ok_or_else(|| Error::Learning("an object's parts lie beyond the reach of the model".into()))
    }

    fn predict(&self, model: &Scored, _example: usize) -> Result<Prediction<Cell>, Error> {
        Ok(grid::solve(&model.0)?.best(model.0.wiring.root).into())
    }

    /// The number of parts that are seen, and far from their true place.
    fn loss(&self, example: usize, _truth: &Parse<Cell>, rival: &Parse<Cell>) -> f64 {
        let Lesson { hierarchy, positions, .. } = &self.lessons[example];
        let is_wrong = |subtree: &&Parse<Cell>| {
            let Role::Type { part, .. } = hierarchy.full.role(subtree.node) else { return false };
            let [x, y] = [positions[part].x, positions[part].y].map(|at| (at / CELL) as i32);
            (subtree.state.x - x).abs().max((subtree.state.y - y).abs()) >= TOLERANCE
        };
        rival.subtrees().filter(is_wrong).count() as f64
    }
}

/// The weights after the perceptron's passes over `objects`, from `start`.
pub(super) fn train_weights(
    objects: &[Aligned],
    nodes: &[Node],
    folds: &Folds,
    start: &[f64],
    settings: &TrainSettings,
) -> Result<Vec<f64>, Error> {
    let lessons = objects.par_iter().enumerate().map(|(index, object)| {
        let pose = jittered(&object.specimen.pose, &mut generator(settings.seed, Stream::Lessons, index));
        let ((view, positions), hierarchy) = (frame(object, nodes, &pose), folds.without(index));
        let maps = view.features(&Pyramid::new(object.specimen.image), &hierarchy.centre).maps(1, false);
        Lesson { hierarchy, maps, positions }
    });
    let mut lessons = Lessons { lessons: lessons.collect(), dimension: start.len() };
    // An object unlike all others may have no parse near its truth, and can teach nothing.
    let reachable: Vec<bool> = (0..lessons.examples())
        .map(|example| lessons.model(start, example).and_then(|model| lessons.truth(&model, example)).is_ok())
        .collect();
    let mut reachable = reachable.into_iter();
    lessons.lessons.retain(|_| reachable.next() == Some(true));
    if lessons.lessons.is_empty() || settings.learner == Some(Learner::ClosedForm) {
        return Ok(start.to_vec());
    }
    let mut perceptron = Perceptron::default();
    (perceptron.epochs, perceptron.seed, perceptron.batch) = (EPOCHS, settings.seed, BATCH);
    (perceptron.learning_rate, perceptron.start) = (LEARNING_RATE, Some(start.to_vec()));
    // No spring may go slack and no template count against its part.
    let floor = |(term, start): (&Term, &f64)| if *term == Term::Hidden { f64::NEG_INFINITY } else { 0.2 * start };
    perceptron.lower_bounds = Some(Term::ALL.iter().cycle().zip(start).map(floor).collect());
    let fit = perceptron.fit(&Bridge::new(&lessons)).map_err(|error| Error::Learning(error.to_string()))?;
    Ok(fit.weights)
}

#[cfg(test)]
mod tests {
    use aog_rcm::learning::add_features;
    use aog_vision::{Annotation, Example, Image, Mask, Pose, Rect};
    use rand::RngExt;

    use super::*;
    use crate::features::View;

    #[test]
    fn energy_is_the_weights_times_the_features() {
        let mask = Mask::from_fn(140, 140, |x, y| (20..120).contains(&y) && (20..20 + y.min(90)).contains(&x));
        let paint = |x, y| if mask.get(x, y) { [150, 60, 30] } else { [(x * y) as u8, 200, 160] };
        let image = Image::from_fn(140, 140, paint);
        let examples = [Example::new("wedge", image, vec![Annotation::from_mask("wedge", mask).unwrap()])];
        let (model, _) = crate::train(&examples, &[], &TrainSettings::default(), &|_| {}).unwrap();
        let hierarchy = &model.classes[0].hierarchy;
        // The view cuts the wedge, so that some parts are hidden.
        let view = View::covering(&Pose::scaled(1.0), &Rect::new(0.0, 0.0, 140.0, 100.0));
        let maps = view.features(&Pyramid::new(&examples[0].image), &hierarchy.centre).maps(1, false);
        let mut random = generator(0, Stream::Lessons, 0);
        let weights: Vec<f64> = model.classes[0].weights.iter().map(|it| it * random.random_range(0.3..2.0)).collect();

        let scored = OnGrid(Field::dense(hierarchy, &weights, &maps));
        let parse = grid::solve(&scored.0).unwrap().best(scored.0.wiring.root).unwrap();
        let mut features = Features::new(weights.len());
        add_features(&scored, &parse, &mut features).unwrap();
        assert!((features.dot(&weights) - parse.energy).abs() < 1e-4 * parse.energy.abs());
        for term in [Term::Appearance, Term::Stretch, Term::Triangles, Term::Hidden] {
            assert!((0..hierarchy.parts.len()).any(|part| features.as_slice()[term.index(part)] != 0.0), "{term:?}");
        }
    }
}
