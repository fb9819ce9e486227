//! What every command shares: the common options and the console.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Result, ensure};
use aog::Example;
use aog::io::{Cause, Dataset, Entry, ReadSettings};

use crate::arguments::Common;
use crate::console::{Console, Skip};
use crate::stream;

pub(crate) struct Session {
    pub(crate) console: Console,
    pub(crate) threads: usize,
    pub(crate) seed: u64,
    pub(crate) force: bool,
    pub(crate) reading: ReadSettings,
}

impl Session {
    pub(crate) fn new(Common { threads, seed, json, quiet, force, max_pixels }: Common) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let mut reading = ReadSettings::default();
        reading.max_pixels = max_pixels;
        Self {
            console: Console::new(json, quiet),
            threads: threads.map_or_else(cores, usize::from),
            seed,
            force,
            reading,
        }
    }

    /// Checks, before any work is done, that a file may be written.
    pub(crate) fn claim(&self, file: &Path) -> Result<()> {
        ensure!(!file.is_dir(), "{} is a folder, where a file is to be written", file.display());
        ensure!(self.force || !file.exists(), "{} exists already; --force overwrites it", file.display());
        Ok(())
    }

    /// Opens labelled data, and names the files in it that cannot be used.
    pub(crate) fn open_dataset(&self, path: &Path, classes: &[String]) -> Result<Dataset> {
        let dataset = Dataset::open(path, &self.reading_of(classes))?;
        ensure!(!dataset.has_scenes(), "{} labels pixels, not objects; it is for `aog train scene`", path.display());
        Ok(self.checked(dataset))
    }

    /// The same for labelled scenes.
    pub(crate) fn open_scenes(&self, path: &Path, classes: &[String]) -> Result<Dataset> {
        Ok(self.checked(Dataset::open_scenes(path, &self.reading_of(classes))?))
    }

    fn reading_of(&self, classes: &[String]) -> ReadSettings {
        let mut settings = self.reading.clone();
        settings.classes = classes.to_vec();
        settings
    }

    fn checked(&self, dataset: Dataset) -> Dataset {
        dataset.problems().iter().for_each(|problem| self.console.skip(&problem.into()));
        dataset
    }

    /// As [`collect`](Self::collect), but a colour that is in no class ends the run: it is seldom in one file only, and
    /// skipping those that have it would lose a class.
    pub(crate) fn collect_scenes<Done: Send>(
        &self,
        task: &str,
        dataset: &Dataset,
        work: impl Fn(Example) -> Result<Done, Skip> + Sync,
    ) -> Result<Vec<Done>> {
        let work = |entry: &Entry| match entry.load() {
            Err(error) if matches!(error.cause, Cause::UnknownLabel { .. }) => Err(error),
            loaded => Ok(loaded.map_err(Skip::from).and_then(&work)),
        };
        let mut results = Vec::new();
        self.for_each(task, dataset.entries(), work, |result| {
            results.extend(result?.map_err(|skip| self.console.skip(&skip)));
            Ok(())
        })?;
        Ok(results)
    }

    /// Works through items in parallel under a progress bar, and hands their results to `take` in order.
    pub(crate) fn for_each<Item: Sync, Done: Send>(
        &self,
        task: &str,
        items: &[Item],
        work: impl Fn(&Item) -> Done + Sync,
        mut take: impl FnMut(Done) -> Result<()>,
    ) -> Result<()> {
        let mut done = 0;
        self.console.progress(task, done, items.len());
        stream::in_order(items, self.threads, work, |result| {
            take(result)?;
            done += 1;
            self.console.progress(task, done, items.len());
            Ok(())
        })
    }

    /// The results for the items that can be used, in order. The others are named and skipped.
    pub(crate) fn collect<Item: Sync, Done: Send>(
        &self,
        task: &str,
        items: &[Item],
        work: impl Fn(&Item) -> Result<Done, Skip> + Sync,
    ) -> Result<Vec<Done>> {
        let mut results = Vec::new();
        self.for_each(task, items, work, |result| {
            results.extend(result.map_err(|skip| self.console.skip(&skip)));
            Ok(())
        })?;
        Ok(results)
    }
}
