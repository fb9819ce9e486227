//! One data set from several, in which each photo has the labels of just one.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::contents::Dataset;
use super::entry::Entry;
use super::spelling;
use crate::{Cause, Error, Note, ReadSettings, file_checksum};

pub(super) type Opener<'a> = Box<dyn Fn(&ReadSettings) -> Result<Dataset, Error> + 'a>;

pub(super) struct Set<'a> {
    /// For messages.
    pub(super) name: &'a Path,
    pub(super) precedence: Precedence,
    pub(super) open: Opener<'a>,
}

/// How a set stands to those before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precedence {
    /// It was asked for, and replaces their labels of its photos.
    Replacing,
    /// The same for one that lies among them. If it cannot be read, they still can.
    Editing,
    /// It lies among them, and may be an export of theirs. It serves for the photos that they leave unlabelled.
    Filling,
}

pub(super) fn joined(sets: &[Set], settings: &ReadSettings) -> Result<Dataset, Error> {
    let mut opened = open_picked(sets, settings)?;
    name_the_nameless(&mut opened, settings);
    let mut opened = opened.into_iter();
    let (_, mut whole) = opened.next().ok_or_else(|| Error::new("", Cause::UnknownLayout))?;
    for (set, dataset) in opened {
        if whole.has_scenes() != dataset.has_scenes() && !whole.entries.is_empty() && !dataset.entries.is_empty() {
            return Err(Error::new(set.name, Cause::ScenesAndObjects));
        }
        if set.precedence != Precedence::Filling && !settings.classes.is_empty() {
            whole.drop_relabelled(set, settings);
        }
        whole.add(set, dataset);
    }
    whole.settle_reviews();
    Ok(whole)
}

/// Each set with those of the settings' classes that it has.
fn open_picked<'a>(sets: &'a [Set], settings: &ReadSettings) -> Result<Vec<(&'a Set<'a>, Dataset)>, Error> {
    let mut opened = Vec::new();
    let mut lacking = settings.classes.clone();
    let mut all_known = BTreeSet::new();
    for set in sets {
        let mut own = settings.clone();
        let mut outcome = (set.open)(&own);
        if let Err(Error { cause: Cause::UnknownClass { known, .. }, .. }) = &outcome
            && sets.len() > 1
        {
            all_known.extend(known.clone());
            own.classes.retain(|class| known.contains(class));
            outcome = match own.classes.is_empty() {
                true => Ok(left_out(set, "it has none of the classes that are picked")),
                false => (set.open)(&own),
            };
        }
        match outcome {
            Ok(dataset) => {
                lacking.retain(|class| {
                    !own.classes.contains(class)
                        || set.precedence == Precedence::Filling && dataset.classes().is_empty()
                });
                opened.push((set, dataset));
            }
            Err(error) if set.precedence == Precedence::Filling => opened.push((set, left_out(set, error.cause))),
            Err(error) if set.precedence == Precedence::Editing => {
                opened.push((set, Dataset::new("", Vec::new(), vec![error], Vec::new())));
            }
            Err(error) => return Err(error),
        }
    }
    match lacking.into_iter().next().zip(sets.first()) {
        Some((name, set)) => {
            Err(Error::new(set.name, Cause::UnknownClass { name, known: all_known.into_iter().collect() }))
        }
        None => Ok(opened),
    }
}

fn left_out(set: &Set, cause: impl std::fmt::Display) -> Dataset {
    Dataset::new("", Vec::new(), Vec::new(), vec![Note::new(set.name, format!("this is left out: {cause}"))])
}

/// Masks and TPS files name no class, while the corrections of their model's finds do.
fn name_the_nameless(opened: &mut [(&Set, Dataset)], settings: &ReadSettings) {
    let adds_photos = |dataset: &Dataset| same_photos(&opened[0].1.entries, &dataset.entries).contains(&None);
    let named = opened.iter().filter(|(set, dataset)| set.precedence != Precedence::Filling || adds_photos(dataset));
    // A class that was misspelt in a correction must not count.
    let mut names: BTreeSet<_> = named.clone().flat_map(|(_, dataset)| dataset.searched.clone()).collect();
    names.extend(named.filter(|it| it.1.searched.is_empty()).flat_map(|it| it.1.classes()).map(str::to_owned));
    if names.len() == 1 && settings.classes.is_empty() {
        let mut settings = settings.clone();
        settings.classes.extend(names);
        let is_nameless =
            |dataset: &Dataset| dataset.classes().is_empty() && !dataset.entries.iter().all(Entry::is_blank);
        for (set, dataset) in opened.iter_mut().filter(|(_, dataset)| is_nameless(dataset)) {
            (set.open)(&settings).into_iter().for_each(|named| *dataset = named);
        }
    }
}

