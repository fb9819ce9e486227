//! What the steps of one run share: its threads, its observer, the inputs that it left out, and the guard of its files.

mod guard;
mod skip;
mod stream;

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aog_io::{Note, ReadSettings};
use aog_numeric::{Interrupt, checkpoint};
use aog_pretrained::Source;

pub use self::guard::Guard;
pub(crate) use self::guard::resolve;
pub use self::skip::Skip;
use crate::Model;
use crate::error::{Error, Result};
use crate::files::{check_writable, create_parent};

/// What a run tells its observer.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something that is good to know.
    Note(&'a str),
    /// Something that may be wrong.
    Warning(&'a str),
    /// An input that is left out.
    Skipped(&'a Skip),
    /// So many steps of a task are done.
    #[non_exhaustive]
    Progress {
        /// What is being done.
        task: &'a str,
        /// The steps that are done.
        done: usize,
        /// All steps.
        total: usize,
    },
}

/// Is told a learner's task, and how many of its steps are done.
pub(crate) type Observer<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

/// One run of the product, from files to files. [`default`](Self::default) gives one that tells nobody.
///
/// It never replaces a file that it has read or that holds labels. Its messages spell options as the `aog` command
/// does: `--force` is [`force`](Self::force).
pub struct Session {
    /// By default, one for each core. Results are the same for any number.
    pub threads: usize,
    /// Whether earlier outputs may be overwritten.
    pub force: bool,
    /// The limits on what is read.
    pub reading: ReadSettings,
    /// Where a pretrained network comes from, if one is asked for. By default, from nowhere.
    pub weights: Source,
    reads_and_writes: guard::Files,
    observer: Arc<dyn Fn(Event) -> ControlFlow<()> + Send + Sync>,
    skipped: Arc<Mutex<Vec<Skip>>>,
    interrupt: Interrupt,
}

impl Default for Session {
    fn default() -> Self {
        Self::new(|_| ControlFlow::Continue(()))
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Session({} threads)", self.threads)
    }
}

impl Session {
    /// A session with an observer, which can [cancel](Self::interrupt) it by breaking at its progress.
    pub fn new(observer: impl Fn(Event) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self {
            threads: std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            force: false,
            reading: ReadSettings::default(),
            weights: Source::default(),
            reads_and_writes: guard::Files::default(),
            observer: Arc::new(observer),
            skipped: Arc::default(),
            interrupt: Interrupt::default(),
        }
    }

    /// A request of this, from any thread, ends the work at hand and all later work with [`Error::Cancelled`]. A batch
    /// keeps the images that it has finished.
    pub fn interrupt(&self) -> Interrupt {
        self.interrupt.clone()
    }

    /// The judge of what this run may write.
    pub fn guard(&self) -> Guard<'_> {
        Guard::new(self.force, &self.reads_and_writes)
    }

    /// The inputs that were left out so far.
    pub fn skipped(&self) -> Vec<Skip> {
        self.skip_list().clone()
    }

    /// Makes a file's folder and tries it out, so that long work does not end in a refusal.
    pub fn check_writable(&self, file: &Path) -> Result<()> {
        check_writable(file)
    }

    /// Writes a file atomically, and its folders, unless the [guard](Guard::claim) refuses it.
    pub fn write(&self, file: &Path, bytes: &[u8]) -> Result<()> {
        self.guard().claim(file)?;
        create_parent(file)?;
        Ok(aog_io::write_atomically(file, bytes)?)
    }

    /// Saves a model, and makes its folders, unless the [guard](Guard::claim_model) refuses it.
    pub fn save(&self, model: &Model, file: impl AsRef<Path>) -> Result<()> {
        self.guard().claim_model(file.as_ref())?;
        create_parent(file.as_ref())?;
        model.save(file)
    }

    /// Runs a step whose locks and outputs end with it, so that the next may read or replace what it wrote.
    pub(crate) fn step<Done>(&self, work: impl FnOnce(&Self) -> Done) -> Done {
        let step = Self {
            reading: self.reading.clone(),
            weights: self.weights.clone(),
            reads_and_writes: self.reads_and_writes.for_step(),
            observer: Arc::clone(&self.observer),
            skipped: Arc::clone(&self.skipped),
            interrupt: self.interrupt(),
            ..*self
        };
        let done = work(&step);
        self.reads_and_writes.add_inputs(step.reads_and_writes);
        done
    }

    /// Tells the observer something that is good to know.
    pub fn note(&self, text: impl Display) {
        _ = (self.observer)(Event::Note(&text.to_string()));
    }

    /// Tells the observer something that may be wrong.
    pub fn warn(&self, text: impl Display) {
        _ = (self.observer)(Event::Warning(&text.to_string()));
    }

    /// Warns of each thing once, however many files it holds for.
    pub fn warn_of(&self, notes: &[Note]) {
        let mut notes: Vec<_> = notes.iter().collect();
        notes.sort_by_key(|note| &note.text);
        for alike in notes.chunk_by(|one, other| one.text == other.text) {
            let others =
                if alike.len() > 1 { format!(" and {}", counted(alike.len() - 1, "other")) } else { String::new() };
            self.warn(format_args!("{}{others}: {}", alike[0].path.display(), alike[0].text));
        }
    }

    /// Names an input that is left out.
    pub fn skip(&self, skip: &Skip) {
        self.skip_list().push(skip.clone());
        _ = (self.observer)(Event::Skipped(skip));
    }

    /// [`skip`](Self::skip), for work that sums up its inputs and so must fail when memory runs out.
    pub(crate) fn leave_out(&self, skip: &Skip) -> Result<()> {
        skip.check_memory().map(|()| self.skip(skip))
    }

    pub(crate) fn progress(&self, task: &str, done: usize, total: usize) -> Result<()> {
        if (self.observer)(Event::Progress { task, done, total }).is_break() {
            self.interrupt.request();
        }
        if self.interrupt.is_requested() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Runs a learner on this session's threads.
    pub(crate) fn learn<Done: Send>(&self, learner: impl FnOnce(Observer) -> Done + Send) -> Result<Done> {
        let observer = |task: &str, done, total| {
            if self.progress(task, done, total).is_err() {
                checkpoint();
            }
        };
        self.install(|| learner(&observer))
    }

    /// Runs work on this session's threads.
    pub fn install<Done: Send>(&self, work: impl FnOnce() -> Done + Send) -> Result<Done> {
        let mut work = Some(work);
        let mut done = None;
        let pool = stream::pool(self.threads.max(1), &self.interrupt)?;
        stream::install(&pool, &mut || done = work.take().map(|work| work()));
        done.filter(|_| !self.interrupt.is_requested()).ok_or(Error::Cancelled)
    }

    /// Works through items in parallel, a few at a time, and hands their results to `take` in order until it fails.
    pub fn for_each<Item: Sync, Done: Send>(
        &self,
        task: &str,
        items: &[Item],
        work: impl Fn(&Item) -> Done + Sync,
        mut take: impl FnMut(Done) -> Result<()>,
    ) -> Result<()> {
        let results: Vec<Mutex<Option<Box<Done>>>> = items.iter().map(|_| Mutex::default()).collect();
        let slot = |index: usize| results[index].lock().unwrap_or_else(PoisonError::into_inner);
        self.progress(task, 0, items.len())?;
        stream::in_order(
            items.len(),
            self.threads,
            &self.interrupt,
            &|index| *slot(index) = Some(Box::new(work(&items[index]))),
            &mut |index| {
                slot(index).take().map_or(Ok(()), |done| take(*done))?;
                self.progress(task, index + 1, items.len())
            },
        )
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
            match result {
                Ok(done) => results.push(done),
                Err(skip) => self.leave_out(&skip)?,
            }
            Ok(())
        })?;
        Ok(results)
    }

    fn skip_list(&self) -> MutexGuard<'_, Vec<Skip>> {
        self.skipped.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A number with its noun, such as "1 image" or "3 images".
pub fn counted(count: usize, noun: &str) -> String {
    if count == 1 {
        format!("1 {noun}")
    } else {
        format!("{count} {noun}{}", if noun.ends_with(['s', 'x']) { "es" } else { "s" })
    }
}
