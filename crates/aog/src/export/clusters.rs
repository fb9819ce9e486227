//! The files that `aog cluster` writes.

use std::path::{Path, PathBuf};

use aog_io::{write_image, write_npy};
use aog_mixture::{Assignment, Noise};

use super::rounded;
use super::table::{as_text, byte_order_mark};
use crate::error::{Context, Result};
use crate::{MixtureModel, Session};

/// The files of a clustering, in one folder.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ClusterFiles {
    /// Each row's cluster.
    pub assignments: PathBuf,
    /// Each row's name and log-likelihood.
    pub rows: PathBuf,
    /// The templates, for numpy.
    pub templates: PathBuf,
    /// The model.
    pub model: PathBuf,
    /// The templates as a picture, if the rows were images.
    pub picture: PathBuf,
}

impl ClusterFiles {
    /// Their places in a folder.
    pub fn new(folder: &Path) -> Self {
        let [assignments, rows, templates, model, picture] =
            ["assignments.csv", "rows.csv", "templates.npy", "model.aog", "templates.png"]
                .map(|name| folder.join(name));
        Self { assignments, rows, templates, model, picture }
    }

    /// Writes both tables of the rows.
    pub fn write_assignments(
        &self,
        assignments: &[Assignment],
        names: Option<&[String]>,
        session: &Session,
    ) -> Result<()> {
        let has_accents = names.is_some_and(|names| !names.iter().all(|name| name.is_ascii()));
        let tables = || -> csv::Result<[Vec<u8>; 2]> {
            let mut bytes = [false, has_accents].map(|it| byte_order_mark(it).to_vec());
            let [mut clusters, mut rows] = bytes.each_mut().map(csv::Writer::from_writer);
            clusters.write_record(["row", "cluster", "probability"])?;
            rows.write_record(["row", "name", "log_likelihood"])?;
            for (row, assignment) in assignments.iter().enumerate() {
                let name = names.and_then(|names| names.get(row)).map_or("", String::as_str);
                clusters.serialize((row, assignment.component, rounded(assignment.probability, 4)))?;
                rows.serialize((row, as_text(name), rounded(assignment.log_likelihood, 4)))?;
            }
            // Dropping them flushes them, which cannot fail in memory.
            drop((clusters, rows));
            Ok(bytes)
        };
        let [clusters, rows] = tables().in_file(&self.assignments)?;
        session.write(&self.assignments, &clusters)?;
        session.write(&self.rows, &rows)
    }

    /// Writes the templates, the model and any picture.
    pub fn write_model(&self, model: MixtureModel, session: &Session) -> Result<()> {
        session.guard().claim(&self.templates)?;
        session.check_writable(&self.templates)?;
        let mixture = model.mixture();
        let (rows, columns) = (mixture.components(), mixture.columns());
        if mixture.noise() == Noise::Shared {
            write_npy(&self.templates, &[rows, columns], &mixture.templates().view().to_bytes())?;
        } else {
            write_npy(&self.templates, &[rows, columns], &mixture.probabilities())?;
        }
        if model.image_size().is_some() {
            session.guard().claim(&self.picture)?;
            write_image(&self.picture, &aog_draw::contact_sheet(&model.pictures()))?;
        }
        session.save(&model.into(), &self.model)
    }
}