impl Dataset {
    fn add(&mut self, set: &Set, mut other: Self) {
        let earlier = same_photos(&self.entries, &other.entries);
        let mut pairs: Vec<_> = earlier.into_iter().zip(std::mem::take(&mut other.entries)).collect();
        if set.precedence == Precedence::Filling && !pairs.is_empty() {
            pairs.retain(|(_, entry)| !entry.is_blank());
            let unread = pairs.extract_if(.., |(earlier, _)| earlier.is_some()).count();
            if pairs.is_empty() {
                let words = "this is not read, as the folder has other labels of its photos; name it to read it";
                return self.notes.push(Note::new(set.name, words));
            }
            let words = "of this format only the photos are read that the folder has no other labels of";
            self.notes.extend((unread > 0).then(|| Note::new(set.name, words)));
        }
        let before: Vec<_> = self.classes().into_iter().map(str::to_owned).collect();
        let labelled: BTreeSet<_> = pairs.iter().map(|(_, entry)| located(entry.path())).collect();
        // A photo that had no labels has some now.
        self.problems.retain(|problem| !labelled.contains(&located(&problem.path)));
        self.format = if self.entries.is_empty() && !other.format.is_empty() { other.format } else { self.format };
        self.is_named = self.is_named && !self.entries.is_empty() || other.is_named && !pairs.is_empty();
        for (earlier, entry) in pairs {
            match earlier {
                Some(at) => self.replace(at, entry),
                None => self.entries.push(entry),
            }
        }
        self.problems.extend(other.problems);
        self.notes.extend(other.notes);
        self.sources.extend(other.sources);
        self.searched.extend(other.searched);
        self.reviews.reviewed += other.reviews.reviewed;
        self.reviews.untouched += other.reviews.untouched;
        self.notes.extend(spelling::join(self.entries.iter_mut().flat_map(Entry::marks_mut), set.name));
        let after = self.classes();
        let lost = before.iter().filter(|class| !after.contains(&class.as_str()));
        let notes: Vec<_> = lost
            .map(|class| {
                Note::new(set.name, format!("its labels replace those of the same photos, and no {class:?} is left"))
            })
            .collect();
        self.notes.extend(notes);
    }

    /// The earlier labels are still an input, which nothing may write over.
    fn replace(&mut self, at: usize, entry: Entry) {
        let earlier = std::mem::replace(&mut self.entries[at], entry);
        self.sources.extend(earlier.files().into_iter().map(Path::to_owned));
        self.entries[at].replace(earlier);
    }

    /// A later label replaces an earlier one also where it has none of the classes that are picked.
    fn drop_relabelled(&mut self, set: &Set, settings: &ReadSettings) {
        let mut of_all = settings.clone();
        of_all.classes.clear();
        let Ok(mut later) = (set.open)(&of_all) else { return };
        let is_picked = |class: &&str| settings.classes.iter().any(|picked| picked == class);
        later
            .entries
            .retain(|it| later.is_named && it.reviewed_classes().is_none() && !it.classes().iter().any(is_picked));
        let replaced: BTreeSet<_> = same_photos(&self.entries, &later.entries).into_iter().flatten().collect();
        let mut places = 0..;
        for earlier in self.entries.extract_if(.., |_| places.next().is_some_and(|at| replaced.contains(&at))) {
            self.sources.extend(earlier.files().into_iter().map(Path::to_owned));
        }
    }
}

fn located(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// For each later entry, the earlier one of the same page of its file, or of a copy under the same name.
fn same_photos(earlier: &[Entry], later: &[Entry]) -> Vec<Option<usize>> {
    let place = |entry: &Entry| (located(entry.path()), entry.page());
    let looks = |entry: &Entry| {
        let path = entry.path();
        Some((path.file_name()?.to_owned(), path.metadata().ok()?.len(), entry.page()))
    };
    let by_place: HashMap<_, _> = earlier.iter().map(place).zip(0..).collect();
    let mut by_looks = HashMap::<_, Vec<usize>>::new();
    earlier.iter().enumerate().for_each(|(at, entry)| by_looks.entry(looks(entry)).or_default().push(at));
    let mut checksums = HashMap::new();
    let mut checksum =
        |entry: &Entry| *checksums.entry(entry.path().to_owned()).or_insert_with(|| file_checksum(entry.path()));
    let same = |entry: &Entry| {
        by_place.get(&place(entry)).copied().or_else(|| {
            let mut alike = by_looks.get(&Some(looks(entry)?))?.iter().copied();
            let own = checksum(entry)?;
            alike.find(|&at| checksum(&earlier[at]) == Some(own))
        })
    };
    later.iter().map(same).collect()
}
