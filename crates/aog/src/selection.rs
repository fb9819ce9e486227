//! Reading labelled data, and saying what was left out or had to be chosen.

use std::path::{Path, PathBuf};

use aog_io::{Cause, Dataset, Entry, Loaded, ReadSettings, Split};

use crate::Example;
use crate::error::{Error, Result, ensure};
use crate::session::{Session, Skip};
use crate::slips::settle_y_axis;

/// What is wanted of labelled data.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Selection {
    /// An annotation file, or a folder, in any of the formats of [`Dataset`].
    pub path: PathBuf,
    /// The classes to keep, or the name of the only one. All if empty.
    pub classes: Vec<String>,
    /// Which split to take, where the data has several.
    pub split: Option<Split>,
}

impl Selection {
    /// All of the data at a path.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), classes: Vec::new(), split: None }
    }

    /// Opens labelled objects, and names the files among them that cannot be used.
    pub fn objects(&self, session: &Session) -> Result<Dataset> {
        self.of_objects(Dataset::open(&self.path, &self.settings(session)).map_err(with_advice)?, session)
    }

    /// The same, or else [crops](Dataset::open_or_crops), which a parts model can learn from.
    pub fn objects_or_crops(&self, session: &Session) -> Result<Dataset> {
        let dataset = Dataset::open_or_crops(&self.path, &self.settings(session)).map_err(with_advice)?;
        if dataset.format() == Dataset::CROPS {
            session.note(format_args!(
                "{} has no labels, so each image is taken for a crop of one object",
                self.path.display()
            ));
        }
        self.of_objects(dataset, session)
    }

    fn of_objects(&self, mut dataset: Dataset, session: &Session) -> Result<Dataset> {
        let path = self.path.display();
        ensure!(!dataset.has_scenes(), "{path} labels pixels, not objects; it is for `aog train scene`");
        session.warn_of(settle_y_axis(&mut dataset).as_slice());
        announced(dataset, session)
    }

    /// The same for labelled scenes.
    pub fn scenes(&self, session: &Session) -> Result<Dataset> {
        announced(Dataset::open_scenes(&self.path, &self.settings(session)).map_err(with_advice)?, session)
    }

    /// The settings that read it.
    pub fn settings(&self, session: &Session) -> ReadSettings {
        let mut settings = session.reading.clone();
        settings.classes = self.classes.clone();
        settings.split = self.split;
        settings
    }
}

/// Adds the remedy, if a folder is nearly laid out as labelled data.
pub fn with_advice(error: aog_io::Error) -> Error {
    let wanted = match error.cause {
        Cause::UnknownLayout => "masks",
        Cause::NoScenes => "labels",
        _ => return error.into(),
    };
    let is_data = |folder: &Path| folder.join("images").is_dir() && folder.join(wanted).is_dir();
    if error.path.parent().is_some_and(is_data) {
        return Error::Refused(format!("{error}; name the folder above it"));
    }
    let entries = error.path.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    match &names[..] {
        [one, other] => Error::Refused(format!(
            "{error}; if {one}/ and {other}/ hold photos and {wanted}, call them images/ and {wanted}/"
        )),
        _ => error.into(),
    }
}

fn announced(dataset: Dataset, session: &Session) -> Result<Dataset> {
    session.guard().reads(dataset.files())?;
    dataset.problems().iter().try_for_each(|problem| session.leave_out(&problem.into()))?;
    session.warn_of(dataset.notes());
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
        problems.iter().for_each(|problem| session.skip(&problem.into()));
        match result {
            Ok(done) => results.push(done),
            Err(skip) => session.leave_out(&skip)?,
        }
        all_notes.extend(notes);
        Ok(())
    })?;
    session.warn_of(&all_notes);
    Ok(results)
}
