//! Reading labelled data, and saying what was left out or had to be chosen.

use std::fmt::{Display, Formatter};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aog_io::{Cause, Dataset, Entry, Loaded, ReadSettings, Reviews, Split};

use crate::Example;
use crate::error::{Error, Result, ensure};
use crate::session::{Session, Skip, counted};
use crate::slips::settle_y_axis;

type Opener = fn(&Path, &ReadSettings) -> Result<Dataset, aog_io::Error>;

/// What is wanted of labelled data.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Selection {
    /// Annotation files or folders, in any of the formats of [`Dataset`]. A later label of a photo replaces an earlier one.
    pub paths: Vec<PathBuf>,
    /// The classes to keep, or the name of the only one. All if empty.
    pub classes: Vec<String>,
    /// Which split to take, where the data has several.
    pub split: Option<Split>,
    pub(crate) examples: Option<Arc<[Example]>>,
}

impl Selection {
    /// All of the data at a path.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self::of_all(vec![path.into()])
    }

    /// All of the data at several.
    pub fn of_all(paths: Vec<PathBuf>) -> Self {
        Self { paths, classes: Vec::new(), split: None, examples: None }
    }

    /// Labelled photos in memory, for a [`Training`](crate::Training) or a [`TestSet`](crate::TestSet).
    pub fn of_examples(examples: Vec<Example>) -> Self {
        Self { examples: Some(examples.into()), ..Self::of_all(Vec::new()) }
    }

    /// Opens labelled objects, and names the files among them that cannot be used.
    pub fn objects(&self, session: &Session) -> Result<Dataset> {
        self.of_objects(
            self.open(|path, settings| Dataset::open(path, settings), session).map_err(with_advice)?,
            session,
        )
    }

    /// The same, or else [crops](Dataset::open_or_crops), which a parts model can learn from.
    pub fn objects_or_crops(&self, session: &Session) -> Result<Dataset> {
        let dataset =
            self.open(|path, settings| Dataset::open_or_crops(path, settings), session).map_err(with_advice)?;
        if dataset.format() == Dataset::CROPS {
            let path = self.paths[0].display();
            session.note(format_args!("{path} has no labels, so each image is taken for a crop of one object"));
        }
        self.of_objects(dataset, session)
    }

    fn of_objects(&self, dataset: Dataset, session: &Session) -> Result<Dataset> {
        ensure!(!dataset.has_scenes(), "{self} labels pixels, not objects; it is for `aog train scene`");
        announced(dataset, session)
    }

    /// The same for labelled scenes.
    pub fn scenes(&self, session: &Session) -> Result<Dataset> {
        announced(
            self.open(|path, settings| Dataset::open_scenes(path, settings), session).map_err(with_advice)?,
            session,
        )
    }

    /// Opens each path by `open` and joins them, without naming their problems.
    pub fn open(&self, open: Opener, session: &Session) -> Result<Dataset, aog_io::Error> {
        let settled = |path: &Path, settings: &ReadSettings| {
            let mut dataset = open(path, settings)?;
            settle_y_axis(&mut dataset);
            Ok(dataset)
        };
        let dataset = Dataset::open_all(&self.paths, &self.settings(session), &settled)?;
        let Reviews { reviewed, untouched, .. } = dataset.reviews();
        if reviewed + untouched > 0 {
            let files = counted(reviewed + untouched, "file");
            let others = if untouched > 0 {
                "; the others are predictions. To confirm one, tick `checked` in LabelMe, or save it in ImageJ"
            } else {
                ""
            };
            session.note(format_args!("Read {reviewed} of {files} from `aog parse` as corrected or confirmed{others}"));
        }
        Ok(dataset)
    }

    /// The settings that read it.
    pub fn settings(&self, session: &Session) -> ReadSettings {
        let mut settings = session.reading.clone();
        settings.classes = self.classes.clone();
        settings.split = self.split;
        settings
    }
}

impl Display for Selection {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> std::fmt::Result {
        if self.examples.is_some() {
            return formatter.write_str("the examples");
        }
        formatter.write_str(&self.paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", "))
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

pub(crate) fn announced(dataset: Dataset, session: &Session) -> Result<Dataset> {
    session.guard().reads(dataset.files())?;
    dataset.problems().iter().try_for_each(|problem| session.leave_out(&problem.into()))?;
    session.warn_of(dataset.notes());
    Ok(dataset)
}

/// Hands the result of `work` on each example to `take`, in order. What cannot be used is named and skipped.
///
/// A colour that is in no class ends the run: it is seldom in one file only, and skipping those would lose a class.
pub(crate) fn for_each_example<Done: Send>(
    task: &str,
    dataset: &Dataset,
    session: &Session,
    work: impl Fn(Example) -> Result<Done, Skip> + Sync,
    mut take: impl FnMut(Done) -> Result<()>,
) -> Result<()> {
    let load = |entry: &Entry| match entry.load_in_full() {
        Ok(Loaded { example, problems, notes, .. }) => Ok((work(example), problems, notes)),
        Err(error) if matches!(error.cause, Cause::UnknownLabel { .. }) => Err(error),
        Err(error) => Ok((Err(error.into()), Vec::new(), Vec::new())),
    };
    let mut all_notes = Vec::new();
    session.for_each(task, dataset.entries(), load, |loaded| {
        let (result, problems, notes) = loaded?;
        problems.iter().for_each(|problem| session.skip(&problem.into()));
        match result {
            Ok(done) => take(done)?,
            Err(skip) => session.leave_out(&skip)?,
        }
        all_notes.extend(notes);
        Ok(())
    })?;
    session.warn_of(&all_notes);
    Ok(())
}
