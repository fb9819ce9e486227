//! `aog train`.

pub(crate) mod folds;
mod object;
mod parts;
mod scene;

use anyhow::{Context, Result, bail};
use aog::{Folds, Method, Model, Session, TrainReport, TrainingSet, counted};

use crate::arguments::{ObjectTraining, PartsTraining, SceneTraining, Training};
use crate::summary::{Summary, in_order};

pub(super) fn object(
    ObjectTraining { training, method }: &ObjectTraining,
    seed: u64,
    session: &Session,
) -> Result<Summary> {
    session.guard().reads(method.graph.iter().chain(&method.add_to))?;
    let mut settings = object::settings(training, method, seed)?;
    claim(training, session)?;
    settings.features = method.features.load(session)?;
    let mut job = job(training, Method::Object(settings));
    job.graph = method.graph.clone();
    run(training, job, seed, session)
}

pub(super) fn parts(arguments: &PartsTraining, seed: u64, session: &Session) -> Result<Summary> {
    session.guard().reads(arguments.borrow.iter().chain(&arguments.add_to))?;
    // Before the borrowed model is opened, since a clash with it is the graver mistake.
    session.guard().claim_model(&arguments.training.output)?;
    let job = job(&arguments.training, Method::Parts(parts::settings(arguments, seed)?));
    claim(&arguments.training, session)?;
    if arguments.borrow.is_some() && arguments.add_to.is_none() {
        session.note("--borrow takes a model's parts, and none of its classes; --add-to keeps those");
    }
    run(&arguments.training, job, seed, session)
}

pub(super) fn scene(arguments: &SceneTraining, seed: u64, session: &Session) -> Result<Summary> {
    let mut settings = scene::settings(arguments, seed);
    claim(&arguments.training, session)?;
    settings.features = arguments.features.load(session)?;
    run(&arguments.training, job(&arguments.training, Method::Scene(settings)), seed, session)
}

/// Claims the model's file before anything is read or fetched.
fn claim(arguments: &Training, session: &Session) -> Result<()> {
    session.guard().reads(&arguments.data)?;
    Ok(session.guard().claim_model(&arguments.output)?)
}

fn job(arguments: &Training, method: Method) -> aog::Training {
    let mut job = aog::Training::new("", method);
    job.data.paths = arguments.data.clone();
    job.data.classes = arguments.classes.clone();
    job.backgrounds = arguments.backgrounds.clone();
    job
}

/// The photos of one folder share its name.
fn name_photos(photos: Vec<&str>) -> String {
    /// More would bury the rest. `--json` has them all.
    const MOST_NAMED: usize = 60;

    let photos = in_order(photos, |name| name);
    let named: Vec<_> =
        photos.iter().take(MOST_NAMED).map(|name| name.rsplit_once(['/', '\\']).unwrap_or((".", name))).collect();
    let mut text = format!("From {}:", counted(photos.len(), "photo"));
    for folder in named.chunk_by(|one, next| one.0 == next.0) {
        text += &format!("\n  in {}: {}", folder[0].0, folder.iter().map(|it| it.1).collect::<Vec<_>>().join(", "));
    }
    if photos.len() > MOST_NAMED {
        text += &format!("\n  and {} more, which --json lists", photos.len() - MOST_NAMED);
    }
    text + "\n"
}

fn validates_poorly(report: &TrainReport) -> bool {
    /// The share of held-out pixels that are right.
    const POOR: f64 = 0.9;

    match report {
        TrainReport::Object(report) => report.classes.iter().any(|class| class.validates_poorly),
        TrainReport::Scene(report) => report.photos.len() > 1 && report.evidence_scores.pixel_accuracy() < POOR,
        _ => false,
    }
}

/// Learns a model and saves it, and then cross-validates if that is asked for.
fn run(Training { output, folds, .. }: &Training, job: aog::Training, seed: u64, session: &Session) -> Result<Summary> {
    let data = job.data.to_string();
    let set = job.read(session)?;
    // Before training, so that a wrong number costs no time.
    let folds = folds.map(|count| Folds::new(&set.examples, count, seed)).transpose();
    let folds = folds.with_context(|| format!("{data}: --folds"))?;
    session.check_writable(output)?;
    let (model, report) = set.train(session).context(data)?;
    model.save(output)?;

    let Summary { mut text, mut json } = summarise(&set, &model, &report, session)?;
    json["model"] = output.to_string_lossy().into();
    text += &format!("Wrote {}", output.display());
    if let Some(folds) = &folds {
        let failed = || format!("{} was written, but --folds failed", output.display());
        let measured = folds::summarise(&set.cross_validate(folds, session).with_context(failed)?, model.segments());
        text += &format!("\n\n{}", measured.text);
        json["cross_validation"] = measured.json;
    }
    Ok(Summary { text, json })
}

pub(crate) fn summarise(set: &TrainingSet, model: &Model, report: &TrainReport, session: &Session) -> Result<Summary> {
    let Summary { mut text, mut json } = match (report, model) {
        (TrainReport::Object(report), _) => object::summarise(report),
        (TrainReport::Parts(report), _) => parts::summarise(report),
        (TrainReport::Scene(report), Model::Scene(model)) => scene::summarise(model, report, &set.examples),
        _ => bail!("a model of the kind `{}` has no summary", model.kind()),
    };
    if model.features().is_none() && validates_poorly(report) {
        session.note("Held-out examples fared poorly. On photos, `--features dinov2` is often much more accurate");
    }
    json["warnings"] = report.warnings().into();
    json["images"] = set.examples.len().into();
    json["backgrounds"] = set.backgrounds.len().into();
    let photos = set.photos(report);
    json["photos"] = photos.clone().into();
    json["counter_examples"] = report.counter_examples().into();
    text += &name_photos(photos);
    if report.counter_examples() > 0 {
        text += &format!("Kept {} to reject\n", counted(report.counter_examples(), "counter-example"));
    }
    let classes = model.labels().len();
    if json["classes"].as_array().is_some_and(|learned| learned.len() < classes) {
        text += &format!("The model now has {}\n", counted(classes, "class"));
    }
    Ok(Summary { text, json })
}
