//! From images to an output folder, anew or from where an earlier run stopped.

use std::path::PathBuf;

use aog_io::Scale;

use super::coco::CocoIds;
use super::folder::{Input, OutputFolder};
use super::journal::{Earlier, Journal, Span};
use super::leftovers::{Leftovers, is_untouched};
use super::record::Record;
use super::report::BatchReport;
use super::workers::Workers;
use super::writer::Writer;
use crate::error::{Error, Result, ensure};
use crate::export::json::ImageLine;
use crate::parsed::parse_page;
use crate::session::{Session, Skip, counted};
use crate::{Model, ParseSettings};

/// One model, one search and one output folder.
pub(super) struct Run<'a> {
    pub(super) model: &'a Model,
    pub(super) settings: &'a ParseSettings,
    pub(super) scale: Option<Scale>,
    pub(super) folder: &'a OutputFolder,
    pub(super) workers: Option<&'a dyn Workers>,
    pub(super) session: &'a Session,
}

/// An image, and its line if an earlier run finished it.
type Job<'a> = Result<(&'a Input, Option<Span>), &'a Skip>;

impl Run<'_> {
    pub(super) fn parse_all(&self, images: &[PathBuf], resume: bool) -> Result<BatchReport> {
        let Self { model, folder, session, .. } = *self;
        folder.claim(session.guard())?;
        let inputs = folder.inputs(images, self.scale)?;
        let readable: Vec<_> = inputs.iter().flatten().collect();
        self.protect(images, &readable)?;
        let mut journal = Journal::new(&folder.parses, self.stamp()?);
        let finished = self.claim(&readable, &mut journal, resume)?;
        folder.claim_report(resume, session.guard())?;

        let leftovers = self.leftovers(&readable, &finished)?;
        let ids = || CocoIds::new(folder.coco_ids.as_deref(), images, &readable, model, session);
        let ids = (folder.coco.is_some() && !readable.is_empty()).then(ids).transpose()?;
        let search = model.announce_search(self.settings, session);

        let mut finished = finished.into_iter();
        let jobs: Vec<Job> = inputs.iter().map(|it| it.as_ref().map(|it| (it, finished.next().flatten()))).collect();
        let unfinished = jobs.iter().flatten().filter(|(_, span)| span.is_none()).map(|(input, _)| &input.page);
        self.workers.map_or(Ok(()), |workers| workers.begin(&unfinished.collect::<Vec<_>>()))?;
        let mut writer = Writer::new(folder, model, &search, journal, leftovers, &readable, session);
        let mut report = BatchReport::new(&search, folder);
        let take = |result: Result<Result<Record, Skip>>| match result? {
            Ok(record) => {
                report.add(&record);
                writer.add(&record)
            }
            Err(skip) => {
                session.skip(&skip);
                writer.skip(&skip);
                Ok(())
            }
        };
        let parsed = session.for_each("parsing", &jobs, |job| self.record(job, ids.as_ref()), take);
        if matches!(parsed, Err(Error::Cancelled)) {
            writer.close()?;
        }
        parsed?;
        ensure!(report.images > 0, "no image could be parsed");
        writer.finish()?;
        Ok(report.finished())
    }

    /// All that decides a line, apart from its image.
    fn stamp(&self) -> Result<String> {
        let ParseSettings { threshold, exact, .. } = self.settings;
        let search = self.model.describe_search(self.settings);
        Ok(format!("model {:08x}\nsearch {search}\nthreshold {threshold}\nexact {exact}\n", self.model.checksum()?))
    }

    /// Refuses what neither `--force` nor `--resume` may replace.
    fn protect(&self, arguments: &[PathBuf], inputs: &[&Input]) -> Result<()> {
        let guard = self.session.guard();
        guard
            .reads(arguments.iter().chain(&self.folder.coco_ids).chain(inputs.iter().map(|input| &input.page.file)))?;
        self.folder.shared_files().try_for_each(|file| guard.protect(file))?;
        inputs.iter().flat_map(|input| input.own_files()).try_for_each(|file| guard.writes(file))
    }

    /// Checks that the files may be written, and gives the line of each input that an earlier run finished.
    fn claim(&self, inputs: &[&Input], journal: &mut Journal, resume: bool) -> Result<Vec<Option<Span>>> {
        let Self { folder, session, .. } = *self;
        if !(resume && folder.parses.is_file()) {
            ensure!(
                session.force || !folder.parses.is_file(),
                "{} exists already; --force overwrites it, and --resume goes on from it",
                folder.parses.display()
            );
            let own_files = inputs.iter().flat_map(|input| input.own_files());
            folder.shared_files().chain(own_files).try_for_each(|file| session.guard().permit(file))?;
            return Ok(vec![None; inputs.len()]);
        }
        let mut finished = Vec::new();
        let mut replaced = Vec::new();
        for (input, earlier) in inputs.iter().zip(journal.resume(inputs, session)?) {
            let mut span = None;
            match earlier {
                // Someone may have corrected it, and this run did not write it.
                Earlier::Nothing => input.correctables().try_for_each(|file| session.guard().permit(file))?,
                Earlier::Outdated => replaced.push(&input.page),
                Earlier::Finished(line) => span = Some(line),
            }
            finished.push(span.filter(|_| input.pictures().all(|picture| picture.is_file())));
        }
        let done = finished.iter().flatten().count();
        session.note(format_args!("Resuming after {done} of {}", counted(inputs.len(), "image")));
        if let Some(first) = replaced.first() {
            let count = counted(replaced.len(), "image");
            session.note(format_args!("Parsing {count} again that may have changed, starting with {first}"));
        }
        Ok(finished)
    }

    fn leftovers(&self, inputs: &[&Input], finished: &[Option<Span>]) -> Result<Leftovers> {
        let those = |are_finished: bool| -> Vec<_> {
            inputs.iter().zip(finished).filter(|(_, span)| span.is_some() == are_finished).map(|it| *it.0).collect()
        };
        Leftovers::find(self.folder, &those(true), &those(false), self.session)
    }

    /// A failure ends the run, and a skip does not.
    fn record<'a>(&self, job: &Job<'a>, ids: Option<&CocoIds>) -> Result<Result<Record<'a>, Skip>> {
        let (input, span) = match job {
            Ok(job) => job,
            Err(skip) => return Ok(Err((*skip).clone())),
        };
        let with_card = self.folder.report.is_some();
        // In this order, since an untouched file may be removed at any moment.
        let is_due = |file: &PathBuf| span.is_none() && is_untouched(file) || !file.exists();
        let with_labelme = input.labelme.as_ref().is_some_and(is_due);
        // The line stays even if its image can no longer be read.
        let read_again = || (with_card || with_labelme).then(|| input.page.read(&self.session.reading).ok()).flatten();
        let (mut record, image, findings) = match (span, self.workers) {
            (None, None) => match parse_page(self.model, &input.page, self.settings, &self.session.reading) {
                Ok((line, image, findings)) => (Record::new(input, line, &findings), Some(image), findings),
                Err(skip) => return Ok(Err(skip)),
            },
            (None, Some(workers)) => match workers.take(&input.page)? {
                Ok(parsed) => {
                    let findings = parsed.findings();
                    // A worker may know the file by another path.
                    let line = ImageLine { image: input.page.file.to_string_lossy().into_owned(), ..parsed.line };
                    (Record::new(input, line, &findings), read_again(), findings)
                }
                Err(skip) => return Ok(Err(Skip::new(&input.page, skip.cause))),
            },
            (Some(span), _) => {
                let (record, findings) = Record::restore(input, &self.folder.parses, span, &self.folder.classes)?;
                let image = read_again();
                // A scene's line lacks the levels that its card shows.
                let is_scene = matches!(self.model, Model::Scene(_));
                let scene = image.as_ref().filter(|_| is_scene).and_then(|it| self.model.parse(it, self.settings).ok());
                (record, image, scene.unwrap_or(findings))
            }
        };
        ids.iter().for_each(|ids| record.add_coco(&findings, ids));
        if with_card {
            record.add_card(image.as_ref(), &findings, self.settings.threshold);
        }
        if input.imagej.as_ref().is_some_and(is_due) {
            record.add_rois(&self.folder.classes);
        }
        if let Some(image) = image.filter(|_| with_labelme) {
            record.add_labelme(image, findings, self.settings);
        }
        Ok(Ok(record))
    }
}
