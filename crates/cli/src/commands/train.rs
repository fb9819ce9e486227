//! `aog train`: what the kinds of model share.

mod folds;
pub(super) mod object;
pub(super) mod parts;
pub(super) mod scene;

use anyhow::{Context, Result};
use aog::io::Split;
use aog::{Example, Folds, Image, Model};
use serde_json::json;

use crate::arguments::Training;
use crate::console::Summary;
use crate::data::{Selection, read_backgrounds};
use crate::session::Session;

impl Training {
    fn selection(&self) -> Selection<'_> {
        Selection { path: &self.data, classes: &self.classes, split: Some(Split::Training) }
    }

    fn read_backgrounds(&self, prepare: fn(Image) -> Image, session: &Session) -> Result<Vec<Image>> {
        read_backgrounds(&self.backgrounds, |count| (0..count).collect(), prepare, session)
    }
}

/// What was learned from, and what came of it.
struct Trained<'a> {
    examples: &'a [Example],
    backgrounds: &'a [Image],
    model: Model,
    warnings: &'a [String],
    folds: Option<Folds<'a>>,
}

impl Trained<'_> {
    /// Saves the model, and completes the summary of what it learned.
    ///
    /// `retrain` learns another from some of the examples, and starts its progress lines with the given words.
    fn finish(
        self,
        Summary { mut text, mut json }: Summary,
        retrain: impl Fn(&[Example], &str) -> Result<Model, aog::Error> + Sync,
        arguments: &Training,
        session: &Session,
    ) -> Result<Summary> {
        self.warnings.iter().for_each(|warning| session.console.warn(warning));
        self.model.save(&arguments.output)?;
        json["model"] = arguments.output.to_string_lossy().into();
        (json["images"], json["backgrounds"]) = (self.examples.len().into(), self.backgrounds.len().into());
        json["warnings"] = json!(self.warnings);
        text += &format!("Wrote {}", arguments.output.display());
        if let Some(folds) = &self.folds {
            let measured = folds::cross_validate(folds, retrain, self.model.segments(), session)
                .with_context(|| format!("{} was written, but --folds failed", arguments.output.display()))?;
            (text, json["cross_validation"]) = (format!("{text}\n\n{}", measured.text), measured.json);
        }
        Ok(Summary { text, json })
    }
}
