//! What an earlier parse left in the output folder, which must neither pass for this run's nor be lost if corrected.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use aog_io::{Note, Origin, Results, is_result_file, is_untouched_labelme, is_untouched_rois};

use super::corrections;
use super::folder::{Input, OutputFolder, REPORT, TABLES};
use crate::error::Result;
use crate::files::{has_extension, remove};
use crate::report_files::remove_data;
use crate::session::Session;

#[derive(Default)]
pub(super) struct Leftovers {
    /// As they were written, so that nothing is lost with them.
    untouched: Vec<PathBuf>,
    /// No run can make these again.
    corrected: HashSet<PathBuf>,
}

enum State {
    Untouched,
    Corrected,
    Unknown,
}

impl Leftovers {
    /// Judges all but the files of the `finished` images, and warns of those that stay though the images that are `due`
    /// would replace them, or though they belong to none.
    pub(super) fn find(folder: &OutputFolder, finished: &[&Input], due: &[&Input], session: &Session) -> Result<Self> {
        let mut leftovers = Self::default();
        let planned: HashSet<_> = due.iter().flat_map(|input| input.own_files()).collect();
        let mut strays = Vec::new();
        if folder.parses.is_file() {
            let results = Results::open(&folder.root);
            let current: HashSet<_> = finished.iter().flat_map(|input| folder.possible_files(input)).collect();
            let files: Vec<_> =
                results.files().filter(|it| !current.contains(it) && !session.guard().is_read(it)).collect();
            let is_beside_photos = folder.root.join("images").is_dir();
            let judge = |file: &PathBuf| (file.clone(), state(file, &results, is_beside_photos));
            session.for_each("comparing earlier results", &files, judge, |(file, state)| {
                match state {
                    State::Untouched => leftovers.untouched.push(file),
                    _ if !planned.contains(&file) => strays.push(file),
                    State::Corrected => _ = leftovers.corrected.insert(file),
                    State::Unknown => {}
                }
                Ok(())
            })?;
        } else {
            let files = due.iter().flat_map(|input| input.correctables()).cloned();
            leftovers.corrected = files.filter(|file| file.exists() && !is_untouched(file)).collect();
        }
        let kept = due.iter().flat_map(|input| input.own_files()).filter(|file| leftovers.is_corrected(file));
        let notes: Vec<_> = kept.map(|file| Note::new(file, "kept as corrected; delete it to get a new one")).collect();
        session.warn_of(&notes);
        let words = "not from this run; kept, since it may be someone's own work";
        session.warn_of(&strays.iter().map(|file| Note::new(file, words)).collect::<Vec<_>>());
        Ok(leftovers)
    }

    pub(super) fn is_corrected(&self, file: &Path) -> bool {
        self.corrected.contains(file)
    }

    /// This comes before the earlier lines are dropped, without which nothing would tell these files from others.
    pub(super) fn remove(&self, folder: &OutputFolder, session: &Session) -> Result<()> {
        let tables = TABLES.map(|name| folder.root.join(name));
        tables
            .iter()
            .filter(|it| !session.guard().is_read(it))
            .try_for_each(|it| corrections::set_aside(it, session))?;
        for file in folder.stale_files().filter(|file| !session.guard().is_read(file)) {
            if session.force && is_result_file(&file) {
                remove(&[file], &folder.root)?;
            } else {
                session.warn(format_args!("{} is not from this run, and is left as it is", file.display()));
            }
        }
        // A page that stays keeps its data.
        let page = folder.root.join(REPORT);
        if session.force && !page.exists() {
            remove_data(&page)?;
        }
        remove(&self.untouched, &folder.root)
    }
}

/// Whether a file for LabelMe or ImageJ is as it was written.
pub(super) fn is_untouched(file: &Path) -> bool {
    if has_extension(file, "zip") { is_untouched_rois(file) } else { is_untouched_labelme(file) }
}

fn state(file: &Path, results: &Results, is_beside_photos: bool) -> State {
    if !has_extension(file, "png") {
        return if is_untouched(file) { State::Untouched } else { State::Corrected };
    }
    match results.origin(file) {
        Origin::Found | Origin::Blank => State::Untouched,
        // Beside `images/`, a picture that no parse made is a label.
        Origin::Unknown if !is_beside_photos => State::Unknown,
        Origin::Corrected | Origin::Unknown => State::Corrected,
    }
}
