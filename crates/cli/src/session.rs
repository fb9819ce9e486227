//! What every command shares: the common options, the console and the guard.

use std::num::NonZeroUsize;

use anyhow::Result;
use aog::io::ReadSettings;

use crate::arguments::Common;
use crate::console::{Console, Skip};
use crate::guard::Guard;
use crate::stream;

pub(crate) struct Session {
    pub(crate) console: Console,
    pub(crate) guard: Guard,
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
            guard: Guard::new(force),
            threads: threads.map_or_else(cores, usize::from),
            seed,
            force,
            reading,
        }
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
