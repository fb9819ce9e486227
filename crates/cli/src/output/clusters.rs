//! The files that `aog cluster` writes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use aog::io::{write_atomically, write_image, write_npy};
use aog::mixture::{Assignment, Noise};
use aog::{MixtureModel, Model};

use super::rounded;
use super::table::{as_text, byte_order_mark};

pub(crate) struct ClusterFiles {
    pub(crate) assignments: PathBuf,
    pub(crate) rows: PathBuf,
    pub(crate) templates: PathBuf,
    pub(crate) model: PathBuf,
    pub(crate) picture: PathBuf,
}

impl ClusterFiles {
    pub(crate) fn new(folder: &Path) -> Self {
        let [assignments, rows, templates, model, picture] =
            ["assignments.csv", "rows.csv", "templates.npy", "model.aog", "templates.png"]
                .map(|name| folder.join(name));
        Self { assignments, rows, templates, model, picture }
    }

    pub(crate) fn write_assignments(&self, assignments: &[Assignment], names: Option<&[String]>) -> Result<()> {
        let has_accents = names.is_some_and(|names| !names.iter().all(|name| name.is_ascii()));
        let [mut clusters, mut rows] =
            [false, has_accents].map(|it| csv::Writer::from_writer(byte_order_mark(it).to_vec()));
        clusters.write_record(["row", "cluster", "probability"])?;
        rows.write_record(["row", "name", "log_likelihood"])?;
        for (row, assignment) in assignments.iter().enumerate() {
            let name = names.and_then(|names| names.get(row)).map_or("", String::as_str);
            clusters.serialize((row, assignment.component, rounded(assignment.probability, 4)))?;
            rows.serialize((row, as_text(name), rounded(assignment.log_likelihood, 4)))?;
        }
        write_atomically(&self.assignments, &clusters.into_inner()?)?;
        Ok(write_atomically(&self.rows, &rows.into_inner()?)?)
    }

    pub(crate) fn write_model(&self, model: MixtureModel) -> Result<()> {
        let mixture = model.mixture();
        let (rows, columns) = (mixture.components(), mixture.columns());
        if mixture.noise() == Noise::Shared {
            write_npy(&self.templates, &[rows, columns], &mixture.templates().view().to_bytes())?;
        } else {
            write_npy(&self.templates, &[rows, columns], &mixture.probabilities())?;
        }
        if model.image_size().is_some() {
            write_image(&self.picture, &aog::draw::contact_sheet(&model.pictures()))?;
        }
        Ok(Model::from(model).save(&self.model)?)
    }
}
