//! What a run over many images says of its model before it begins.

use std::path::Path;

use aog_vision::ParseSettings;

use crate::error::{Context, Result, bail, ensure};
use crate::{Error, Model, Session};

impl Model {
    /// Loads a model that can parse images, as an input of a session, which then never writes over it.
    pub fn load_parser(path: &Path, session: &Session) -> Result<Self> {
        ensure!(!path.is_dir(), "{} is a folder; name the model's file first, and then the images", path.display());
        let mut model = Self::load(path)?;
        let is_mixture = matches!(model, Self::Mixture(_));
        ensure!(!is_mixture, "{}: {}; it is for `aog cluster --model`", path.display(), Error::NotForImages);
        session.guard().reads([path])?;
        model.attach_from(session).in_file(path)?;
        Ok(model)
    }

    /// Refuses at once what would fail on every image.
    pub fn check_search(&self, settings: &ParseSettings) -> Result<()> {
        if matches!(self, Self::Mixture(_)) {
            return Err(Error::NotForImages);
        }
        let known = self.labels();
        if let Some(class) = settings.classes.iter().find(|class| !known.contains(&class.as_str())) {
            bail!("the model has no class {class:?}, only {}", known.join(", "));
        }
        settings.check().context("the search")
    }

    /// Says what is searched, and returns those words.
    pub(crate) fn announce_search(&self, settings: &ParseSettings, session: &Session) -> String {
        /// At this length in pixels, an object has about one pixel for each cell of its templates.
        const TINY: f32 = 32.0;
        let search = self.describe_search(settings);
        if matches!(self, Self::Scene(_)) && *settings != ParseSettings::default() {
            session.warn("the search options are for objects, and change nothing in a scene model");
        }
        session.note(format_args!("Searching for {search}"));
        let has_parts =
            matches!(self, Self::Object(model) if !model.labels().iter().all(|label| model.is_of_cells(label)));
        if has_parts && settings.size.is_some_and(|(least, _)| least < TINY) {
            session.warn(format_args!(
                "objects under {TINY} pixels long are seldom found, and each halving of the least size takes four times as long"
            ));
        }
        search
    }
}
