//! The tables of `docs/results.md`: measuring them afresh, and holding the code to them.

mod document;
mod metrics;
mod perturb;
mod probe;
mod run;
mod table;
mod tables;
mod torn;
mod training;
mod trial;

use std::path::Path;

use anyhow::{Context as _, Result};

pub use self::document::Document;
pub use self::table::ResultTable;
use self::table::{CheckedBy, Row};
use self::training::Models;
use self::trial::Trial;
use crate::Table;

const KEYS: [&str; 3] = ["Data", "Options", "Split"];

/// A headline figure, measured again.
#[derive(Debug, Clone, PartialEq)]
pub struct Check {
    /// The table, row and figure, in words.
    pub name: String,
    /// What the document says.
    pub recorded: f64,
    /// Nothing if the data lacks the split that the figure was recorded on.
    pub measured: Option<f64>,
    /// Whether it is worse by more than chance.
    pub has_dropped: bool,
}

/// Real data, and the models that have been trained on it so far.
pub struct Results<'a> {
    root: &'a Path,
    models: Models,
}

impl<'a> Results<'a> {
    /// For data in the layout of [`prepare`](crate::prepare()).
    pub fn new(root: &'a Path) -> Self {
        Self { root, models: Models::default() }
    }

    /// Every table, in the order of the document.
    pub fn tables() -> Vec<ResultTable> {
        tables::all()
    }

    /// Measures a table on `test` splits where those are present, and otherwise on `dev`. A row without data keeps what
    /// `recorded` says. With the table comes the split that each row was measured on, if any.
    pub fn table(&self, sheet: &ResultTable, recorded: &Document) -> Result<(Table, Vec<Option<&str>>)> {
        /// In the order of preference.
        const SPLITS: [&str; 2] = ["test", "dev"];
        /// Sets without splits. Constants were chosen with them in sight, so they count as `dev`.
        const UNSPLIT: [&str; 2] = ["bench/", "failing/"];
        let mut table = Table::new(sheet.name, &[&KEYS, sheet.figures].concat());
        let mut splits = Vec::new();
        for row in &sheet.rows {
            let is_whole = row.needs.iter().any(|folder| UNSPLIT.iter().any(|set| folder.starts_with(set)));
            let trial = SPLITS
                .into_iter()
                .filter(|&split| !is_whole || split == "dev")
                .find_map(|split| self.trial(row, split));
            splits.push(trial.as_ref().map(|trial| trial.split));
            let Some(trial) = trial else {
                table.rows.extend(recorded.row(sheet.name, &row.data, &row.options)?);
                continue;
            };
            let values = (row.measure)(&trial).with_context(|| row.name())?;
            let mut cells = vec![row.data.clone(), row.options.clone(), trial.split.to_owned()];
            cells.extend(values.iter().map(|value| format!("{value:.*}", if value.abs() < 10.0 { 3 } else { 1 })));
            cells.resize(table.columns.len(), String::new());
            table.rows.push(cells);
        }
        Ok((table, splits))
    }

    /// Measures a table's headline figures, each on the split that it was recorded on.
    pub fn check(&self, sheet: &ResultTable, recorded: &Document, quick: bool) -> Result<Vec<Check>> {
        /// How far a share may fall before it counts as a drop. Another CPU rounds otherwise, and so trains another model.
        const TOLERANCE: f64 = 0.015;
        /// The same for an error, which is a smaller number.
        const ERROR_TOLERANCE: f64 = 0.005;
        /// The same for false finds, of which a few more or fewer lie just at the threshold.
        const FALSE_FIND_TOLERANCE: f64 = 0.03;
        let check = |row: &Row| {
            let cells = recorded.row(sheet.name, &row.data, &row.options)?.unwrap_or_default();
            let [_, _, split, value, ..] = &cells[..] else { anyhow::bail!("it is not recorded") };
            let recorded: f64 = value.parse().context("its figure is no number")?;
            let figure = sheet.figures[0];
            let values = self.trial(row, split).map(|trial| (row.measure)(&trial)).transpose()?;
            let measured = values.and_then(|values| values.first().copied());
            let holds = |measured: f64| match figure {
                metrics::FALSE_FINDS => measured <= recorded + FALSE_FIND_TOLERANCE,
                _ if figure.ends_with("error") => measured <= recorded + ERROR_TOLERANCE,
                _ => measured >= recorded - TOLERANCE,
            };
            let name = format!("{}: {}, {figure} on {split}", sheet.name, row.name());
            Ok(Check { name, recorded, measured, has_dropped: !measured.is_none_or(holds) })
        };
        let guarded =
            sheet.rows.iter().filter(|row| row.guard >= if quick { CheckedBy::Quick } else { CheckedBy::Full });
        guarded.map(|row| check(row).with_context(|| format!("{}: {}", sheet.name, row.name()))).collect()
    }

