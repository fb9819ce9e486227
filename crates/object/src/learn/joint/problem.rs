//! The constraints as a structured problem. "No object" is an output of its own, whose features are all zero. It is no
//! parse, so `aog-rcm`'s bridge does not fit, and the latent truth is filled in inside the oracle.

use std::sync::{Arc, Mutex, PoisonError};

use aog_rcm::Parse;
use aog_rcm::grid::{self, Cell, OnGrid};
use aog_rcm::loss::Augmented;
use aog_structured::{Features, MarginProblem, Problem, Schedule};
use aog_vision::Pyramid;

use super::WeightedHierarchy;
use super::constraint::{Constraint, Truth};
use crate::features::CellGrid;
use crate::model::scaled_weights;
use crate::search::Field;
use crate::{Error, Learner};

/// Objects should have an energy this far below zero, and clutter this far above it.
pub(super) const MARGIN: f32 = 4.0;

/// The part of a model that is learned, as a vector in which the energy is linear.
pub(super) trait Parametrisation: Sync {
    /// The vector of the starting model.
    fn start(&self) -> Vec<f64>;

    fn lower_bounds(&self) -> Vec<f64>;

    fn decode(&self, vector: &[f64]) -> Result<WeightedHierarchy, Error>;

    fn add_features(&self, field: &OnGrid<Field>, parse: &Parse<Cell>, features: &mut Features) -> Result<(), Error>;
}

/// The model after the learner has been through the constraints.
pub(super) fn fit(
    parametrisation: &dyn Parametrisation,
    constraints: &[Constraint],
    learner: Learner,
    mut schedule: Schedule,
    advance: &(dyn Fn() + Sync),
) -> Result<WeightedHierarchy, Error> {
    /// Constraints under the same weights, so that they can run at once.
    const BATCH: usize = 16;

    let start = parametrisation.start();
    let problem =
        JointProblem { parametrisation, constraints, advance, dimension: start.len(), latest: Mutex::new(None) };
    schedule.batch = BATCH;
    schedule.lower_bounds = Some(parametrisation.lower_bounds());
    parametrisation.decode(&learner.fit(&problem, start, schedule).map_err(|error| Error::Learning(error.to_string()))?)
}

struct JointProblem<'a> {
    parametrisation: &'a dyn Parametrisation,
    constraints: &'a [Constraint<'a>],
    /// Is called for each constraint that the learner looks at.
    advance: &'a (dyn Fn() + Sync),
    dimension: usize,
    /// The last vector and its model. All constraints of a batch ask for the same.
    latest: Mutex<Option<(Vec<f64>, Arc<WeightedHierarchy>)>>,
}

impl JointProblem<'_> {
    fn model(&self, vector: &[f64]) -> Result<Arc<WeightedHierarchy>, Error> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, model)) = latest.as_ref().filter(|(known, _)| known == vector) {
            return Ok(model.clone());
        }
        Ok(latest.insert((vector.to_vec(), Arc::new(self.parametrisation.decode(vector)?))).1.clone())
    }

    /// Adds the features of the best of the truths if its energy is above `least`, and gives whether it did.
    fn add_truth(
        &self,
        model: &WeightedHierarchy,
        (pyramid, truths): (&Pyramid, &[Truth]),
        least: f64,
        features: &mut Features,
    ) -> Result<bool, Error> {
        let maps: Vec<_> = truths.iter().map(|truth| model.maps(pyramid, &truth.view)).collect();
        let parses = maps.iter().zip(truths).filter_map(|(maps, truth)| model.true_parse(maps, truth).transpose());
        let best = parses.collect::<Result<Vec<_>, _>>()?.into_iter().min_by(|a, b| a.1.energy.total_cmp(&b.1.energy));
        let Some((field, parse)) = best.filter(|(_, parse)| parse.energy > least) else { return Ok(false) };
        self.parametrisation.add_features(&OnGrid(field), &parse, features).map(|()| true)
    }

    /// Sets the truth against the best wrong parse in a view, and gives the loss of that.
    fn place(
        &self,
        model: &WeightedHierarchy,
        (pyramid, truth, view): (&Pyramid, &Truth, &CellGrid),
        augmented: bool,
        [truth_features, predicted_features]: [&mut Features; 2],
    ) -> Result<f64, Error> {
        /// The loss's σ, in model pixels.
        const TOLERANCE: f32 = 10.0;
        /// The loss of a parse whose parts are all wrong, in margins.
        const WORST_LOSS: f32 = 4.0;

        let maps = model.maps(pyramid, view);
        let topology = &model.hierarchy.full;
        let loss = truth.loss(topology, view, TOLERANCE)?;
        // The loss counts parts. Dividing the energy by the price of one keeps it that way.
        let labelled = truth.parts.iter().filter(|part| part.labelled && part.types != 0).count().max(1);
        let price = f64::from(WORST_LOSS * MARGIN) / labelled as f64;
        let weights = scaled_weights(&model.weights, truth.parts.len(), price.recip());
        let field = Field::dense(&model.hierarchy, &weights, &maps);
        let predicted = match augmented {
            true => grid::solve(&Augmented::new(&field, &loss))?.best(topology.root),
            false => grid::solve(&field)?.best(topology.root),
        };
        let Some(predicted) = predicted.filter(|predicted| loss.of(predicted) > 0.0) else { return Ok(0.0) };
        if !self.add_truth(model, (pyramid, std::slice::from_ref(truth)), f64::NEG_INFINITY, truth_features)? {
            return Ok(0.0);
        }
        self.parametrisation.add_features(&OnGrid(field), &predicted, predicted_features)?;
        Ok(price * loss.of(&predicted))
    }

    /// The loss of the wrong parse whose energy is lowest: by itself, or with `augmented` less its loss.
    fn answer(
        &self,
        vector: &[f64],
        constraint: usize,
        augmented: bool,
        sides: [&mut Features; 2],
    ) -> Result<f64, Error> {
        (self.advance)();
        let model = self.model(vector)?;
        let leeway = if augmented { f64::from(MARGIN) } else { 0.0 };
        let is_wrong = match &self.constraints[constraint] {
            Constraint::Positive(pyramid, truths) => self.add_truth(&model, (pyramid, truths), -leeway, sides[0])?,
            Constraint::Negative(pyramid, view) => match model.best_parse(&model.maps(pyramid, view))? {
                Some((field, parse)) if parse.energy < leeway => {
                    self.parametrisation.add_features(&OnGrid(field), &parse, sides[1]).map(|()| true)?
                }
                _ => false,
            },
            Constraint::Localisation(pyramid, truth, view) => {
                return self.place(&model, (pyramid, truth, view), augmented, sides);
            }
        };
        Ok(if is_wrong { MARGIN.into() } else { 0.0 })
    }
}

impl Problem for JointProblem<'_> {
    type Error = Error;

    fn dimension(&self) -> usize {
        self.dimension
    }

    fn examples(&self) -> usize {
        self.constraints.len()
    }

    fn compare(
        &self,
        vector: &[f64],
        constraint: usize,
        truth: &mut Features,
        predicted: &mut Features,
    ) -> Result<f64, Error> {
        self.answer(vector, constraint, false, [truth, predicted])
    }
}

impl MarginProblem for JointProblem<'_> {
    fn most_violating(
        &self,
        vector: &[f64],
        constraint: usize,
        truth: &mut Features,
        predicted: &mut Features,
    ) -> Result<f64, Error> {
        self.answer(vector, constraint, true, [truth, predicted])
    }
}
