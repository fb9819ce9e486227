//! The one judge of what a run may write.

mod lock;
mod place;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use aog_io::{ModelFile, has_data_extension, is_label_file, labels_around, labels_in, labels_of_picture};

use self::lock::Lock;
pub(crate) use self::place::resolve;
use self::place::{Identity, identity, spelled};
use crate::error::{Context, Error, Result, bail, ensure};

/// The judge of what a [`Session`](crate::Session) may write. Not even `force` lets it replace an input or labels.
#[derive(Clone, Copy)]
pub struct Guard<'a> {
    force: bool,
    files: &'a Files,
}

#[derive(Default)]
pub(super) struct Files(Mutex<State>);

/// Inputs and outputs may become known in either order.
#[derive(Default)]
struct State {
    inputs: HashMap<Identity, PathBuf>,
    /// Those that exist already.
    outputs: HashMap<Identity, PathBuf>,
    locks: Vec<Lock>,
}

impl Files {
    /// The same files, without the locks.
    pub(super) fn for_step(&self) -> Self {
        let State { inputs, outputs, .. } = &*self.state();
        Self(Mutex::new(State { inputs: inputs.clone(), outputs: outputs.clone(), locks: Vec::new() }))
    }

    pub(super) fn add_inputs(&self, step: Self) {
        self.state().inputs.extend(step.state().inputs.drain());
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The name under which a file is listed. A removed file's identity passes to new ones, so that is checked again.
fn listed<'a>(files: &'a HashMap<Identity, PathBuf>, file: &Identity) -> Option<&'a PathBuf> {
    files.get(file).filter(|name| identity(&resolve(name)).as_ref() == Some(file))
}

impl<'a> Guard<'a> {
    pub(super) fn new(force: bool, files: &'a Files) -> Self {
        Self { force, files }
    }

    /// Notes files that the run reads, and fails if it is to write one of them.
    pub fn reads(&self, files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        let mut state = self.state();
        for file in files {
            let Some(identity) = identity(file.as_ref()) else { continue };
            if let Some(output) = listed(&state.outputs, &identity) {
                return Err(clash(output, file.as_ref()));
            }
            state.inputs.insert(identity, file.as_ref().to_owned());
        }
        Ok(())
    }

    pub(crate) fn is_read(&self, file: &Path) -> bool {
        identity(file).is_some_and(|identity| listed(&self.state().inputs, &identity).is_some())
    }

    /// Takes the files in a folder for inputs no longer.
    pub(crate) fn release(&self, folder: &Path) {
        let folder = resolve(folder);
        self.state().inputs.retain(|_, file| !resolve(file).starts_with(&folder));
    }

    /// Notes a file that the run writes, and fails if it is an input.
    pub(crate) fn writes(&self, file: &Path) -> Result<()> {
        let place = resolve(file);
        ensure!(!place.is_dir(), "{} is a folder, where a file is to be written", file.display());
        let Some(identity) = identity(&place) else { return Ok(()) };
        let mut state = self.state();
        if let Some(input) = listed(&state.inputs, &identity) {
            return Err(clash(file, input));
        }
        state.outputs.insert(identity, file.to_owned());
        Ok(())
    }

    /// The same, and also fails if the file is part of any labelled data.
    pub(crate) fn protect(&self, file: &Path) -> Result<()> {
        self.writes(file)?;
        let name = file.display();
        let place = resolve(file);
        ensure!(!is_label_file(&place), "{name} holds labels, which not even --force replaces; choose another output");
        match labels_of_picture(&place) {
            Some(labels) => Err(among_labels(file, &labels)),
            None => Ok(()),
        }
    }

    /// Fails if a file exists, unless `--force` is given.
    pub(crate) fn permit(&self, file: &Path) -> Result<()> {
        ensure!(self.force || !resolve(file).exists(), "{} exists already; --force overwrites it", file.display());
        Ok(())
    }

    /// Checks, before any work is done, that a file may be written: it is no input, holds no labels, and is new or
    /// forced.
    pub fn claim(&self, file: &Path) -> Result<()> {
        self.protect(file)?;
        self.permit(file)
    }

    /// The same for a model. Lists of classes or of photos do not show what they are, so their extension must tell.
    pub fn claim_model(&self, file: &Path) -> Result<()> {
        self.protect(file)?;
        let place = resolve(file);
        let is_data = has_data_extension(&place) && place.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        ensure!(
            !is_data || ModelFile::open(&place).is_ok(),
            "{} may be a photo or labels, which not even --force replaces by a model; choose another output",
            file.display()
        );
        self.permit(file)
    }

    /// Fails if a folder is labelled data or lies among its photos or labels, and else locks it.
    pub fn claim_folder(&self, folder: &Path) -> Result<()> {
        if let Some(labels) = labels_in(&resolve(folder)) {
            bail!(
                "{} holds labels ({}), which results must not replace or join; choose another output folder",
                folder.display(),
                labels.display()
            );
        }
        self.check_apart(folder)?;
        self.lock(folder)
    }

    /// Fails if a folder lies among the photos or labels of a data set, by its name or by where its links lead.
    pub(crate) fn check_apart(&self, folder: &Path) -> Result<()> {
        match labels_around(&resolve(folder)).or_else(|| labels_around(&spelled(folder))) {
            Some(labels) => Err(among_labels(folder, &labels)),
            None => Ok(()),
        }
    }

    /// Keeps other runs out of a folder until this one ends.
    pub fn lock(&self, folder: &Path) -> Result<()> {
        let lock = Lock::take(folder).in_file(folder)?;
        // The latest goes first, since its folder may lie in that of another.
        self.state().locks.insert(0, lock);
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.files.state()
    }
}

fn clash(output: &Path, input: &Path) -> Error {
    let alias = if output == input { String::new() } else { format!(" (as {})", input.display()) };
    Error::Refused(format!(
        "{} is an input of this run{alias}, which not even --force replaces; choose another output",
        output.display()
    ))
}

fn among_labels(output: &Path, labels: &Path) -> Error {
    Error::Refused(format!(
        "{} is part of the data that {} labels, which results must not replace or join; choose another output",
        output.display(),
        labels.display()
    ))
}
