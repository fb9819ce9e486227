//! An example with its edges, which tracings are tried on.

use aog_vision::terminals::Terminals;

use crate::features::edges::Patch;
use crate::features::turn::Turn;
use crate::learn::class::LearnedClass;
use crate::learn::sample::{Sample, SampleFit};
use crate::model::node::Branch;
use crate::model::tracing::{Tolerances, Tracing};
use crate::search::trace::Comparison;
use crate::search::trace::align::Start;
use crate::search::trace::attempt::Attempt;

pub(super) struct Witness<'a> {
    pub(super) sample: &'a Sample<'a>,
    pub(super) aspect: usize,
    pub(super) patch: Patch,
}

impl<'a> Witness<'a> {
    pub(super) fn new(
        learned: &LearnedClass,
        fit: &'a SampleFit,
        sheets: &[Option<Terminals>],
        tolerances: &Tolerances,
    ) -> Option<Self> {
        /// Cells for a tracing that is larger than the example.
        const SPARE: f32 = 4.0;

        let object = &learned.objects[fit.sample.object];
        let scale = fit.sample.pose.scale;
        let area = object.bounds.grown((tolerances.surround + SPARE) * scale);
        let patch = Patch::read(sheets[object.sheet].as_ref()?, area, scale, learned.class.cell, tolerances.blur);
        Some(Self { sample: &fit.sample, aspect: fit.branch, patch })
    }

    pub(super) fn start(&self, aspect: &Branch) -> Start {
        Start::new(&self.sample.place(aspect, Turn::default()), Turn::default(), &self.sample.pose)
    }

    pub(super) fn compare(&'a self, tracing: &'a Tracing, start: &Start, tolerances: &'a Tolerances) -> Comparison<'a> {
        Comparison::new(Attempt::new(tracing, &self.patch, start, tolerances).retried(start))
    }
}
