//! Bootstrapping, after Sung and Poggio: of a corrected sheet's printed symbols, only those are learned that the model
//! misses. Its other hundreds would teach nothing, and every look that they add slows the search.
//!
//! Handwriting and photos gain from every example, and get them all.

use std::collections::BTreeSet;

use aog_detect::Mistakes;
use aog_vision::{Example, Findings, Image, ParseSettings, Progress};

use super::group::{self, Earlier, LearnedGroup};
use super::report::TrainReport;
use super::syllabus::{Place, Syllabus, zoom};
use super::{crops, joining};
use crate::error::Error;
use crate::features::channel::Channel;
use crate::model::PartsModel;
use crate::model::group::{Finder, Group};
use crate::settings::TrainSettings;

/// What a model finds in some examples, each with its place.
type Parsed = Vec<(usize, Findings)>;

pub(super) struct Trainer<'a> {
    pub(super) examples: &'a [Example],
    pub(super) backgrounds: &'a [Image],
    /// What those images show of the user's.
    pub(super) channel: Channel,
    pub(super) settings: &'a TrainSettings,
    pub(super) observer: &'a (dyn Fn(Progress) + Sync),
}

pub(super) struct Attempt {
    pub(super) model: PartsModel,
    pub(super) report: TrainReport,
    /// What it finds in the examples that a person has gone over.
    pub(super) reviewed: Parsed,
}

impl Trainer<'_> {
    pub(super) fn best_attempt(&self) -> Result<Attempt, Error> {
        let Some((first, seen)) = self.first_look()? else { return self.attempt(self.examples, &Earlier::default()) };
        let mut zooms = vec![1.0; self.examples.len()];
        seen.iter().for_each(|(sheet, findings)| zooms[*sheet] = zoom(first.lent(), &self.examples[*sheet], findings));
        let learn = |hard: &BTreeSet<Place>| {
            let Syllabus { examples, hard } = Syllabus::new(self.examples, &zooms, hard);
            self.attempt(&examples, &Earlier { hard, classes: &first.lent().classes })
        };
        // Of a class that it has yet to learn, all is missed and nothing is hard.
        let labels = first.labels();
        let mut hard = self.missed(&seen);
        hard.retain(|&(sheet, object)| labels.contains(&self.examples[sheet].objects[object].label.as_str()));
        let best = learn(&hard)?;
        let missed = self.missed(&best.reviewed);
        if missed.is_subset(&hard) {
            return Ok(best);
        }
        let second = learn(&(&hard | &missed))?;
        Ok(if self.missed(&second.reviewed).len() < missed.len() { second } else { best })
    }

    /// A model of printed symbols that has not learned from some sheets, and what it finds on those.
    fn first_look(&self) -> Result<Option<(PartsModel, Parsed)>, Error> {
        let Self { examples, settings, .. } = *self;
        let few = TrainSettings { examples: Some(Syllabus::ENOUGH), ..settings.clone() };
        if let Some(known) = settings.add_to.as_ref().filter(|it| matches!(it.groups[0].finder, Finder::Graphs(_))) {
            let is_sheet = |example: &Example| !example.objects.is_empty() && !crops::is_crop(example);
            let is_needed = examples.iter().any(is_sheet) && group::printed(examples, &few)?.is_some();
            return is_needed.then(|| Ok((known.clone(), self.parse(known, is_sheet)?))).transpose();
        }
        let is_corrected = |example: &Example| example.is_complete && !example.objects.is_empty();
        let Some(corrected) = examples.iter().position(is_corrected) else { return Ok(None) };
        let marked: Vec<_> = examples.iter().filter(|it| !it.is_complete && !it.objects.is_empty()).cloned().collect();
        let group = match marked.is_empty() {
            true => group::printed(&examples[corrected..=corrected], &few),
            false => group::printed(&marked, settings),
        };
        let first = group?.map(|group| joining::joined(None, group, &[]));
        first.map(|first| self.parse(&first, is_corrected).map(|seen| (first, seen))).transpose()
    }

    fn attempt(&self, examples: &[Example], earlier: &Earlier) -> Result<Attempt, Error> {
        let LearnedGroup { group, report, holds } =
            group::learn(examples, self.backgrounds, earlier, self.settings, self.observer)?;
        let model = joining::joined(self.settings.add_to.as_ref(), Group { channel: self.channel, ..group }, &holds);
        Ok(Attempt { reviewed: self.parse(&model, Mistakes::can_show)?, model, report })
    }

    fn parse(&self, model: &PartsModel, is_wanted: impl Fn(&Example) -> bool) -> Result<Parsed, Error> {
        let sheets: Vec<_> = (0..self.examples.len()).filter(|&sheet| is_wanted(&self.examples[sheet])).collect();
        let parse = |(done, &sheet): (usize, &usize)| {
            (self.observer)(Progress::new(None, "looking for mistakes", done, sheets.len()));
            Ok((sheet, model.parse(&self.examples[sheet].image, &ParseSettings::default())?))
        };
        sheets.iter().enumerate().map(parse).collect()
    }

    /// On complete sheets, since all that is marked on others is learned anyway.
    fn missed(&self, parsed: &[(usize, Findings)]) -> BTreeSet<Place> {
        let mut all = BTreeSet::new();
        for (sheet, findings) in parsed.iter().filter(|(sheet, _)| self.examples[*sheet].is_complete) {
            let example = &self.examples[*sheet];
            let missed = Mistakes::new(example, findings).missed;
            all.extend(
                (0..example.objects.len()).filter(|&at| missed.contains(&&example.objects[at])).map(|at| (*sheet, at)),
            );
        }
        all
    }
}
