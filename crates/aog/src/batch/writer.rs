//! Writes each image's results as they come, so that an interrupted run keeps what it finished.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use aog_draw::HtmlReport;
use serde_json::Value;

use super::corrections;
use super::folder::{Input, OutputFolder};
use super::journal::Journal;
use super::leftovers::Leftovers;
use super::record::Record;
use crate::Model;
use crate::error::{Context, Result};
use crate::export::table::Table;
use crate::session::{Session, Skip};

/// Touches no file until there is a result, so a run that parses nothing spoils no earlier one.
pub(super) struct Writer<'a> {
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
        write!(self.file, "{before}\n{item}").in_file(&self.path)
    }

    fn finish(mut self) -> Result<()> {
        let written = writeln!(self.file, "{}]", if self.is_begun { '\n' } else { '[' });
        written.and_then(|()| self.file.flush()).in_file(&self.path)
    }
}

impl<'a> Writer<'a> {
    pub(super) fn new(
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

    pub(super) fn add(&mut self, record: &Record) -> Result<()> {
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
            table.add(&record.line).in_file(path)?;
        }
        if let (Some((report, path)), Some(card)) = (&mut files.report, &record.card) {
            report.add(card).in_file(path)?;
        }
        if let Some(list) = &mut files.coco {
            record.coco.iter().try_for_each(|item| list.add(item))?;
        }
        Ok(())
    }

    pub(super) fn skip(&mut self, skip: &Skip) {
        self.skipped.push(skip.to_string());
    }

    pub(super) fn finish(mut self) -> Result<()> {
        if self.files.is_some() {
            self.journal.finish()?;
        }
        self.close()
    }

    /// Ends the files that follow from the lines. The journal keeps those that a resumed run has not come to.
    pub(super) fn close(&mut self) -> Result<()> {
        let Some(files) = self.files.take() else { return Ok(()) };
        if let Some((mut report, path)) = files.report {
            let listed = self.skipped.iter().try_for_each(|reason| report.skip(reason));
            listed.and_then(|()| report.finish()).in_file(&path)?;
        }
        files.coco.map_or(Ok(()), JsonList::finish)?;
        self.folder.table.as_deref().map_or(Ok(()), corrections::seal)
    }

    fn create(&self) -> Result<Files> {
        let create = |path: &Path| File::create(path).in_file(path);
        let table = |path: &PathBuf| Table::begin(create(path)?, self.has_accents).in_file(path);
        let table = self.folder.table.as_ref().map(table).transpose()?;
        let begin = |path: &PathBuf| -> Result<_> {
            let title = format!("Parses: {}", subject(self.model));
            let search = format!("Searched for {}.", self.search);
            let report = HtmlReport::begin(BufWriter::new(create(path)?), &title, &search, &self.model.sketches());
            Ok((report.in_file(path)?, path.clone()))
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
