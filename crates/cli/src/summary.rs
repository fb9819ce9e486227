//! What a command has to say at its end.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use aog::Session;
use aog::vision::conventions::natural_order;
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

/// Items in the natural order of their names.
pub(crate) fn in_order<T>(items: impl IntoIterator<Item = T>, name: impl Fn(&T) -> &str) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_by(|one, other| natural_order(name(one), name(other)));
    items
}

/// A further line for each class. The count of an only one is the total.
pub(crate) fn count_lines(counts: &BTreeMap<String, usize>) -> String {
    let digits = counts.values().sum::<usize>().to_string().len();
    let classes = in_order(counts.iter().filter(|_| counts.len() > 1), |it| it.0);
    classes.iter().map(|(label, count)| format!("\n  {count:>digits$} {label}")).collect()
}

pub(crate) fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ")
}

/// Writes a command's one file, and names it in the summary's JSON.
pub(crate) fn write_file(file: &Path, bytes: &[u8], json: &mut Value, session: &Session) -> Result<()> {
    session.write(file, bytes)?;
    json["output"] = file.to_string_lossy().into();
    Ok(())
}
