//! Writes each image's results as they come, so that an interrupted run keeps what it finished.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use aog::Model;
use aog::draw::HtmlReport;
use serde_json::Value;

use super::table::Table;
use super::{Input, Journal, Leftovers, OutputFolder, Record, corrections};
use crate::console::Skip;
use crate::session::Session;

/// Touches no file until there is a result, so a run that parses nothing spoils no earlier one.
pub(crate) struct Writer<'a> {
    folder: &'a OutputFolder,
    model: &'a Model,
    search: &'a str,
    journal: Journal,
    leftovers: Leftovers,
    session: &'a Session,
    /// Whether a name that the table may come to hold is not ASCII.
    has_accents: bool,
    files: Option<Files>,
    /// Skipped inputs that the report has yet to list.
    skipped: Vec<String>,
}

/// What follows from the lines, and so is written anew by a resumed run.
struct Files {
    table: Option<Table>,
    report: Option<(HtmlReport<BufWriter<File>>, PathBuf)>,
    coco: Option<JsonList>,
}

/// A JSON list with an item on each line.
struct JsonList {
    file: BufWriter<File>,
    path: PathBuf,
    is_begun: bool,
}

impl JsonList {
    fn add(&mut self, item: &Value) -> Result<()> {
        let before = if std::mem::replace(&mut self.is_begun, true) { ',' } else { '[' };
        write!(self.file, "{before}\n{item}").with_context(|| name(&self.path))
    }

    fn finish(mut self) -> Result<()> {
        let written = writeln!(self.file, "{}]", if self.is_begun { '\n' } else { '[' });
        written.and_then(|()| self.file.flush()).with_context(|| name(&self.path))
    }
}

impl<'a> Writer<'a> {
    pub(crate) fn new(
        folder: &'a OutputFolder,
        model: &'a Model,
        search: &'a str,
        journal: Journal,
        leftovers: Leftovers,
        inputs: &[&Input],
        session: &'a Session,
    ) -> Self {
        let names = inputs.iter().map(|input| input.page.file.as_os_str());
        let has_accents = !names.chain(model.labels().into_iter().map(OsStr::new)).all(OsStr::is_ascii);
        Self { folder, model, search, journal, leftovers, session, has_accents, files: None, skipped: Vec::new() }
    }

    pub(crate) fn add(&mut self, record: &Record) -> Result<()> {
        if self.files.is_none() {
            self.leftovers.remove(self.folder, self.session)?;
        }
        self.journal.open()?;
        let files = self.files.take().map_or_else(|| self.create(), Ok)?;
        let files = self.files.insert(files);
        // Before its line, since it cannot be made again from that.
        record.write_picture(&self.leftovers)?;
        match &record.written {
            Some(span) => self.journal.keep(span.clone()),
            None => self.journal.append(&record.line)?,
        }
        record.write_labelme()?;
        if let (Some(table), Some(path)) = (&mut files.table, &self.folder.table) {
            table.add(&record.line).with_context(|| name(path))?;
        }
        if let (Some((report, path)), Some(card)) = (&mut files.report, &record.card) {
            report.add(card).with_context(|| name(path))?;
        }
        if let Some(list) = &mut files.coco {
            record.coco.iter().try_for_each(|item| list.add(item))?;
        }
        Ok(())
    }

    pub(crate) fn skip(&mut self, skip: &Skip) {
        self.skipped.push(skip.to_string());
    }

    pub(crate) fn finish(self) -> Result<()> {
        let Some(files) = self.files else { return Ok(()) };
        self.journal.finish()?;
        if let Some((mut report, path)) = files.report {
            let listed = self.skipped.iter().try_for_each(|reason| report.skip(reason));
            listed.and_then(|()| report.finish()).with_context(|| name(&path))?;
        }
        files.coco.map_or(Ok(()), JsonList::finish)?;
        self.folder.table.as_deref().map_or(Ok(()), corrections::seal)
    }

    fn create(&self) -> Result<Files> {
        let create = |path: &Path| File::create(path).with_context(|| name(path));
        let table = |path: &PathBuf| Table::begin(create(path)?, self.has_accents).with_context(|| name(path));
        let table = self.folder.table.as_ref().map(table).transpose()?;
        let begin = |path: &PathBuf| -> Result<_> {
            let title = format!("Parses: {}", subject(self.model));
            let search = format!("Searched for {}.", self.search);
            let report = HtmlReport::begin(BufWriter::new(create(path)?), &title, &search, &self.model.sketches());
            Ok((report.with_context(|| name(path))?, path.clone()))
        };
        let list = |path: &PathBuf| -> Result<_> {
            Ok(JsonList { file: BufWriter::new(create(path)?), path: path.clone(), is_begun: false })
        };
        let report = self.folder.report.as_ref().map(begin).transpose()?;
        Ok(Files { table, report, coco: self.folder.coco.as_ref().map(list).transpose()? })
    }
}

fn subject(model: &Model) -> String {
    if matches!(model, Model::Scene(_)) { "scenes".to_owned() } else { model.labels().join(", ") }
}

fn name(path: &Path) -> String {
    path.display().to_string()
}
