//! The options that several functions share.

use std::path::PathBuf;

use anyhow::{Error, Result, bail};
use aog::{ParseSettings, Region, Rotation, Selection, Session};
use pyo3::prelude::*;

use crate::arrays::Labelled;

/// An `aog._search.Settings`.
#[derive(FromPyObject)]
pub(crate) struct Search {
    degrees: Option<f32>,
    quarters: bool,
    size: Option<(f32, f32)>,
    mirror: bool,
    threshold: f32,
    exact: bool,
    classes: Vec<String>,
    regions: Vec<String>,
    excluded: Vec<String>,
}

impl Search {
    pub(crate) fn settings(self) -> Result<ParseSettings> {
        let regions = |texts: &[String]| -> Result<_> {
            texts.iter().map(|it| it.parse::<Region>().map_err(Error::msg)).collect()
        };
        let mut settings = ParseSettings::default();
        settings.rotation = match self.degrees {
            _ if self.quarters => Rotation::Quarters,
            None => Rotation::AsTrained,
            Some(0.0) => Rotation::None,
            Some(degrees) => Rotation::Within(degrees),
        };
        settings.size = self.size;
        settings.mirror = self.mirror;
        settings.threshold = self.threshold;
        settings.exact = self.exact;
        settings.classes = self.classes;
        settings.regions = regions(&self.regions)?;
        settings.excluded = regions(&self.excluded)?;
        Ok(settings)
    }
}

/// An `aog._data.Data`: files, or else examples.
#[derive(FromPyObject)]
pub(crate) struct Data {
    paths: Vec<PathBuf>,
    examples: Vec<Labelled>,
    classes: Vec<String>,
}

impl Data {
    pub(crate) fn selection(self, session: &Session) -> Result<Selection> {
        if self.paths.is_empty() {
            let examples = self.examples.into_iter().map(|example| example.example(session));
            return Ok(Selection::of_examples(examples.collect::<Result<_>>()?));
        }
        let mut selection = Selection::of_all(self.paths);
        selection.classes = self.classes;
        Ok(selection)
    }
}

/// The value of an option that takes one of some names, in any case and with hyphens or underscores.
pub(crate) fn choose<Value: Copy>(option: &str, given: &str, choices: &[(&str, Value)]) -> Result<Value> {
    match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given.replace('_', "-"))) {
        Some(&(_, value)) => Ok(value),
        None => {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            bail!("`{option}` must be one of {}, and not {given:?}", names.join(", "))
        }
    }
}
