//! `aog cluster`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use aog::export::{ClusterFiles, rounded};
use aog::io::{RowSettings, Rows, list_images, read_rows};
use aog::mixture::{Components, Em, Fit, Mixture, Noise, Progress, Report, Stop};
use aog::{MixtureModel, Model, Session, counted};
use serde_json::{Value, json};

use crate::arguments::Cluster;
use crate::console::Console;
use crate::summary::Summary;

/// The sizes of more clusters than this are left to the files.
const LISTED: usize = 20;

pub(super) fn run(arguments: &Cluster, seed: u64, session: &Session, console: &Console) -> Result<Summary> {
    let files = ClusterFiles::new(&arguments.output);
    let mut written = vec![&files.assignments, &files.rows];
    written.extend([&files.templates, &files.model].into_iter().filter(|_| arguments.model.is_none()));
    let guard = session.guard();
    guard.reads(list_images(&arguments.data).iter().flatten().chain(&arguments.model))?;
    guard.lock(&arguments.output)?;
    written.iter().try_for_each(|file| guard.claim(file))?;
    let saved = arguments.model.as_deref().map(load).transpose()?;
    let rows = read(arguments, saved.as_ref(), session)?;
    if saved.is_none() && rows.image_size.is_some() {
        guard.claim(&files.picture)?;
        written.push(&files.picture);
    }

    let mut summary = session.install(|| match &saved {
        Some(saved) => assign(saved.mixture(), &rows, &files, &arguments.data, session),
        None => learn(arguments, seed, &rows, &files, session, console),
    })??;
    let names: Vec<String> = written.into_iter().map(|file: &PathBuf| file.display().to_string()).collect();
    summary.text += &format!("\nWrote {}", names.join(", "));
    summary.json["output"] = arguments.output.to_string_lossy().into();
    Ok(summary)
}

fn load(path: &Path) -> Result<MixtureModel> {
    match Model::load(path)? {
        Model::Mixture(model) => Ok(model),
        other => {
            bail!("{}: a model of the kind `{}` has no clusters; it is for `aog parse`", path.display(), other.kind())
        }
    }
}

fn read(arguments: &Cluster, saved: Option<&MixtureModel>, session: &Session) -> Result<Rows> {
    let mut settings = RowSettings::default();
    settings.threshold = arguments.threshold.or(saved.and_then(MixtureModel::threshold));
    settings.max_pixels = session.reading.max_pixels;
    let rows = read_rows(&arguments.data, &settings)?;
    rows.problems.iter().for_each(|problem| session.skip(&problem.into()));
    rows.notes.iter().for_each(|note| session.note(note));
    if let Some(threshold) = settings.threshold.filter(|_| rows.bits.view().words().iter().all(|&word| word == 0)) {
        session.warn(format_args!("no value reaches {threshold}, so every bit is OFF; --threshold sets another"));
    }
    Ok(rows)
}

fn learn(
    arguments: &Cluster,
    seed: u64,
    rows: &Rows,
    files: &ClusterFiles,
    session: &Session,
    console: &Console,
) -> Result<Summary> {
    let learner = arguments.learner(seed);
    let observer = |Progress { components, rounds, mean_log_likelihood, .. }| {
        let task = format!("rounds of EM with {components} clusters; log-likelihood {mean_log_likelihood:.2} a row");
        console.open_ended(&task, rounds, rounds.next_multiple_of(learner.max_rounds));
    };
    let fitted = learner.fit_observed(&rows.bits, observer);
    let Fit { mixture, report, .. } = fitted.with_context(|| arguments.data.display().to_string())?;
    warnings(&learner, &mixture, &report).iter().for_each(|warning| session.warn(warning));

    let mut summary = assign(&mixture, rows, files, &arguments.data, session)?;
    let (stop, words) = match report.stop {
        Stop::TwoRounds => ("two-rounds", "Stopped, as the method does"),
        Stop::Converged => ("converged", "Converged"),
        Stop::MoveLimit => ("move-limit", "Converged, but stopped at the limit on split-merge moves"),
        _ => ("round-limit", "Stopped at the limit on rounds of EM, while still improving"),
    };
    summary.text += &format!("\n{words}; {} and {}", counted(report.rounds, "round"), counted(report.moves, "move"));
    if let [_, .., (most, _)] = report.bic[..] {
        summary.text +=
            &format!("\nOf the numbers tried, from 1 to {most}, {} has the lowest BIC", mixture.components());
    }
    let bic: Value =
        report.bic.iter().map(|&(count, bic)| json!({"clusters": count, "bic": rounded(bic, 2)})).collect();
    summary.json["learning"] = json!({
        "stop": stop,
        "rounds": report.rounds,
        "moves": report.moves,
        "empty": report.empty,
        "twins": report.twins,
        "bic": bic,
    });
    files.write_model(MixtureModel::new(mixture, rows.threshold, rows.image_size)?, session)?;
    Ok(summary)
}

fn warnings(learner: &Em, mixture: &Mixture, report: &Report) -> Vec<String> {
    let mut warnings = Vec::new();
    if !report.empty.is_empty() {
        warnings.push(format!("these clusters have no rows: {:?}; try a smaller -k, or -k auto", report.empty));
    }
    if !report.twins.is_empty() && mixture.noise() == Noise::Shared {
        let remedy = "try a smaller -k or, if few bits are ON, --noise per-bit";
        warnings.push(format!("these pairs of clusters have the same template: {:?}; {remedy}", report.twins));
    }
    if learner.components == Components::UpTo(mixture.components()) {
        warnings.push(format!("-k auto goes no higher than {}; more clusters may fit better", mixture.components()));
    }
    warnings
}

fn assign(mixture: &Mixture, rows: &Rows, files: &ClusterFiles, data: &Path, session: &Session) -> Result<Summary> {
    let assignments = mixture.predict(&rows.bits).with_context(|| data.display().to_string())?;
    files.write_assignments(&assignments, rows.names.as_deref(), session)?;
    let mut sizes = vec![0usize; mixture.components()];
    assignments.iter().for_each(|assignment| sizes[assignment.component] += 1);
    let total: f64 = assignments.iter().map(|assignment| assignment.log_likelihood).sum();
    let count = assignments.len();
    let mean = total / assignments.len() as f64;
    let noise_level = mixture.noise_level();

    let bits = counted(mixture.columns(), "bit");
    let clusters = counted(sizes.len(), "cluster");
    let mut text = format!("{} of {bits} in {clusters}", counted(count, "row"));
    if sizes.len() <= LISTED {
        text += &format!(" of {}", sizes.iter().map(usize::to_string).collect::<Vec<_>>().join(", "));
    }
    text += &format!("\nLog-likelihood {mean:.2} nats a row; the model's noise level is {noise_level:.4}");
    let json = json!({
        "rows": count,
        "bits": mixture.columns(),
        "threshold": rows.threshold,
        "clusters": sizes.len(),
        "sizes": sizes,
        "weights": mixture.weights(),
        "noise_level": noise_level,
        "log_likelihood": total,
        "mean_log_likelihood": mean,
    });
    Ok(Summary { text, json })
}
