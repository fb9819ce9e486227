//! A table of results, and how each of its rows is measured.

use anyhow::Result;

use super::trial::Trial;

/// One table.
pub struct ResultTable {
    /// What `--only` takes, and what marks its place in the document.
    pub name: &'static str,
    pub(super) figures: &'static [&'static str],
    pub(super) rows: Vec<Row>,
}

pub(super) type Measure = Box<dyn Fn(&Trial) -> Result<Vec<f64>>>;

pub(super) struct Row {
    pub(super) data: String,
    pub(super) options: String,
    /// The folders that it reads, with `SPLIT` for the split that is measured.
    pub(super) needs: Vec<String>,
    pub(super) guard: CheckedBy,
    /// A value for each of the sheet's figures, or for the first few.
    pub(super) measure: Measure,
}

/// Which runs of `accuracy` check a row's first figure.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum CheckedBy {
    None,
    Full,
    Quick,
}

impl Row {
    pub(super) fn name(&self) -> String {
        format!("{} {}", self.data, self.options).replace('`', "").trim_end().to_owned()
    }
}
