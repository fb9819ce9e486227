//! The RBF kernel: with the templates fixed, the weights of the terms and a curve for each part are learned.

use aog_numeric::par_map;
use aog_rcm::Parse;
use aog_rcm::grid::{Cell, OnGrid};
use aog_rcm::learning::add_features;
use aog_structured::Features;

use super::WeightedHierarchy;
use super::constraint::Constraint;
use super::problem::Parametrisation;
use crate::Error;
use crate::learn::weights::{flat_curves, floors};
use crate::search::{Field, Placement};

/// Objects whose responses place the kernel's landmarks.
const MOST_MEASURED: usize = 200;

pub(super) struct Curves(WeightedHierarchy);

impl Curves {
    /// The model with a flat curve for each part.
    pub(super) fn new(mut model: WeightedHierarchy, constraints: &[Constraint]) -> Result<Self, Error> {
        let responses = |constraint: &Constraint| {
            let Constraint::Positive(pyramid, truths) = constraint else { return None };
            let truth = &truths[0];
            let maps = model.maps(pyramid, &truths[0].view);
            let parsed = model.true_parse(&maps, truth).transpose()?;
            Some(parsed.map(|(field, parse)| {
                let parts = Placement::new(&field, truth.view.pose, &parse).parts.into_iter().enumerate();
                parts.filter(|(_, placed)| !placed.unused).map(|(part, placed)| (part, placed.response)).collect()
            }))
        };
        let some = constraints.iter().step_by(constraints.len().div_ceil(MOST_MEASURED).max(1));
        let responses: Vec<Vec<_>> = par_map(some, responses).into_iter().flatten().collect::<Result<_, _>>()?;
        model.weights.extend(flat_curves(&responses, model.hierarchy.parts.len()));
        Ok(Self(model))
    }
}

impl Parametrisation for Curves {
    fn start(&self) -> Vec<f64> {
        self.0.weights.clone()
    }

    fn lower_bounds(&self) -> Vec<f64> {
        floors(&self.0.weights, self.0.hierarchy.parts.len())
    }

    fn decode(&self, vector: &[f64]) -> Result<WeightedHierarchy, Error> {
        Ok(WeightedHierarchy { hierarchy: self.0.hierarchy.clone(), weights: vector.to_vec() })
    }

    fn add_features(&self, field: &OnGrid<Field>, parse: &Parse<Cell>, features: &mut Features) -> Result<(), Error> {
        Ok(add_features(field, parse, features)?)
    }
}
