//! Markdown in which tables are generated between markers.

use std::ops::Range;

use anyhow::{Context as _, Result};

use crate::Table;

const END: &str = "<!-- end -->";

/// The text of `docs/results.md`.
#[derive(Debug, Clone)]
pub struct Document(String);

impl From<String> for Document {
    fn from(text: String) -> Self {
        Self(text.replace("\r\n", "\n"))
    }
}

impl Document {
    /// As it now stands.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// Puts a table in place of the one of its name.
    pub fn replace(&mut self, table: &Table) -> Result<()> {
        let line = |cells: &Vec<String>| format!("| {} |\n", cells.join(" | ")).replace("  ", " ");
        let rows: String = table.rows.iter().map(line).collect();
        let text = format!("{}|{}\n{rows}", line(&table.columns), "---|".repeat(table.columns.len()));
        self.0.replace_range(self.place(&table.name)?, &text);
        Ok(())
    }

    /// The cells of the row that starts with these two.
    pub(super) fn row(&self, table: &str, data: &str, options: &str) -> Result<Option<Vec<String>>> {
        let cells = |line: &str| {
            let inner = line.trim().strip_prefix('|')?.strip_suffix('|')?;
            Some(inner.split('|').map(|cell| cell.trim().to_owned()).collect::<Vec<_>>())
        };
        let mut rows = self.0[self.place(table)?].lines().filter_map(cells);
        Ok(rows.find(|row| row.iter().take(2).eq([data, options])))
    }

    fn place(&self, table: &str) -> Result<Range<usize>> {
        let marker = format!("<!-- generated: {table} -->\n");
        let start = self.0.find(&marker).map(|start| start + marker.len());
        let place = start.and_then(|start| Some(start..start + self.0[start..].find(END)?));
        place.with_context(|| format!("the results have no {} with {END} after it", marker.trim_end()))
    }
}
