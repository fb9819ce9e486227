//! `aog parse`.

mod tally;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use aog::draw::Card;
use aog::io::read_image_with;
use aog::{Findings, Image, Model, ParseSettings};

use self::tally::Tally;
use crate::arguments::Parse;
use crate::console::{Skip, Summary};
use crate::output::{CocoIds, Input, OutputFolder, Record, Writer};
use crate::session::Session;

/// At this length in pixels, an object has about one pixel for each cell of its templates.
const TINY: f32 = 32.0;

pub(super) fn run(arguments: &Parse, session: &Session) -> Result<Summary> {
    let model = load_parser(&arguments.model)?;
    let is_scene = matches!(model, Model::Scene(_));
    ensure!(!is_scene || arguments.coco.is_none(), "--coco lists objects, and a scene model finds none");
    let folder = OutputFolder::new(&arguments.output, &model, arguments.report, arguments.coco.clone());
    parse_all(&model, &arguments.images, &arguments.search.settings(), &folder, session)
}

/// Loads a model that can parse images.
pub(super) fn load_parser(path: &Path) -> Result<Model> {
    let model = Model::load(path)?;
    let is_mixture = matches!(model, Model::Mixture(_));
    ensure!(!is_mixture, "{}: {}; it is for `aog cluster --model`", path.display(), aog::Error::NotForImages);
    Ok(model)
}

pub(super) fn parse_all(
    model: &Model,
    images: &[PathBuf],
    settings: &ParseSettings,
    folder: &OutputFolder,
    session: &Session,
) -> Result<Summary> {
    folder.check_holds_no_labels()?;
    let inputs = folder.inputs(images)?;
    folder.files(&inputs).try_for_each(|file| session.claim(file))?;
    if let Some(report) = folder.stale_report() {
        session.console.warn(format_args!("{} shows an earlier run; --report renews it", report.display()));
    }
    let readable: Vec<_> = inputs.iter().flatten().collect();
    let ids = || CocoIds::new(folder.coco_ids.as_deref(), images, &readable, &model.labels(), session);
    let ids = (folder.coco.is_some() && !readable.is_empty()).then(ids).transpose()?;
    let search = announce_search(model, settings, session);

    let work = |input: &Result<Input, aog::io::Error>| {
        let input = input.as_ref()?;
        let (image, findings) = parse_one(model, &input.image, settings, session)?;
        let card = folder.report.is_some().then(|| Card::new(&input.image.to_string_lossy(), &image, &findings));
        Ok::<_, Skip>(Record::new(input, &image, &findings, card, ids.as_ref()))
    };
    let mut writer = Writer::new(folder, model, &search);
    let mut tally = Tally::new(model);
    session.for_each("parsing", &inputs, work, |result| match result {
        Ok(record) => {
            tally.add(&record);
            writer.add(&record)
        }
        Err(skip) => {
            session.console.skip(&skip);
            writer.skip(&skip);
            Ok(())
        }
    })?;
    ensure!(tally.images > 0, "no image could be parsed");
    writer.finish()?;
    Ok(summarise(&tally, search, folder, session))
}

fn summarise(tally: &Tally, search: String, folder: &OutputFolder, session: &Session) -> Summary {
    let Summary { mut text, mut json } = tally.summary();
    if json["objects"] == 0 {
        session.console.note("For objects of other sizes than those searched, or turned ones, give --size or --rotate");
    }
    text += &format!("\nWrote {}", folder.describe());
    json["search"] = search.into();
    json["output"] = folder.root.to_string_lossy().into();
    json["report"] = folder.report.as_deref().map(Path::to_string_lossy).into();
    json["coco"] = folder.coco.as_deref().map(Path::to_string_lossy).into();
    Summary { text, json }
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

fn parse_one(
    model: &Model,
    path: &Path,
    settings: &ParseSettings,
    session: &Session,
) -> Result<(Image, Findings), Skip> {
    let image = read_image_with(path, &session.reading)?;
    let findings = model.parse(&image, settings).map_err(|error| Skip::new(path.display(), error))?;
    Ok((image, findings))
}
