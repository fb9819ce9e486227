//! Labelled photos, whether in files or in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aog_io::{Dataset, UNNAMED_CLASS};
use aog_vision::{Annotation, Skeleton};

use crate::Example;
use crate::error::Result;
use crate::selection::{Selection, for_each_example};
use crate::session::{Session, Skip};

#[derive(Debug)]
pub(crate) enum Labelled {
    Files(Dataset),
    Memory(Arc<[Example]>),
}

impl Labelled {
    /// `open` is for files.
    pub(crate) fn open(data: &Selection, open: impl FnOnce() -> Result<Dataset>) -> Result<Self> {
        data.examples.clone().map_or_else(|| open().map(Self::Files), |examples| Ok(Self::Memory(examples)))
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Files(dataset) => dataset.entries().len(),
            Self::Memory(examples) => examples.len(),
        }
    }

    /// None if the only one has no name.
    pub(crate) fn classes(&self) -> Vec<&str> {
        match self {
            Self::Files(dataset) => dataset.classes(),
            Self::Memory(examples) => {
                let labels: BTreeSet<_> = objects(examples).map(|object| object.label.as_str()).collect();
                if labels.iter().eq([&UNNAMED_CLASS]) { Vec::new() } else { labels.into_iter().collect() }
            }
        }
    }

    pub(crate) fn skeletons(&self) -> BTreeMap<&str, &Skeleton> {
        match self {
            Self::Files(dataset) => dataset.skeletons(),
            Self::Memory(examples) => objects(examples)
                .filter_map(|object| Some((object.label.as_str(), &**object.keypoints.as_ref()?.skeleton())))
                .collect(),
        }
    }

    /// Hands the result of `work` on each example to `take`, in order. What cannot be used is named and skipped.
    pub(crate) fn for_each<Done: Send>(
        &self,
        task: &str,
        session: &Session,
        work: impl Fn(Example) -> Result<Done, Skip> + Sync,
        mut take: impl FnMut(Done) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Files(dataset) => for_each_example(task, dataset, session, work, take),
            Self::Memory(examples) => session.for_each(
                task,
                examples,
                |example| work(example.clone()),
                |done| done.map_or_else(|skip| session.leave_out(&skip), &mut take),
            ),
        }
    }
}

fn objects(examples: &[Example]) -> impl Iterator<Item = &Annotation> {
    examples.iter().flat_map(|example| &example.objects).filter(|object| !object.is_part())
}
