//! `aog train`.

mod folds;
mod object;
mod parts;
mod scene;

use anyhow::{Context, Result, bail};
use aog::{Folds, Method, Model, Session, TrainReport};

use crate::arguments::{ObjectTraining, PartsTraining, SceneTraining, Training};
use crate::summary::Summary;

pub(super) fn object(
    ObjectTraining { training, method }: &ObjectTraining,
    seed: u64,
    session: &Session,
) -> Result<Summary> {
    session.guard().reads(&method.graph)?;
    let mut job = job(training, Method::Object(object::settings(training, method, seed)), session)?;
    job.graph = method.graph.clone();
    run(training, job, seed, session)
}

pub(super) fn parts(arguments: &PartsTraining, seed: u64, session: &Session) -> Result<Summary> {
    session.guard().reads(&arguments.borrow)?;
    // Before the borrowed model is opened, since a clash with it is the graver mistake.
    session.guard().claim_model(&arguments.training.output)?;
    let job = job(&arguments.training, Method::Parts(parts::settings(arguments, seed)?), session)?;
    run(&arguments.training, job, seed, session)
}

pub(super) fn scene(arguments: &SceneTraining, seed: u64, session: &Session) -> Result<Summary> {
    let job = job(&arguments.training, Method::Scene(scene::settings(arguments, seed)), session)?;
    run(&arguments.training, job, seed, session)
}

/// Claims the model's file before anything is read.
fn job(arguments: &Training, method: Method, session: &Session) -> Result<aog::Training> {
    session.guard().reads([&arguments.data])?;
    session.guard().claim_model(&arguments.output)?;
    let mut job = aog::Training::new(&arguments.data, method);
    job.data.classes = arguments.classes.clone();
    job.backgrounds = arguments.backgrounds.clone();
    Ok(job)
}

/// Learns a model and saves it, and then cross-validates if that is asked for.
fn run(
    Training { data, output, folds, .. }: &Training,
    job: aog::Training,
    seed: u64,
    session: &Session,
) -> Result<Summary> {
    let set = job.read(session)?;
    // Before training, so that a wrong number costs no time.
    let folds = folds.map(|count| Folds::new(&set.examples, count, seed)).transpose();
    let folds = folds.with_context(|| format!("{}: --folds", data.display()))?;
    session.check_writable(output)?;
    let (model, report) = set.train(session).with_context(|| data.display().to_string())?;
    model.save(output)?;

    let Summary { mut text, mut json } = match (&report, &model) {
        (TrainReport::Object(report), _) => object::summarise(report),
        (TrainReport::Parts(report), _) => parts::summarise(report),
        (TrainReport::Scene(report), Model::Scene(model)) => scene::summarise(model, report, &set.examples),
        _ => bail!("a model of the kind `{}` has no summary", model.kind()),
    };
    json["model"] = output.to_string_lossy().into();
    json["warnings"] = report.warnings().into();
    json["images"] = set.examples.len().into();
    json["backgrounds"] = set.backgrounds.len().into();
    text += &format!("Wrote {}", output.display());
    if let Some(folds) = &folds {
        let failed = || format!("{} was written, but --folds failed", output.display());
        let measured = folds::summarise(&set.cross_validate(folds, session).with_context(failed)?, model.segments());
        text += &format!("\n\n{}", measured.text);
        json["cross_validation"] = measured.json;
    }
    Ok(Summary { text, json })
}
