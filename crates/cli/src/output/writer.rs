//! Writes each image's results as they come, so that an interrupted run keeps what it finished.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use aog::draw::{Card, Report};
use aog::vision::Scene;
use aog::{Findings, Image, Mask, Model};
use serde_json::Value;

use super::json::ImageLine;
use super::{CocoIds, Input, OutputFolder, create_parent, table};
use crate::console::Skip;

/// What is written of one image. It is small beside the image.
pub(crate) struct Record {
    line: ImageLine,
    picture: Option<(PathBuf, Picture)>,
    card: Option<Card>,
    coco: Vec<Value>,
}

enum Picture {
    Mask(Mask),
    Labels(Scene),
}

impl Record {
    pub(crate) fn new(
        input: &Input,
        image: &Image,
        findings: &Findings,
        card: Option<Card>,
        ids: Option<&CocoIds>,
    ) -> Self {
        let line = ImageLine::new(input.image.to_string_lossy().into_owned(), image, findings);
        let union =
            || Mask::union(image.width(), image.height(), findings.objects.iter().flat_map(|object| &object.mask));
        let coco = ids.map_or_else(Vec::new, |ids| ids.results(input, image, findings));
        let picture = || findings.scene.clone().map_or_else(|| Picture::Mask(union()), Picture::Labels);
        Self { line, picture: input.mask.clone().map(|file| (file, picture())), card, coco }
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        self.line.objects().iter().map(|object| object.label.as_str())
    }

    pub(crate) fn shares(&self) -> impl Iterator<Item = (&str, f64)> {
        self.line.classes.iter().map(|(class, &share)| (class.as_str(), share))
    }
}

/// Touches no file until there is a result, so a run that parses nothing spoils no earlier one.
pub(crate) struct Writer<'a> {
    folder: &'a OutputFolder,
    model: &'a Model,
    search: &'a str,
    files: Option<Files>,
    /// Skipped inputs that the report has yet to list.
    skipped: Vec<String>,
}

struct Files {
    parses: File,
    table: Option<csv::Writer<File>>,
    report: Option<(Report<BufWriter<File>>, PathBuf)>,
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
    pub(crate) fn new(folder: &'a OutputFolder, model: &'a Model, search: &'a str) -> Self {
        Self { folder, model, search, files: None, skipped: Vec::new() }
    }

    pub(crate) fn add(&mut self, record: &Record) -> Result<()> {
        let files = self.files.take().map_or_else(|| self.create(), Ok)?;
        let files = self.files.insert(files);
        if let Some((file, picture)) = &record.picture {
            create_parent(file)?;
            match picture {
                Picture::Mask(mask) => aog::io::write_mask(file, mask)?,
                Picture::Labels(scene) => aog::io::write_image(file, &scene.labels.painted(&scene.classes))?,
            }
        }
        if let (Some(table), Some(path)) = (&mut files.table, &self.folder.table) {
            table::write_rows(table, &record.line).with_context(|| name(path))?;
        }
        if let (Some((report, path)), Some(card)) = (&mut files.report, &record.card) {
            report.add(card).with_context(|| name(path))?;
        }
        if let Some(list) = &mut files.coco {
            record.coco.iter().try_for_each(|item| list.add(item))?;
        }
        // Last and in one write: an image that has a line is complete.
        let mut line = serde_json::to_vec(&record.line)?;
        line.push(b'\n');
        files.parses.write_all(&line).with_context(|| name(&self.folder.parses))
    }

    pub(crate) fn skip(&mut self, skip: &Skip) {
        self.skipped.push(skip.to_string());
    }

    pub(crate) fn finish(self) -> Result<()> {
        let Some(files) = self.files else { return Ok(()) };
        if let Some((mut report, path)) = files.report {
            let listed = self.skipped.iter().try_for_each(|reason| report.skip(reason));
            listed.and_then(|()| report.finish()).with_context(|| name(&path))?;
        }
        files.coco.map_or(Ok(()), JsonList::finish)
    }

    fn create(&self) -> Result<Files> {
        let create = |path: &Path| File::create(path).with_context(|| name(path));
        create_parent(&self.folder.parses)?;
        let parses = create(&self.folder.parses)?;
        let table = self.folder.table.as_deref().map(create).transpose()?;
        let mut table = table.map(|file| csv::WriterBuilder::new().has_headers(false).from_writer(file));
        table.iter_mut().try_for_each(|table| table.write_record(table::HEADER))?;
        let begin = |path: &PathBuf| -> Result<_> {
            let (title, search) =
                (format!("Parses: {}", subject(self.model)), format!("Searched for {}.", self.search));
            let report = Report::begin(BufWriter::new(create(path)?), &title, &search, &self.model.sketches());
            Ok((report.with_context(|| name(path))?, path.clone()))
        };
        let list = |path: &PathBuf| -> Result<_> {
            Ok(JsonList { file: BufWriter::new(create(path)?), path: path.clone(), is_begun: false })
        };
        let report = self.folder.report.as_ref().map(begin).transpose()?;
        Ok(Files { parses, table, report, coco: self.folder.coco.as_ref().map(list).transpose()? })
    }
}

fn subject(model: &Model) -> String {
    if matches!(model, Model::Scene(_)) { "scenes".to_owned() } else { model.labels().join(", ") }
}

fn name(path: &Path) -> String {
    path.display().to_string()
}
