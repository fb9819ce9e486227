//! The numbers behind a figure.

use anyhow::Result;

/// Rows of cells under named columns, written as CSV.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    /// The stem of its file.
    pub name: String,
    /// The heading of each column.
    pub columns: Vec<String>,
    /// Each with a cell for each column.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// A table without rows.
    pub fn new(name: impl Into<String>, columns: &[&str]) -> Self {
        Self { name: name.into(), columns: columns.iter().map(|&column| column.into()).collect(), rows: Vec::new() }
    }

    /// Adds a row, such as `&[&name, &count, &format!("{share:.3}")]`.
    pub fn push(&mut self, cells: &[&dyn ToString]) {
        self.rows.push(cells.iter().map(|cell| cell.to_string()).collect());
    }

    /// The numbers of one column, from the rows that have all these (column, cell) pairs. Other cells are skipped.
    pub fn numbers(&self, column: &str, filter: &[(&str, &str)]) -> Vec<f64> {
        let cell = |row: &'_ [String], name: &str| row.get(self.columns.iter().position(|one| one == name)?).cloned();
        let matches =
            |row: &&Vec<String>| filter.iter().all(|&(name, value)| cell(row, name).as_deref() == Some(value));
        self.rows.iter().filter(matches).filter_map(|row| cell(row, column)?.parse().ok()).collect()
    }

    /// The bytes of its file. It fails if a row has the wrong length.
    pub fn csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        std::iter::once(&self.columns).chain(&self.rows).try_for_each(|row| writer.write_record(row))?;
        Ok(writer.into_inner()?)
    }
}
