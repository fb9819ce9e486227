//! `aog eval`.

mod protocols;
mod scenes;
mod scoring;

use anyhow::{Context, Result, ensure};
use aog::io::Split;
use aog::{Evaluation, Model, ParseSettings};

pub(super) use self::scoring::{DECIMALS, Scoring};
use crate::arguments::{Eval, Export, Measure};
use crate::console::{Skip, Summary};
use crate::data::{Selection, map_examples};
use crate::output::{check_writable, write_file};
use crate::session::Session;

pub(super) fn run(arguments: &Eval, session: &Session) -> Result<Summary> {
    let model = super::parse::load_parser(&arguments.model)?;
    let settings = arguments.search.settings();
    super::parse::announce_search(&model, &settings, session);
    let data = Selection { path: &arguments.data, classes: &arguments.classes, split: Some(Split::Validation) };
    let Model::Scene(model) = &model else {
        ensure!(arguments.output.is_none(), "-o draws the confusion of a scene model, and this is no scene model");
        return evaluate(&model, data, &settings, &arguments.measure, session);
    };
    session.guard.reads([&arguments.model, &arguments.data])?;
    arguments.output.iter().try_for_each(|(file, _)| session.guard.claim(file).and_then(|()| check_writable(file)))?;
    let (scores, photos) = scenes::evaluate(model, data, session)?;
    let mut summary = scenes::summarise(&scores);
    summary.json["images"] = photos.into();
    if let Some((file, format)) = &arguments.output {
        let plot = aog::draw::plot::confusion(&scores);
        let bytes = if matches!(format, Export::Png) { plot.png()? } else { plot.svg().into_bytes() };
        write_file(file, &bytes, &mut summary.json)?;
        summary.text += &format!("\nWrote {}", file.display());
    }
    Ok(summary)
}

pub(super) fn evaluate(
    model: &Model,
    selection: Selection<'_>,
    settings: &ParseSettings,
    measure: &Measure,
    session: &Session,
) -> Result<Summary> {
    let data = selection.path;
    let dataset = selection.objects(session)?;
    protocols::check(measure, &dataset.skeletons()).with_context(|| data.display().to_string())?;
    let classes = dataset.classes();
    // What was discovered has no name of its own, so it is taken for the data's class if there is only one.
    let is_nameless = classes.is_empty() || classes.len() == 1 && matches!(model, Model::Discovered(_));
    for class in classes.iter().filter(|class| !is_nameless && !model.labels().contains(class)) {
        session.console.warn(format_args!("the model has no class {class:?}, only {}", model.labels().join(", ")));
    }
    let photos = map_examples("measuring", &dataset, session, |example| {
        let mut findings = model.parse(&example.image, settings).map_err(|error| Skip::new(&example.name, error))?;
        // Data whose one class has no name is taken to show whatever the model finds.
        let only = example.objects.first().map(|object| object.label.as_str()).or(classes.first().copied());
        if let Some(label) = only.filter(|_| is_nameless) {
            let found = findings.objects.iter_mut().chain(&mut findings.near_misses);
            found.for_each(|found| label.clone_into(&mut found.label));
        }
        for found in [&mut findings.objects, &mut findings.near_misses] {
            found
                .retain(|found| selection.classes.is_empty() || is_nameless || classes.contains(&found.label.as_str()));
        }
        Ok(Evaluation::with_overlap(&example, &findings, measure.overlap()))
    })?;
    ensure!(
        !photos.is_empty(),
        "{}: no photo with usable labels is left to measure on; `aog check` lists the problems",
        data.display()
    );
    let mut total = Evaluation::default();
    photos.iter().for_each(|photo| total.merge(photo));
    let mut summary = Scoring::new(&total, &classes, model.segments(), measure).summarise(&total);
    summary.json["images"] = photos.len().into();
    Ok(summary)
}