    fn trial<'b>(&'b self, row: &Row, split: &'b str) -> Option<Trial<'b>> {
        let trial = Trial { root: self.root, split, models: &self.models };
        let is_there = |need: &String| match need == training::NETWORK {
            true => self.models.network().is_some(),
            false => trial.folder(need).is_dir(),
        };
        row.needs.iter().all(is_there).then_some(trial)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Its rows give 0.8 on `dev` and 0.5 on `test`.
    fn sheet(figures: &'static [&'static str]) -> ResultTable {
        let row = |data: &str, guard| Row {
            data: data.to_owned(),
            options: String::new(),
            needs: vec![format!("{data}/SPLIT")],
            guard,
            measure: Box::new(|trial| Ok(vec![if trial.split == "dev" { 0.8 } else { 0.5 }])),
        };
        ResultTable {
            name: "t",
            figures,
            rows: vec![row("a", CheckedBy::Quick), row("b", CheckedBy::Full), row("c", CheckedBy::Full)],
        }
    }

    fn data() -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        ["a/dev", "a/test", "b/dev"].iter().for_each(|folder| fs::create_dir_all(root.path().join(folder)).unwrap());
        root
    }

    fn document(value: f64) -> Document {
        let rows = ["a", "b", "c"].map(|data| format!("| {data} | | dev | {value} |\n")).concat();
        Document::from(format!("Before\n<!-- generated: t -->\n{rows}<!-- end -->\nAfter\n"))
    }

    #[test]
    fn a_table_prefers_test_and_keeps_the_rows_without_data() {
        let root = data();
        let mut document = document(0.1);
        document.replace(&Results::new(root.path()).table(&sheet(&["IoU"]), &document).unwrap().0).unwrap();
        let table = "| Data | Options | Split | IoU |\n|---|---|---|---|\n\
                     | a | | test | 0.500 |\n| b | | dev | 0.800 |\n| c | | dev | 0.1 |\n";
        assert_eq!(document.text(), format!("Before\n<!-- generated: t -->\n{table}<!-- end -->\nAfter\n"));
    }

    #[test]
    fn a_figure_is_held_to_its_record_on_the_recorded_split() {
        let root = data();
        let dropped = |figures, recorded, quick| {
            let checks = Results::new(root.path()).check(&sheet(figures), &document(recorded), quick).unwrap();
            checks.iter().map(|check| check.measured.map(|_| check.has_dropped)).collect::<Vec<_>>()
        };
        assert_eq!(dropped(&["IoU"], 0.81, false), [Some(false), Some(false), None]);
        assert_eq!(dropped(&["IoU"], 0.82, true), [Some(true)]);
        assert_eq!(dropped(&["Landmark error"], 0.82, true), [Some(false)]);
        assert_eq!(dropped(&["Landmark error"], 0.79, true), [Some(true)]);
        assert_eq!(dropped(&[metrics::FALSE_FINDS], 0.9, true), [Some(false)]);
        assert_eq!(dropped(&[metrics::FALSE_FINDS], 0.7, true), [Some(true)]);
    }

    #[test]
    fn the_document_has_every_row() {
        let document = Document::from(include_str!("../../../docs/results.md").to_owned());
        for sheet in Results::tables() {
            for row in &sheet.rows {
                let cells = document.row(sheet.name, &row.data, &row.options).unwrap();
                assert_eq!(cells.map(|cells| cells.len()), Some(KEYS.len() + sheet.figures.len()), "{}", row.name());
            }
        }
    }
}
