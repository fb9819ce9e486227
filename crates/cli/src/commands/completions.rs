//! `aog completions`.

use anyhow::Result;
use clap::CommandFactory;
use serde_json::json;

use crate::arguments::{Arguments, Completions};
use crate::summary::Summary;

pub(super) fn run(arguments: &Completions) -> Result<Summary> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Arguments::command(), "aog", &mut script);
    let text = String::from_utf8(script)?;
    Ok(Summary { json: json!({"script": text}), text })
}
