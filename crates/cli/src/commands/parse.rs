//! `aog parse`.

mod run;
mod tally;

use std::path::Path;

use anyhow::{Result, ensure};
use aog::{Model, ParseSettings};

pub(super) use self::run::Run;
use crate::arguments::Parse;
use crate::console::Summary;
use crate::output::{Extras, OutputFolder};
use crate::session::Session;

/// At this length in pixels, an object has about one pixel for each cell of its templates.
const TINY: f32 = 32.0;

pub(super) fn run(arguments: &Parse, session: &Session) -> Result<Summary> {
    let model = load_parser(&arguments.model)?;
    let is_scene = matches!(model, Model::Scene(_));
    for (flag, is_given) in [("--coco", arguments.coco.is_some()), ("--labelme", arguments.labelme)] {
        ensure!(!(is_scene && is_given), "{flag} lists objects, and a scene model finds none");
    }
    let extras = Extras { report: arguments.report, coco: arguments.coco.clone(), labelme: arguments.labelme };
    let folder = OutputFolder::new(&arguments.output, &model, extras);
    let settings = arguments.search.settings();
    Run::new(&arguments.model, &model, &settings, &folder, session)?.parse_all(&arguments.images, arguments.resume)
}

/// Loads a model that can parse images.
pub(super) fn load_parser(path: &Path) -> Result<Model> {
    ensure!(!path.is_dir(), "{} is a folder; name the model's file first, and then the images", path.display());
    let model = Model::load(path)?;
    let is_mixture = matches!(model, Model::Mixture(_));
    ensure!(!is_mixture, "{}: {}; it is for `aog cluster --model`", path.display(), aog::Error::NotForImages);
    Ok(model)
}

/// Says what is searched, and returns those words.
pub(super) fn announce_search(model: &Model, settings: &ParseSettings, session: &Session) -> String {
    let search = model.describe_search(settings);
    if matches!(model, Model::Scene(_)) && *settings != ParseSettings::default() {
        session.console.warn("the search options are for objects, and change nothing in a scene model");
    }
    session.console.note(format_args!("Searching for {search}"));
    if matches!(model, Model::Object(_)) && settings.size.is_some_and(|(least, _)| least < TINY) {
        session.console.warn(format_args!(
            "objects under {TINY} pixels long are seldom found, and each halving of the least size takes four times as long"
        ));
    }
    search
}
