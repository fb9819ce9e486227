//! `aog train parts`.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use aog::parts::{ClassReport, PartsModel, TrainReport, TrainSettings};
use aog::{Model, counted};
use serde_json::{Value, json};

use crate::arguments::PartsTraining;
use crate::summary::{Summary, in_order};

pub(super) fn settings(arguments: &PartsTraining, seed: u64) -> Result<TrainSettings> {
    let mut settings = TrainSettings::default();
    settings.seed = seed;
    settings.examples = arguments.training.examples.map(usize::from);
    settings.terminals = arguments.terminals.kind();
    settings.borrow_alternatives = !arguments.no_borrowed_alternatives;
    settings.add_to = arguments.add_to.as_deref().map(|file| load(file, "--add-to")).transpose()?;
    if let Some(file) = &arguments.borrow {
        let lender = load(file, "--borrow")?;
        ensure!(
            settings.terminals.is_none_or(|kind| kind == lender.terminals()),
            "{}: its parts are made of {} terminals; leave out --terminals to borrow them",
            file.display(),
            lender.terminals()
        );
        settings.borrow = Some(lender);
    }
    Ok(settings)
}

fn load(file: &Path, option: &str) -> Result<PartsModel> {
    match Model::load(file)? {
        Model::Parts(model) => Ok(model),
        other => bail!(
            "{}: {option} needs a model from `aog train parts`, and this one is of the kind `{}`",
            file.display(),
            other.kind()
        ),
    }
}

pub(super) fn summarise(report: &TrainReport) -> Summary {
    let lines: String = in_order(&report.classes, |it| &it.label).into_iter().map(describe).collect();
    let terminals = if report.is_handwriting { "trained".to_owned() } else { report.terminals.to_string() };
    Summary {
        text: format!("{lines}In all {}, on {terminals} terminals\n", counted(report.parts, "part")),
        json: json!({
            "terminals": report.terminals.to_string(),
            "handwriting": report.is_handwriting,
            "parts": report.parts,
            "classes": report.classes.iter().map(to_json).collect::<Value>(),
        }),
    }
}

fn describe(class: &ClassReport) -> String {
    let origins = [(class.shared, "shared"), (class.borrowed, "borrowed")].into_iter().filter(|&(count, _)| count > 0);
    let origins: String = origins.map(|(count, origin)| format!(", {count} {origin}")).collect();
    format!(
        "Learned {} from {}: {}{origins}\n",
        class.label,
        counted(class.objects, "object"),
        counted(class.parts, "part")
    )
}

fn to_json(class: &ClassReport) -> Value {
    json!({
        "label": class.label,
        "objects": class.objects,
        "aspects": class.aspects,
        "parts": class.parts,
        "shared": class.shared,
        "borrowed": class.borrowed,
    })
}
