//! `aog train`: what the kinds of model share.

mod folds;
pub(super) mod object;
pub(super) mod parts;
pub(super) mod scene;

use anyhow::{Context, Result, ensure};
use aog::io::{list_images, read_image_with};
use aog::{Example, Folds, Image, Model};
use serde_json::json;

use crate::arguments::Training;
use crate::console::Summary;
use crate::session::Session;

/// Reads the images of `--background`, and passes each through `prepare` before the next is held.
fn load_backgrounds(arguments: &Training, prepare: fn(Image) -> Image, session: &Session) -> Result<Vec<Image>> {
    let mut backgrounds = Vec::new();
    for folder in &arguments.backgrounds {
        let images = session.collect("reading backgrounds", &list_images(folder), |file| {
            Ok(prepare(read_image_with(file.as_ref()?, &session.reading)?))
        })?;
        // A model trained without them would look sound, and accept too much.
        ensure!(!images.is_empty(), "{}: no background image could be read", folder.display());
        backgrounds.extend(images);
    }
    Ok(backgrounds)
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
