//! Reading labelled data, and saying what was left out or had to be chosen.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use aog::Example;
use aog::io::{Cause, Dataset, Entry, Loaded, Note, ReadSettings, Split};

use crate::console::{Skip, counted};
use crate::pages::Page;
use crate::session::Session;

/// What is wanted of labelled data.
#[derive(Clone, Copy)]
pub(crate) struct Selection<'a> {
    pub(crate) path: &'a Path,
    /// All if empty.
    pub(crate) classes: &'a [String],
    pub(crate) split: Option<Split>,
}

impl Selection<'_> {
    /// Opens labelled objects, and names the files among them that cannot be used.
    pub(crate) fn objects(self, session: &Session) -> Result<Dataset> {
        let dataset = Dataset::open(self.path, &self.settings(session)).map_err(with_advice)?;
        let path = self.path.display();
        ensure!(!dataset.has_scenes(), "{path} labels pixels, not objects; it is for `aog train scene`");
        announced(dataset, session)
    }

    /// The same for labelled scenes.
    pub(crate) fn scenes(self, session: &Session) -> Result<Dataset> {
        announced(Dataset::open_scenes(self.path, &self.settings(session)).map_err(with_advice)?, session)
    }

    pub(crate) fn settings(self, session: &Session) -> ReadSettings {
        let mut settings = session.reading.clone();
        settings.classes = self.classes.to_vec();
        settings.split = self.split;
        settings
    }
}

/// Adds the remedy, if a folder is nearly laid out as labelled data.
pub(crate) fn with_advice(error: aog::io::Error) -> anyhow::Error {
    let wanted = match error.cause {
        Cause::UnknownLayout => "masks",
        Cause::NoScenes => "labels",
        _ => return error.into(),
    };
    let is_data = |folder: &Path| folder.join("images").is_dir() && folder.join(wanted).is_dir();
    if error.path.parent().is_some_and(is_data) {
        return anyhow!("{error}; name the folder above it");
    }
    let entries = error.path.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    match &names[..] {
        [one, other] => {
            anyhow!("{error}; if {one}/ and {other}/ hold photos and {wanted}, call them images/ and {wanted}/")
        }
        _ => error.into(),
    }
}

fn announced(dataset: Dataset, session: &Session) -> Result<Dataset> {
    session.guard.reads(dataset.files())?;
    dataset.problems().iter().for_each(|problem| session.console.skip(&problem.into()));
    warn_of(dataset.notes(), session);
    Ok(dataset)
}

/// The results of `work` on each example, in order. What cannot be used is named and skipped.
///
/// A colour that is in no class ends the run: it is seldom in one file only, and skipping those would lose a class.
pub(crate) fn map_examples<Done: Send>(
    task: &str,
    dataset: &Dataset,
    session: &Session,
    work: impl Fn(Example) -> Result<Done, Skip> + Sync,
) -> Result<Vec<Done>> {
    let load = |entry: &Entry| match entry.load_in_full() {
        Ok(Loaded { example, problems, notes, .. }) => Ok((work(example), problems, notes)),
        Err(error) if matches!(error.cause, Cause::UnknownLabel { .. }) => Err(error),
        Err(error) => Ok((Err(error.into()), Vec::new(), Vec::new())),
    };
    let mut results = Vec::new();
    let mut all_notes = Vec::new();
    session.for_each(task, dataset.entries(), load, |loaded| {
        let (result, problems, notes) = loaded?;
        problems.iter().for_each(|problem| session.console.skip(&problem.into()));
        results.extend(result.map_err(|skip| session.console.skip(&skip)));
        all_notes.extend(notes);
        Ok(())
    })?;
    warn_of(&all_notes, session);
    Ok(results)
}

/// Says each thing once, however many files it holds for.
pub(crate) fn warn_of(notes: &[Note], session: &Session) {
    let mut notes: Vec<_> = notes.iter().collect();
    notes.sort_by_key(|note| &note.text);
    for alike in notes.chunk_by(|one, other| one.text == other.text) {
        let others =
            if alike.len() > 1 { format!(" and {}", counted(alike.len() - 1, "other")) } else { String::new() };
        session.console.warn(format_args!("{}{others}: {}", alike[0].path.display(), alike[0].text));
    }
}

/// The pages of the images among and under some paths. A path that has none is named and skipped.
pub(crate) fn list_pages(paths: &[PathBuf], session: &Session) -> Result<Vec<Page>> {
    let pages = paths.iter().flat_map(|path| Page::list(path));
    let pages: Vec<_> = pages.filter_map(|page| page.map_err(|skip| session.console.skip(&skip)).ok()).collect();
    session.guard.reads(pages.iter().map(|page| &page.file))?;
    Ok(pages)
}
