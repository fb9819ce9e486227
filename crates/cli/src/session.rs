//! What every command shares: the common options and the console.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Result, ensure};
use aog::io::ReadSettings;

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
