//! Writes each image's results as they come, so that an interrupted run keeps what it finished.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::folder::{Input, OutputFolder};
use super::journal::Journal;
use super::leftovers::Leftovers;
use super::manifest::Manifest;
use super::originals;
use super::record::Record;
use super::tables::{self, Tables};
use crate::Model;
use crate::error::{Context, Result};
use crate::export::table::Style;
use crate::report_files::{Heading, ReportFiles};
use crate::session::{Session, Skip};

/// Touches no file until there is a result, so a run that parses nothing spoils no earlier one.
pub(super) struct Writer<'a> {
    folder: &'a OutputFolder,
    heading: Heading<'a>,
    journal: Journal,
    leftovers: Leftovers,
    session: &'a Session,
    style: Style,
    manifest: Manifest,
    files: Option<Files<'a>>,
    /// Skipped inputs that the report has yet to list.
    skipped: Vec<Skip>,
}

/// What follows from the lines, and so is written anew by a resumed run.
struct Files<'a> {
    tables: Tables<'a>,
    report: Option<ReportFiles>,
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
        let style = tables::style(inputs, &folder.classes);
        let manifest = Manifest::new(folder, inputs);
        let heading =
            Heading { subject: "Parses", model, classes: &folder.classes.labels, search, photos: inputs.len() };
        Self { folder, heading, journal, leftovers, session, style, manifest, files: None, skipped: Vec::new() }
    }

    pub(super) fn add(&mut self, record: &Record) -> Result<()> {
        if self.files.is_none() {
            originals::keep(&self.folder.root)?;
            self.leftovers.remove(self.folder, self.session)?;
        }
        self.journal.open()?;
        let files = self.files.take().map_or_else(|| self.create(), Ok)?;
        let files = self.files.insert(files);
        // Before its line, since a scene cannot be made again from that.
        record.write_pictures(&self.leftovers)?;
        match &record.written {
            Some(span) => self.journal.keep(span.clone()),
            None => self.journal.append(&record.line)?,
        }
        record.write_labelme(&self.folder.classes)?;
        record.write_rois(&self.folder.root)?;
        files.tables.add(record.input, &record.line)?;
        if let (Some(report), Some(card)) = (&mut files.report, &record.card) {
            report.add(card)?;
        }
        if let Some(list) = &mut files.coco {
            record.coco.iter().try_for_each(|item| list.add(item))?;
        }
        Ok(())
    }

    pub(super) fn skip(&mut self, skip: &Skip) {
        self.skipped.push(skip.clone());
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
        files.report.map_or(Ok(()), |report| report.finish(&self.skipped))?;
        files.coco.map_or(Ok(()), JsonList::finish)?;
        files.tables.finish(self.folder)
    }

    fn create(&self) -> Result<Files<'a>> {
        let create = |path: &Path| File::create(path).in_file(path);
        self.manifest.write(&self.folder.root)?;
        let tables = Tables::create(self.folder, self.style)?;
        let list = |path: &PathBuf| -> Result<_> {
            Ok(JsonList { file: BufWriter::new(create(path)?), path: path.clone(), is_begun: false })
        };
        let report = self.folder.report.as_ref().map(|page| ReportFiles::create(page, &self.heading)).transpose()?;
        Ok(Files { tables, report, coco: self.folder.coco.as_ref().map(list).transpose()? })
    }
}
