//! What a batch found and wrote.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::folder::OutputFolder;
use super::record::Record;

/// What a [`Batch`](crate::Batch) found and wrote.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct BatchReport {
    /// The images that have results.
    pub images: usize,
    /// How many of them an earlier run had finished.
    pub resumed: usize,
    /// How many of them have no object.
    pub without_object: usize,
    /// The objects of every class that was asked for.
    pub counts: BTreeMap<String, usize>,
    /// For a scene model, the mean share of an image that each class was found to have.
    pub shares: BTreeMap<String, f64>,
    /// What was searched for, in words.
    pub search: String,
    /// The files, and folders of files, that were written.
    pub written: Vec<PathBuf>,
    /// Among them, the page of HTML.
    pub report: Option<PathBuf>,
    /// The results for COCO.
    pub coco: Option<PathBuf>,
    /// The folder for LabelMe.
    pub labelme: Option<PathBuf>,
    /// The folder for ImageJ.
    pub imagej: Option<PathBuf>,
    /// The TPS file.
    pub tps: Option<PathBuf>,
    /// The table in the layout of DeepLabCut.
    pub deeplabcut: Option<PathBuf>,
}

impl BatchReport {
    pub(super) fn new(search: &str, folder: &OutputFolder) -> Self {
        Self {
            counts: folder.classes.labels.iter().map(|label| (label.clone(), 0)).collect(),
            search: search.to_owned(),
            written: folder.written(),
            report: folder.report.clone(),
            coco: folder.coco.clone(),
            labelme: folder.labelme.clone(),
            imagej: folder.imagej.clone(),
            tps: folder.tps.clone(),
            deeplabcut: folder.deeplabcut.clone(),
            ..Self::default()
        }
    }

    /// The shares are sums until [`finished`](Self::finished).
    pub(super) fn add(&mut self, record: &Record) {
        self.images += 1;
        self.resumed += usize::from(record.written.is_some());
        self.without_object += usize::from(record.labels().next().is_none());
        record.shares().for_each(|(class, share)| *self.shares.entry(class.to_owned()).or_default() += share);
        record.labels().for_each(|label| *self.counts.entry(label.to_owned()).or_default() += 1);
    }

    pub(super) fn finished(mut self) -> Self {
        self.shares.values_mut().for_each(|sum| *sum /= self.images as f64);
        self
    }
}
