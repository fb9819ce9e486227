//! The files with rows for each image, object or point, which follow from the lines.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use aog_io::Specimen;

use super::corrections;
use super::folder::{Input, OutputFolder};
use crate::Model;
use crate::error::{Context, Result};
use crate::export::counts::Counts;
use crate::export::deeplabcut::Predictions;
use crate::export::json::ImageLine;
use crate::export::restore;
use crate::export::table::{OF_KEYPOINTS, OF_OBJECTS, Style, Table};

/// Each with its path.
pub(super) struct Tables<'a> {
    model: &'a Model,
    objects: Option<(Table, &'a Path)>,
    counts: Option<(Counts, &'a Path)>,
    keypoints: Option<(Table, &'a Path)>,
    tps: Option<(File, &'a Path)>,
    deeplabcut: Option<(Predictions, &'a Path)>,
}

pub(super) fn style(inputs: &[&Input], model: &Model) -> Style {
    let labels = model.labels();
    let points = labels.iter().filter_map(|label| model.skeleton(label)).flat_map(|skeleton| skeleton.names());
    let files = inputs.iter().map(|input| input.page.file.as_os_str());
    let mut names = files.chain(labels.iter().map(OsStr::new)).chain(points.map(OsStr::new));
    Style { has_accents: !names.all(OsStr::is_ascii), has_scales: inputs.iter().any(|input| input.scale.is_some()) }
}

impl<'a> Tables<'a> {
    pub(super) fn create(folder: &'a OutputFolder, model: &'a Model, style: Style) -> Result<Self> {
        let create = |path: &'a PathBuf| File::create(path).in_file(path).map(|file| (file, path.as_path()));
        let table = |path: &'a Option<PathBuf>, headings| -> Result<_> {
            let Some((file, path)) = path.as_ref().map(create).transpose()? else { return Ok(None) };
            Ok(Some((Table::begin(file, headings, style).in_file(path)?, path)))
        };
        let counts = |path: &'a PathBuf| -> Result<_> {
            Ok((Counts::begin(create(path)?.0, &model.labels(), style.has_accents).in_file(path)?, path.as_path()))
        };
        let tables = Self {
            model,
            objects: table(&folder.table, OF_OBJECTS)?,
            counts: folder.counts.as_ref().map(counts).transpose()?,
            keypoints: table(&folder.keypoints, OF_KEYPOINTS)?,
            tps: folder.tps.as_ref().map(create).transpose()?,
            deeplabcut: folder.deeplabcut.as_deref().map(|path| (Predictions::default(), path)),
        };
        // So that a killed run leaves no earlier one's rows.
        tables.write_predictions()?;
        Ok(tables)
    }

    pub(super) fn add(&mut self, input: &Input, line: &ImageLine) -> Result<()> {
        if let Some((table, path)) = &mut self.objects {
            table.add_objects(line, input.scale).in_file(path)?;
        }
        if let Some((counts, path)) = &mut self.counts {
            counts.add(line).in_file(path)?;
        }
        if let Some((table, path)) = &mut self.keypoints {
            table.add_keypoints(line, self.model, input.scale).in_file(path)?;
        }
        if let Some((file, path)) = &mut self.tps {
            file.write_all(specimens(path, input, line, self.model).as_bytes()).in_file(path)?;
        }
        self.deeplabcut.iter_mut().for_each(|(predictions, _)| predictions.add(input.page.to_string(), line));
        Ok(())
    }

    pub(super) fn finish(self, folder: &OutputFolder) -> Result<()> {
        self.write_predictions()?;
        folder.tables().try_for_each(|table| corrections::seal(table))
    }

    fn write_predictions(&self) -> Result<()> {
        let Some((predictions, path)) = &self.deeplabcut else { return Ok(()) };
        predictions.write(File::create(path).in_file(path)?, self.model).in_file(path)
    }
}

fn specimens(file: &Path, input: &Input, line: &ImageLine, model: &Model) -> String {
    let record = |(object, number): (_, usize)| {
        let id = if number == 1 { input.id.clone() } else { format!("{}_{number}", input.id) };
        let specimen = Specimen {
            keypoints: &restore::keypoints(object, model)?,
            photo: &input.page.file,
            page: input.page.number,
            size: (line.width, line.height),
            id: &id,
            scale: input.scale,
        };
        Some(specimen.record(file))
    };
    line.objects().iter().zip(1..).filter_map(record).collect()
}
