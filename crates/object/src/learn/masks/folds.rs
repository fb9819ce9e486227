//! Models that have not seen an object, to learn from the mistakes that they make on it.
//!
//! Templates fit their own examples far better than new ones. Weights, pixel networks or a threshold learned on those
//! examples would trust the templates too much, so all of these are learned on held-out parses.

use super::alignment::Aligned;
use crate::Error;
use crate::learn::estimate::Evidence;
use crate::model::{Class, Hierarchy};

const FOLDS: usize = 5;

pub(super) struct Folds {
    hierarchies: Vec<Hierarchy>,
    /// For each object, a number that it shares with those that are held out with it.
    pub(super) units: Vec<usize>,
}

impl Folds {
    /// `None` for a single object. Objects of one photo share a fold, unless there is only one photo.
    pub(super) fn new(evidence: &Evidence, objects: &[Aligned]) -> Result<Option<Self>, Error> {
        let mut photos: Vec<usize> = objects.iter().map(|object| object.specimen.photo).collect();
        photos.sort_unstable();
        photos.dedup();
        let unit = |(index, object): (usize, &Aligned)| match photos.len() {
            1 => index,
            _ => photos.partition_point(|&photo| photo < object.specimen.photo),
        };
        let units: Vec<usize> = objects.iter().enumerate().map(unit).collect();
        let count = units.iter().max().map_or(0, |last| last + 1).min(FOLDS);
        if count < 2 {
            return Ok(None);
        }
        let hierarchies = (0..count).map(|fold| evidence.estimate(|object| units[object] % count != fold));
        Ok(Some(Self { hierarchies: hierarchies.collect::<Result<_, _>>()?, units }))
    }

    /// The class with each fold's templates in place of its own.
    pub(super) fn classes(&self, class: &Class) -> Vec<Class> {
        self.hierarchies.iter().map(|hierarchy| Class { hierarchy: hierarchy.clone(), ..class.clone() }).collect()
    }

    /// The model that has not seen this object.
    pub(super) fn without(&self, object: usize) -> &Hierarchy {
        &self.hierarchies[self.units[object] % self.hierarchies.len()]
    }
}
