//! Handing over: final tables, marked-up images and files of labels, from a parse with its corrections or from labels.
//!
//! | Module | Its part |
//! |---|---|
//! | [`parsed`], [`labelled`] | List the images, and settle each one's objects as an [`item`] |
//! | [`changes`] | Tells what a person changed from what a model found |
//! | [`tables`] | Writes the rows |
//! | [`staging`] | Replaces an earlier export, once this one is whole |

mod changes;
mod item;
mod labelled;
mod parsed;
mod staging;
mod tables;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use aog_io::is_plain_photo;

use self::item::{Item, Settled, Source};
use self::staging::Staging;
use self::tables::Tables;
use crate::batch::folder::PARSES;
use crate::classes::Classes;
use crate::error::{Context, Result, ensure};
use crate::export::LabelFormat;
use crate::export::label_sets::Labelled;
use crate::files::create_parent;
use crate::{Landmarks, Selection, Session};

const MARKED: &str = "marked";
const FORMATS: &str = "formats";

/// How to hand results over in a folder. Start from [`new`](Self::new) and change fields.
///
/// It writes `objects.csv`, `counts.csv`, `keypoints.csv` if there are keypoints, and each image with its objects drawn
/// on it into `marked/`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Export {
    /// The folder to write to.
    pub output: PathBuf,
    /// Also writes the images and their labels in each of these, into `formats/`.
    pub formats: Vec<LabelFormat>,
    /// Leaves out the images of a parse that nobody has corrected or confirmed.
    pub only_reviewed: bool,
}

/// What an [`Export`] wrote.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ExportReport {
    /// The images in the tables.
    pub images: usize,
    /// How many of them a person has labelled, corrected or confirmed.
    pub reviewed: usize,
    /// How many have finds that no person has seen, or have not been gone over at all.
    pub unchecked: usize,
    /// The objects of every class.
    pub counts: BTreeMap<String, usize>,
    /// How many of them a person drew or changed.
    pub corrected: usize,
    /// The finds that a person deleted.
    pub deleted: usize,
    /// The files, and folders of files, that were written.
    pub written: Vec<PathBuf>,
}

impl Export {
    /// Tables and marked-up images, into this folder.
    pub fn new(output: impl Into<PathBuf>) -> Self {
        Self { output: output.into(), formats: Vec::new(), only_reviewed: false }
    }

    /// Exports the output folder of one [`Batch`](crate::Batch), with what was corrected in its files for LabelMe and
    /// ImageJ and in its TPS file; or any labelled data. What cannot be read is [skipped](Session::skipped).
    ///
    /// # Errors
    ///
    /// If no image is left, a format cannot hold the labels, a file cannot or [may not](Session) be written, or the
    /// observer cancels. An earlier export is then as it was.
    pub fn run(&self, data: &Selection, session: &Session) -> Result<ExportReport> {
        session.step(|session| {
            let source = match data.paths.iter().find(|path| path.join(PARSES).is_file()) {
                Some(folder) => {
                    let name = folder.display();
                    ensure!(data.paths.len() == 1, "{name} is the folder of a parse, which is exported by itself");
                    ensure!(data.classes.is_empty(), "--class is for labelled data; give it to the parse of {name}");
                    parsed::open(folder, session)?
                }
                None => labelled::open(data, session)?,
            };
            self.write(source, data, session)
        })
    }

