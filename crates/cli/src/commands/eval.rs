//! `aog eval`.

mod landmarks;
mod protocols;
mod scenes;
mod scoring;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use aog::export::Format;

use aog::{Evaluation, Model, ParseSettings, Selection, Session, TestSet};

pub(super) use self::scoring::Scoring;
use crate::arguments::{Eval, Measure};
use crate::summary::{Summary, write_file};

pub(super) fn run(arguments: &Eval, session: &Session) -> Result<Summary> {
    let model = Model::load_parser(&arguments.model, session)?;
    session.guard().reads(&arguments.data)?;
    if let Some((file, _)) = &arguments.output {
        ensure!(
            matches!(model, Model::Scene(_)),
            "-o draws the confusion of a scene model, and this is no scene model"
        );
        session.guard().claim(file)?;
        session.check_writable(file)?;
    }
    let mut data = Selection::of_all(arguments.data.clone());
    data.classes = arguments.classes.clone();

    let report = arguments.report.as_deref();
    let (total, mut summary) =
        evaluate(&model, &data, &arguments.search.settings(), &arguments.measure, report, session)?;
    if let Some(page) = report {
        summary.json["report"] = page.to_string_lossy().into();
        summary.text += &format!("\nWrote {}", page.display());
    }
    if let Some((file, format)) = &arguments.output {
        let plot = aog::draw::plot::confusion(&total.scenes);
        let bytes = if *format == Format::Png { plot.png()? } else { plot.svg().into_bytes() };
        write_file(file, &bytes, &mut summary.json, session)?;
        summary.text += &format!("\nWrote {}", file.display());
    }
    Ok(summary)
}

pub(crate) fn evaluate(
    model: &Model,
    data: &Selection,
    search: &ParseSettings,
    measure: &Measure,
    report: Option<&Path>,
    session: &Session,
) -> Result<(Evaluation, Summary)> {
    let mut set = TestSet::open(model, data, session)?;
    set.overlap = measure.overlap.unwrap_or(set.overlap);
    set.report = report.map(Path::to_owned);
    protocols::check(measure, &set.skeletons()).with_context(|| data.to_string())?;
    let total = set.evaluate(search, session)?;
    let mut summary = Scoring::new(&total, &set.classes(), model.segments(), measure).summarise(&total);
    summary.json["images"] = total.images.into();
    landmarks::add(&total, &mut summary);
    Ok((total, summary))
}
