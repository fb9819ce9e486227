//! Objects with true places for their parts, as a training set for the structured learners.

use aog_graph::NodeId;
use aog_rcm::Parse;
use aog_rcm::grid::{self, Cell, OnGrid, Window};
use aog_rcm::learning::{MarginTraining, Prediction, Training};
use aog_rcm::loss::{Augmented, Loss, Target};
use aog_vision::Point;

use crate::Error;
use crate::features::{CELL, Maps};
use crate::model::{Hierarchy, Role};
use crate::search::{Field, window_around};

/// The loss's σ: a part this many cells from its true place, or more, is wrong.
const TOLERANCE: f64 = 3.0;
/// Cells by which the truth may lie off the place that the labels give.
const TRUTH_SLACK: usize = 1;

/// One object, best one that the hierarchy has not seen.
pub(super) struct TrainingExample<'a> {
    pub(super) hierarchy: &'a Hierarchy,
    /// On every cell.
    pub(super) maps: Maps,
    /// The true place of each part in the maps' pixels, if it is known.
    pub(super) positions: Vec<Option<Point>>,
}

impl TrainingExample<'_> {
    /// The field on which each part keeps to a window around its true place, if it has one.
    fn field<'a>(&'a self, weights: &'a [f64], window: impl Fn(usize, Point) -> Window) -> Field<'a> {
        let whole = Window::new(0, 0, self.maps.columns, self.maps.rows);
        Field::new(self.hierarchy, weights, &self.maps, |part| {
            self.positions[part].map_or(whole, |at| window(part, at))
        })
    }

    /// Labels fix places only to a cell or so, and types not at all: the truth is the best parse within that.
    pub(super) fn truth<'a>(&'a self, weights: &'a [f64]) -> Result<Option<(Parse<Cell>, Field<'a>)>, Error> {
        let field = self.field(weights, |_, at| {
            let [x, y] = [at.x, at.y].map(|at| (at / CELL) as i32 - TRUTH_SLACK as i32);
            Window::new(x, y, 2 * TRUTH_SLACK + 1, 2 * TRUTH_SLACK + 1)
        });
        let truth = grid::solve(&field)?.best(field.topology.root);
        Ok(truth.map(|truth| (truth, field)))
    }

    /// No type is a wrong branch, since the labels name none.
    fn loss(&self) -> Result<Loss<'_, Cell>, aog_rcm::Error> {
        let topology = &self.hierarchy.full;
        let target = |node: NodeId| match self.positions[topology.role(node).part()] {
            Some(at) => Target::At(Cell::new((at.x / CELL) as i32, (at.y / CELL) as i32)),
            None => Target::Unlabelled,
        };
        Loss::new(&topology.graph, TOLERANCE, target)
    }

    /// The part and the template's response of each node of the truth that has a template.
    pub(super) fn true_responses(&self, weights: &[f64]) -> Result<Vec<(usize, f32)>, Error> {
        let Some((truth, field)) = self.truth(weights)? else { return Ok(Vec::new()) };
        let response = |subtree: &Parse<Cell>| {
            let Role::Type { part, branch } = field.topology.role(subtree.node) else { return None };
            Some((part, *field.responses(part, branch, subtree.state)?.first()?))
        };
        Ok(truth.subtrees().filter_map(response).collect())
    }
}

pub(super) struct TrainingSet<'a> {
    pub(super) examples: Vec<TrainingExample<'a>>,
    pub(super) dimension: usize,
}

impl Training for TrainingSet<'_> {
    type State = Cell;
    type Model<'a>
        = OnGrid<Field<'a>>
    where
        Self: 'a;
    type Error = Error;

    fn dimension(&self) -> usize {
        self.dimension
    }

    fn examples(&self) -> usize {
        self.examples.len()
    }

    fn model<'a>(&'a self, weights: &'a [f64], example: usize) -> Result<OnGrid<Field<'a>>, Error> {
        let object = &self.examples[example];
        Ok(OnGrid(object.field(weights, |part, at| window_around(object.hierarchy.parts[part].level, at))))
    }

    fn truth(&self, model: &OnGrid<Field>, example: usize) -> Result<Parse<Cell>, Error> {
        let truth = self.examples[example].truth(model.0.weights)?.map(|(truth, _)| truth);
        truth.ok_or_else(|| Error::Learning("an object's parts lie beyond the reach of the model".into()))
    }

    fn predict(&self, model: &OnGrid<Field>, _example: usize) -> Result<Prediction<Cell>, Error> {
        Ok(grid::solve(&model.0)?.best(model.0.topology.root).into())
    }

    fn loss(&self, example: usize, _truth: &Parse<Cell>, predicted: &Parse<Cell>) -> f64 {
        self.examples[example].loss().map_or(0.0, |loss| loss.of(predicted))
    }
}

impl MarginTraining for TrainingSet<'_> {
    fn most_violating(
        &self,
        model: &OnGrid<Field>,
        example: usize,
        _: &Parse<Cell>,
    ) -> Result<Option<Parse<Cell>>, Error> {
        let loss = self.examples[example].loss()?;
        Ok(grid::solve(&Augmented::new(&model.0, &loss))?.best(model.0.topology.root))
    }
}
