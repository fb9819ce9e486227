//! `aog train`: what the kinds of model share.

pub(super) mod object;
pub(super) mod parts;

use anyhow::{Result, ensure};
use aog::io::{list_images, read_image_with};
use aog::{Example, Image, Model};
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
}

impl Trained<'_> {
    /// Saves the model, and completes the summary of what it learned.
    fn save(self, Summary { text, mut json }: Summary, arguments: &Training, session: &Session) -> Result<Summary> {
        self.warnings.iter().for_each(|warning| session.console.warn(warning));
        self.model.save(&arguments.output)?;
        json["model"] = arguments.output.to_string_lossy().into();
        (json["images"], json["backgrounds"]) = (self.examples.len().into(), self.backgrounds.len().into());
        json["warnings"] = json!(self.warnings);
        Ok(Summary { text: format!("{text}Wrote {}", arguments.output.display()), json })
    }
}
