//! Models that have not seen an object, to learn from the mistakes that they make on it.
//!
//! Templates fit their own examples far better than new ones. Weights, pixel networks or a threshold learned on those
//! examples would trust the templates too much, so all of these are learned on held-out parses.

use aog_numeric::KFold;

use super::alignment::Aligned;
use crate::Error;
use crate::learn::estimate::Estimator;
use crate::model::{Class, Hierarchy};

const FOLDS: usize = 5;

pub(super) struct FoldModels {
    hierarchies: Vec<Hierarchy>,
    pub(super) folds: KFold,
    /// For each object, a number that it shares with those that are held out with it.
    pub(super) groups: Vec<usize>,
}

impl FoldModels {
    /// `None` for a single object. Objects of one photo share a fold, unless there is only one photo.
    pub(super) fn new(estimator: &Estimator, objects: &[Aligned]) -> Result<Option<Self>, Error> {
        let mut groups: Vec<usize> = objects.iter().map(|object| object.instance.photo).collect();
        if groups.iter().all(|&photo| photo == groups[0]) {
            groups = (0..objects.len()).collect();
        }
        let folds = KFold::grouped(&groups, FOLDS);
        if folds.count() < 2 {
            return Ok(None);
        }
        let hierarchies = (0..folds.count()).map(|fold| estimator.estimate(&|object| folds.trains_on(object, fold)));
        Ok(Some(Self { hierarchies: hierarchies.collect::<Result<_, _>>()?, folds, groups }))
    }

    /// The class with each fold's templates in place of its own.
    pub(super) fn classes(&self, class: &Class) -> Vec<Class> {
        self.hierarchies.iter().map(|hierarchy| Class { hierarchy: hierarchy.clone(), ..class.clone() }).collect()
    }

    /// The model that has not seen this object.
    pub(super) fn without(&self, object: usize) -> &Hierarchy {
        &self.hierarchies[self.folds.fold(object)]
    }
}
