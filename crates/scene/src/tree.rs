//! The hierarchy: a quadtree whose nodes each take a template and a class for each region.

pub(crate) mod field;
mod grids;
pub(crate) mod search;
pub(crate) mod shape;
pub(crate) mod template;
pub(crate) mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod truth;

use aog_vision::LabelMap;
use ndarray::ArrayView3;

use field::{Field, Observed, Units};
use search::Search;
use shape::Shape;
use terms::{Feature, Priors};

use crate::{Error, Evidence};

#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) shape: Shape,
    pub(crate) priors: Priors,
    pub(crate) weights: Vec<f64>,
    pub(crate) units: Units,
}

impl Tree {
    /// The labels at each level of the best parse, from the root down.
    pub(crate) fn parse(&self, lab: ArrayView3<f32>, evidence: &Evidence) -> Result<Vec<LabelMap>, Error> {
        let Self { shape, priors, weights, units } = self;
        let observed = Observed::new(shape, *units, lab, evidence, |_, _| true);
        let used = [true; Feature::ALL.len()];
        Ok(shape.paint(&Search { field: &Field { shape, priors, weights, used, observed }, truth: None }.best()?))
    }
}
