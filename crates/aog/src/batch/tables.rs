//! The files with rows for each image, object or point, which follow from the lines.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::corrections;
use super::folder::{Input, OutputFolder};
use crate::classes::Classes;
use crate::error::{Context, Result};
use crate::export::counts::Counts;
use crate::export::deeplabcut::Frames;
use crate::export::json::ImageLine;
use crate::export::restore;
use crate::export::table::{OF_KEYPOINTS, OF_OBJECTS, Review, Style, Table};
use crate::export::tps::TpsPhoto;

/// Each with its path.
pub(super) struct Tables<'a> {
    classes: &'a Classes,
    objects: Option<(Table, &'a Path)>,
    counts: Option<(Counts, &'a Path)>,
    keypoints: Option<(Table, &'a Path)>,
    tps: Option<(File, &'a Path)>,
    deeplabcut: Option<(Frames, &'a Path)>,
}

pub(super) fn style(inputs: &[&Input], classes: &Classes) -> Style {
    Style {
        has_accents: classes.has_accents() || inputs.iter().any(|input| !input.page.file.as_os_str().is_ascii()),
        has_scales: inputs.iter().any(|input| input.scale.is_some()),
        has_reviews: false,
    }
}

impl<'a> Tables<'a> {
    pub(super) fn create(folder: &'a OutputFolder, style: Style) -> Result<Self> {
        let classes = &folder.classes;
        let create = |path: &'a PathBuf| File::create(path).in_file(path).map(|file| (file, path.as_path()));
        let table = |path: &'a Option<PathBuf>, headings| -> Result<_> {
            let Some((file, path)) = path.as_ref().map(create).transpose()? else { return Ok(None) };
            Ok(Some((Table::begin(file, headings, style).in_file(path)?, path)))
        };
        let counts = |path: &'a PathBuf| -> Result<_> {
            Ok((Counts::begin(create(path)?.0, &classes.labels, style).in_file(path)?, path.as_path()))
        };
        let tables = Self {
            classes,
            objects: table(&folder.table, OF_OBJECTS)?,
            counts: folder.counts.as_ref().map(counts).transpose()?,
            keypoints: table(&folder.keypoints, OF_KEYPOINTS)?,
            tps: folder.tps.as_ref().map(create).transpose()?,
            deeplabcut: folder.deeplabcut.as_deref().map(|path| (Frames::of_predictions(), path)),
        };
        // So that a killed run leaves no earlier one's rows.
        tables.write_predictions()?;
        Ok(tables)
    }

    pub(super) fn add(&mut self, input: &Input, line: &ImageLine) -> Result<()> {
        let unreviewed = Review::default();
        if let Some((table, path)) = &mut self.objects {
            table.add_objects(line, &unreviewed, input.scale).in_file(path)?;
        }
        if let Some((counts, path)) = &mut self.counts {
            counts.add(line, false, |label| line.count(label)).in_file(path)?;
        }
        if let Some((table, path)) = &mut self.keypoints {
            table.add_keypoints(line, &unreviewed, self.classes, input.scale).in_file(path)?;
        }
        let objects = || restore::findings(line, self.classes).objects;
        if let Some((file, path)) = &mut self.tps {
            let Input { page, id, scale, .. } = input;
            let photo =
                TpsPhoto { file: &page.file, page: page.number, size: (line.width, line.height), id, scale: *scale };
            file.write_all(photo.records(path, &objects(), true).as_bytes()).in_file(path)?;
        }
        self.deeplabcut.iter_mut().for_each(|(frames, _)| frames.add(input.page.to_string(), &objects()));
        Ok(())
    }

    pub(super) fn finish(self, folder: &OutputFolder) -> Result<()> {
        self.write_predictions()?;
        self.counts.map_or(Ok(()), |(counts, path)| counts.finish().in_file(path))?;
        folder.tables().try_for_each(|table| corrections::seal(table))
    }

    fn write_predictions(&self) -> Result<()> {
        let Some((frames, path)) = &self.deeplabcut else { return Ok(()) };
        frames.write(File::create(path).in_file(path)?, self.classes).in_file(path)
    }
}
