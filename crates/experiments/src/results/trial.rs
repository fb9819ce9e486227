//! What a row is measured with: one split of the data, and the models.

use std::path::{Path, PathBuf};

use anyhow::Result;
use aog::numeric::{par_map, try_par_map};
use aog::{Example, Findings, Model, ParseSettings};

use super::training::{Models, Training};
use super::{perturb, torn};
use crate::datasets;

pub(super) const BACKGROUNDS: &str = "caltech/SPLIT/background";

/// The images that a model is tried on. Each names a folder.
#[derive(Debug, Clone)]
pub(super) enum Photos {
    Labelled(String),
    Unlabelled(String),
    /// Unlabelled, and fitted into one frame.
    Reframed(String),
    /// Labelled, and pasted on backgrounds.
    Moved(String, perturb::Perturbation),
    /// Labelled, and without colour.
    Grey(String),
    UpsideDown(String),
    AtAnyTurn(String),
    /// Labelled, with one end of the specimen painted out.
    Torn(String),
    /// Those of several folders.
    Pooled(Vec<String>),
}

impl Photos {
    pub(super) fn needs(&self) -> Vec<&str> {
        match self {
            Self::Labelled(folder) | Self::Unlabelled(folder) | Self::Reframed(folder) => vec![folder],
            Self::Grey(folder) | Self::UpsideDown(folder) | Self::AtAnyTurn(folder) | Self::Torn(folder) => {
                vec![folder]
            }
            Self::Pooled(folders) => folders.iter().map(String::as_str).collect(),
            Self::Moved(folder, _) => vec![folder, BACKGROUNDS],
        }
    }
}

pub(super) struct Trial<'a> {
    pub(super) root: &'a Path,
    pub(super) split: &'a str,
    pub(super) models: &'a Models,
}

impl Trial<'_> {
    pub(super) fn folder(&self, name: &str) -> PathBuf {
        self.root.join(name.replace("SPLIT", self.split))
    }

    pub(super) fn examples(&self, photos: &Photos) -> Result<Vec<Example>> {
        let unlabelled = |folder| datasets::unlabelled(&self.folder(folder), usize::MAX);
        let labelled = |folder| datasets::spread(self.folder(folder), usize::MAX);
        match photos {
            Photos::Labelled(folder) => labelled(folder),
            Photos::Unlabelled(folder) => unlabelled(folder),
            Photos::Reframed(folder) => Ok(par_map(&unlabelled(folder)?, perturb::reframed)),
            Photos::Moved(folder, perturbation) => {
                perturb::moved(&labelled(folder)?, &unlabelled(BACKGROUNDS)?, *perturbation)
            }
            Photos::Grey(folder) => Ok(labelled(folder)?.into_iter().map(perturb::grey).collect()),
            Photos::UpsideDown(folder) => labelled(folder)?.into_iter().map(perturb::upside_down).collect(),
            Photos::AtAnyTurn(folder) => perturb::at_any_turn(labelled(folder)?),
            Photos::Torn(folder) => labelled(folder)?.iter().flat_map(torn::torn).collect(),
            Photos::Pooled(folders) => Ok(folders.iter().map(|it| labelled(it)).collect::<Result<Vec<_>>>()?.concat()),
        }
    }

    pub(super) fn parse(
        &self,
        training: &Training,
        examples: &[Example],
        search: &ParseSettings,
    ) -> Result<Vec<Findings>> {
        let model = self.models.get(training, self.root)?;
        let model: &Model = &model;
        try_par_map(examples.iter(), |example| Ok(model.parse(&example.image, search)?))
    }
}
