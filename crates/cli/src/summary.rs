//! What a command has to say at its end.

use std::path::Path;

use anyhow::Result;
use aog::Session;
use serde_json::Value;

/// Of the figures in JSON.
pub(crate) const DECIMALS: i32 = 4;

/// For people, and for programs.
pub(crate) struct Summary {
    pub(crate) text: String,
    /// A JSON object.
    pub(crate) json: Value,
}

/// The figures of each class as a list, in the order given, in which each has its `label`.
pub(crate) fn by_class(classes: impl IntoIterator<Item = (String, Value)>) -> Value {
    let labelled = |(label, mut figures): (String, Value)| {
        figures["label"] = label.into();
        figures
    };
    classes.into_iter().map(labelled).collect()
}

/// Writes a command's one file, and names it in the summary's JSON.
pub(crate) fn write_file(file: &Path, bytes: &[u8], json: &mut Value, session: &Session) -> Result<()> {
    session.write(file, bytes)?;
    json["output"] = file.to_string_lossy().into();
    Ok(())
}
