//! The tables of an export.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::item::{Item, Settled};
use crate::batch::folder::{COUNTS, KEYPOINTS, TABLE};
use crate::classes::Classes;
use crate::error::{Context, Result};
use crate::export::counts::Counts;
use crate::export::table::{OF_KEYPOINTS, OF_OBJECTS, Style, Table};

pub(super) struct Tables<'a> {
    folder: PathBuf,
    classes: &'a Classes,
    counts: Counts,
    objects: Option<Table>,
    keypoints: Option<Table>,
}

impl<'a> Tables<'a> {
    pub(super) fn create(folder: &Path, classes: &'a Classes, items: &[Item]) -> Result<Self> {
        let style = Style {
            has_accents: classes.has_accents() || items.iter().any(|item| !item.page.file.as_os_str().is_ascii()),
            has_scales: items.iter().any(|item| item.scale.is_some()),
            has_reviews: true,
        };
        let create = || -> csv::Result<_> {
            let table = |name: &str, headings| Table::begin(File::create(folder.join(name))?, headings, style);
            Ok(Self {
                folder: folder.to_owned(),
                classes,
                counts: Counts::begin(File::create(folder.join(COUNTS))?, &classes.labels, style)?,
                objects: classes.scene.is_none().then(|| table(TABLE, OF_OBJECTS)).transpose()?,
                keypoints: (!classes.skeletons.is_empty()).then(|| table(KEYPOINTS, OF_KEYPOINTS)).transpose()?,
            })
        };
        create().in_file(folder)
    }

    pub(super) fn add(&mut self, item: &Item, settled: &Settled) -> Result<()> {
        let Settled { line, review, findings, .. } = settled;
        let areas = findings.scene.as_ref().map(|scene| (&scene.classes, scene.labels.areas()));
        let count = |label: &str| match &areas {
            Some((classes, areas)) => classes.iter().zip(areas).filter(|it| it.0.name == label).map(|it| it.1).sum(),
            None => line.count(label),
        };
        let mut add = || {
            self.objects.iter_mut().try_for_each(|table| table.add_objects(line, review, item.scale))?;
            self.keypoints
                .iter_mut()
                .try_for_each(|table| table.add_keypoints(line, review, self.classes, item.scale))?;
            self.counts.add(line, settled.is_vouched_for(), count)
        };
        add().in_file(&self.folder)
    }

    pub(super) fn finish(self) -> Result<()> {
        self.counts.finish().in_file(&self.folder)
    }
}