    fn write(&self, mut source: Source, data: &Selection, session: &Session) -> Result<ExportReport> {
        let formats: BTreeSet<_> = self.formats.iter().copied().collect();
        formats.iter().try_for_each(|format| format.check(&source.classes, source.classes.scene.is_some()))?;
        source.items.retain(|item| item.is_reviewed || !self.only_reviewed);
        let Source { classes, items } = &source;
        let staging = Staging::claim(&self.output, session)?;
        let set = |format: &LabelFormat| staging.folder().join(FORMATS).join(format.name());
        let sets: Vec<_> = formats.iter().map(|format| (*format, set(format))).collect();

        let mut tables = Tables::create(staging.folder(), classes, items)?;
        let mut report = ExportReport::default();
        report.counts.extend(classes.labels.iter().filter(|_| classes.scene.is_none()).map(|label| (label.clone(), 0)));
        let mut listed = Vec::new();
        let mut all_landmarks = Landmarks::default();
        let mut has_ignored = false;
        let work = |&index: &usize| -> Result<Option<_>> {
            let item = &items[index];
            let mut settled = match (item.settle)(classes, session) {
                Ok(settled) => settled,
                Err(skip) => return Ok(Some(Err(skip))),
            };
            if self.only_reviewed {
                if !settled.review.is_reviewed {
                    return Ok(None);
                }
                settled.keep_reviewed();
            }
            let landmarks = Landmarks::of_finds(&item.page.to_string(), &settled.findings.objects);
            let labelled = write_pictures(item, &mut settled, staging.folder(), &sets, classes, session)?;
            Ok(Some(Ok((item, settled, labelled, landmarks))))
        };
        session.for_each("exporting", &Vec::from_iter(0..items.len()), work, |done| {
            match done? {
                Some(Ok((item, settled, labelled, landmarks))) => {
                    settled.skips.iter().try_for_each(|skip| session.leave_out(skip))?;
                    session.warn_of(&settled.notes);
                    tables.add(item, &settled)?;
                    report.add(&settled);
                    has_ignored |= labelled.as_ref().is_some_and(|it| !it.ignored.is_empty());
                    listed.extend(labelled);
                    all_landmarks.merge(landmarks);
                }
                Some(Err(skip)) => session.leave_out(&skip)?,
                None => {}
            }
            Ok(())
        })?;
        let lack = if self.only_reviewed { "has been corrected or confirmed" } else { "could be exported" };
        ensure!(report.images > 0, "{data}: no image {lack}");
        for format in formats.iter().filter(|format| has_ignored && !format.holds_ignored()) {
            session.warn(format_args!("{} has no ignored regions, so those pass for background there", format.name()));
        }
        session.warn_of(&all_landmarks.slips());
        tables.finish()?;
        sets.iter().try_for_each(|(format, set)| format.write_list(set, &listed, classes))?;
        report.written = staging.commit(session)?;
        Ok(report)
    }
}

/// Writes an image's own files if it could be read, and gives what the lists of the sets need. It lets go of the pixels.
fn write_pictures(
    item: &Item,
    settled: &mut Settled,
    folder: &Path,
    sets: &[(LabelFormat, PathBuf)],
    classes: &Classes,
    session: &Session,
) -> Result<Option<Labelled>> {
    let Some(image) = settled.image.take() else { return Ok(None) };
    let marked = folder.join(MARKED).join(format!("{}.png", item.name));
    create_parent(&marked)?;
    let labels: Vec<_> = classes.labels.iter().map(String::as_str).collect();
    let draw = |file| aog_draw::write_marked_up(BufWriter::new(file), &image, &settled.findings, &labels);
    File::create(&marked).and_then(draw).in_file(&marked)?;
    // In a set, it would pass for one that holds nothing.
    if sets.is_empty() || settled.is_unlabelled {
        return Ok(None);
    }
    let file = &item.page.file;
    let labelled = Labelled {
        name: item.name.clone(),
        original: is_plain_photo(file, session.reading.max_pixels).then(|| file.clone()),
        id: item.id.clone(),
        scale: item.scale,
        size: (image.width(), image.height()),
        objects: settled.findings.objects.drain(..).chain(settled.parts.drain(..)).collect(),
        runs: Vec::new(),
        ignored: std::mem::take(&mut settled.ignored),
        scene: settled.findings.scene.clone(),
        is_prediction: !settled.is_vouched_for(),
    };
    sets.iter().try_for_each(|(format, set)| format.write_photo(set, &labelled, &image, classes))?;
    Ok(Some(labelled.shelved()))
}

impl ExportReport {
    fn add(&mut self, settled: &Settled) {
        let Settled { line, review, deleted, .. } = settled;
        self.images += 1;
        self.reviewed += usize::from(review.is_reviewed);
        self.unchecked += usize::from(!settled.is_vouched_for());
        self.corrected += review.changes.iter().filter(|change| change.is_corrected).count();
        self.deleted += deleted;
        line.objects().iter().for_each(|object| *self.counts.entry(object.label.clone()).or_default() += 1);
    }
}
