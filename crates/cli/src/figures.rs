//! What `--json` prints, for models and data that are in memory.

use std::path::Path;

use anyhow::{Result, anyhow};
use aog::{Batch, BatchReport, Discovery, Evaluation, Model, ParseSettings, Selection, Session};
use aog::{TrainReport, TrainingSet};
use clap::{Args, FromArgMatches, Subcommand};
use serde_json::Value;

use crate::arguments::Measure;
use crate::arguments::bounds::Bounds;
use crate::commands::{bounds, discover, eval, parse, train};

/// Of `aog train`.
pub fn training(set: &TrainingSet, model: &Model, report: &TrainReport, session: &Session) -> Result<Value> {
    Ok(train::summarise(set, model, report, session)?.json)
}

/// Of its `--folds`.
pub fn folds(evaluations: &[Evaluation], model: &Model) -> Value {
    train::folds::summarise(evaluations, model.segments()).json
}

/// Of `aog discover`.
pub fn discovery(found: &Discovery) -> Value {
    discover::summarise(found).json
}

/// Of `aog parse`.
pub fn batch(batch: &Batch, report: &BatchReport, session: &Session) -> Value {
    parse::summarise(batch, report, session).json
}

/// Of `aog eval`. `keypoints` are its options `--unit`, `--limbs` and `--overlap`.
pub fn evaluation(
    model: &Model,
    data: &Selection,
    search: &ParseSettings,
    keypoints: &[String],
    report: Option<&Path>,
    session: &Session,
) -> Result<Value> {
    let measure: Measure = read(Measure::augment_args, keypoints)?;
    Ok(eval::evaluate(model, data, search, &measure, report, session)?.1.json)
}

/// Of `aog bounds` with these arguments. A `model` stands for the file that they name.
pub fn bounds(arguments: &[String], model: Option<&Model>) -> Result<Value> {
    Ok(bounds::run(&read(Bounds::augment_subcommands, arguments)?, model)?.json)
}

fn read<Options: FromArgMatches>(describe: fn(clap::Command) -> clap::Command, words: &[String]) -> Result<Options> {
    let matches = describe(clap::Command::new("aog").no_binary_name(true)).try_get_matches_from(words);
    matches.and_then(|matches| Options::from_arg_matches(&matches)).map_err(|error| {
        let text = error.to_string();
        anyhow!("{}", text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default())
    })
}
