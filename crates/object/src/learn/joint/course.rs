//! Lessons as a structured problem. "No object" is an output of its own, whose features are all zero.

use std::sync::{Arc, Mutex, PoisonError};

use aog_rcm::Parse;
use aog_rcm::grid::{self, Cell, OnGrid};
use aog_rcm::loss::Augmented;
use aog_structured::{Features, MarginProblem, Problem, Schedule};
use aog_vision::Pyramid;

use super::lesson::{Lesson, Truth};
use super::{MARGIN, Weighted};
use crate::features::View;
use crate::model::scaled_weights;
use crate::search::Field;
use crate::{Error, Learner};

/// Lessons under the same weights, so that they can run at once.
const BATCH: usize = 16;
/// The loss's σ, in model pixels.
const TOLERANCE: f32 = 10.0;
/// The loss of a parse whose parts are all wrong, in margins.
const WORST_LOSS: f32 = 4.0;

/// The part of a model that is learned, as a vector in which the energy is linear.
pub(super) trait Coding: Sync {
    /// The vector of the starting model.
    fn start(&self) -> Vec<f64>;

    fn lower_bounds(&self) -> Vec<f64>;

    fn decode(&self, vector: &[f64]) -> Result<Weighted, Error>;

    fn add_features(&self, field: &OnGrid<Field>, parse: &Parse<Cell>, features: &mut Features) -> Result<(), Error>;
}

/// The model after the learner has been through the lessons.
pub(super) fn teach(
    coding: &dyn Coding,
    lessons: &[Lesson],
    learner: Learner,
    mut schedule: Schedule,
) -> Result<Weighted, Error> {
    let start = coding.start();
    let course = Course { coding, lessons, dimension: start.len(), latest: Mutex::new(None) };
    schedule.batch = BATCH;
    schedule.lower_bounds = Some(coding.lower_bounds());
    coding.decode(&learner.fit(&course, start, schedule).map_err(|error| Error::Learning(error.to_string()))?)
}

struct Course<'a> {
    coding: &'a dyn Coding,
    lessons: &'a [Lesson<'a>],
    dimension: usize,
    /// The last vector and its model. All lessons of a batch ask for the same.
    latest: Mutex<Option<(Vec<f64>, Arc<Weighted>)>>,
}

impl Course<'_> {
    fn model(&self, vector: &[f64]) -> Result<Arc<Weighted>, Error> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, model)) = latest.as_ref().filter(|(known, _)| known == vector) {
            return Ok(model.clone());
        }
        Ok(latest.insert((vector.to_vec(), Arc::new(self.coding.decode(vector)?))).1.clone())
    }

    /// Adds the features of the best of the readings if its energy is above `least`, and gives whether it did.
    fn add_truth(
        &self,
        model: &Weighted,
        (pyramid, readings): (&Pyramid, &[Truth]),
        least: f64,
        features: &mut Features,
    ) -> Result<bool, Error> {
        let maps: Vec<_> = readings.iter().map(|truth| model.maps(pyramid, &truth.view)).collect();
        let parses = maps.iter().zip(readings).filter_map(|(maps, truth)| model.true_parse(maps, truth).transpose());
        let best = parses.collect::<Result<Vec<_>, _>>()?.into_iter().min_by(|a, b| a.1.energy.total_cmp(&b.1.energy));
        let Some((field, parse)) = best.filter(|(_, parse)| parse.energy > least) else { return Ok(false) };
        self.coding.add_features(&OnGrid(field), &parse, features).map(|()| true)
    }

    /// Sets the truth against the best wrong parse in a view, and gives the loss of that.
    fn place(
        &self,
        model: &Weighted,
        (pyramid, truth, view): (&Pyramid, &Truth, &View),
        augmented: bool,
        [truth_features, rival_features]: [&mut Features; 2],
    ) -> Result<f64, Error> {
        let maps = model.maps(pyramid, view);
        let wiring = &model.hierarchy.full;
        let loss = truth.loss(wiring, view, TOLERANCE)?;
        // The loss counts parts. Dividing the energy by the price of one keeps it that way.
        let labelled = truth.parts.iter().filter(|part| part.labelled && part.types != 0).count().max(1);
        let price = f64::from(WORST_LOSS * MARGIN) / labelled as f64;
        let weights = scaled_weights(&model.weights, truth.parts.len(), price.recip());
        let field = Field::dense(&model.hierarchy, &weights, &maps);
        let rival = match augmented {
            true => grid::solve(&Augmented::new(&field, &loss))?.best(wiring.root),
            false => grid::solve(&field)?.best(wiring.root),
        };
        let Some(rival) = rival.filter(|rival| loss.of(rival) > 0.0) else { return Ok(0.0) };
        if !self.add_truth(model, (pyramid, std::slice::from_ref(truth)), f64::NEG_INFINITY, truth_features)? {
            return Ok(0.0);
        }
        self.coding.add_features(&OnGrid(field), &rival, rival_features)?;
        Ok(price * loss.of(&rival))
    }

    /// The loss of the rival whose energy is lowest: by itself, or with `augmented` less its loss.
    fn answer(&self, vector: &[f64], lesson: usize, augmented: bool, sides: [&mut Features; 2]) -> Result<f64, Error> {
        let model = self.model(vector)?;
        let leeway = if augmented { f64::from(MARGIN) } else { 0.0 };
        let is_wrong = match &self.lessons[lesson] {
            Lesson::Present(pyramid, readings) => self.add_truth(&model, (pyramid, readings), -leeway, sides[0])?,
            Lesson::Absent(pyramid, view) => match model.best_parse(&model.maps(pyramid, view))? {
                Some((field, parse)) if parse.energy < leeway => {
                    self.coding.add_features(&OnGrid(field), &parse, sides[1]).map(|()| true)?
                }
                _ => false,
            },
            Lesson::Placed(pyramid, truth, view) => {
                return self.place(&model, (pyramid, truth, view), augmented, sides);
            }
        };
        Ok(if is_wrong { MARGIN.into() } else { 0.0 })
    }
}

impl Problem for Course<'_> {
    type Error = Error;

    fn dimension(&self) -> usize {
        self.dimension
    }

    fn examples(&self) -> usize {
        self.lessons.len()
    }

    fn compare(&self, vector: &[f64], lesson: usize, truth: &mut Features, rival: &mut Features) -> Result<f64, Error> {
        self.answer(vector, lesson, false, [truth, rival])
    }
}

impl MarginProblem for Course<'_> {
    fn most_violating(
        &self,
        vector: &[f64],
        lesson: usize,
        truth: &mut Features,
        rival: &mut Features,
    ) -> Result<f64, Error> {
        self.answer(vector, lesson, true, [truth, rival])
    }
}
