//! A model of images: its file, its parses, its figures and its drawings.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};
use aog::export::{Format, model_as};
use aog::{Page, Parsed, Session};
use aog_cli::figures;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::arrays::Photo;
use crate::job;
use crate::options::{Data, Search};

#[pyclass(frozen, from_py_object, module = "aog._native")]
#[derive(Clone)]
pub(crate) struct Model(pub(crate) Arc<aog::Model>);

impl Model {
    fn ready(mut model: aog::Model, session: &Session) -> anyhow::Result<Self> {
        let is_mixture = matches!(model, aog::Model::Mixture(_));
        ensure!(!is_mixture, "{}; `aog.BernoulliMixture.load` opens it", aog::Error::NotForImages);
        model.attach_from(session)?;
        Ok(Self(model.into()))
    }
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn load(path: PathBuf, run: &Bound<'_, PyAny>) -> PyResult<Self> {
        job::run(run, move |session, _| {
            Self::ready(aog::Model::load(&path)?, session).with_context(|| path.display().to_string())
        })
    }

    #[staticmethod]
    fn from_bytes(data: PyBackedBytes, run: &Bound<'_, PyAny>) -> PyResult<Self> {
        job::run(run, move |session, _| Self::ready(aog::Model::from_bytes(&data)?, session))
    }

    fn to_bytes(&self, run: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
        let model = self.0.clone();
        job::run(run, move |_, _| Ok(model.to_bytes()?))
    }

    fn save(&self, path: PathBuf, run: &Bound<'_, PyAny>) -> PyResult<()> {
        let model = self.0.clone();
        job::run(run, move |session, _| Ok(session.save(&model, path)?))
    }

    #[getter]
    fn kind(&self) -> &str {
        self.0.kind()
    }

    #[getter]
    fn labels(&self) -> Vec<&str> {
        self.0.labels()
    }

    #[getter]
    fn features(&self) -> Option<&str> {
        self.0.features()
    }

    fn check(&self, search: Search) -> PyResult<()> {
        search.settings().and_then(|search| Ok(self.0.check_search(&search)?)).map_err(job::exception)
    }

    fn parse(&self, photo: Photo, name: (PathBuf, usize), search: Search, run: &Bound<'_, PyAny>) -> PyResult<String> {
        let model = self.0.clone();
        job::run(run, move |session, _| {
            let (page, search) = (Page { file: name.0, number: name.1 }, search.settings()?);
            Ok(session.install(|| Parsed::of_photo(&model, &page, &photo.0, &search))??.to_json()?)
        })
    }

    fn evaluate(
        &self,
        data: Data,
        search: Search,
        keypoints: Vec<String>,
        report: Option<PathBuf>,
        run: &Bound<'_, PyAny>,
    ) -> PyResult<String> {
        let model = self.0.clone();
        job::run(run, move |session, _| {
            let (data, search) = (data.selection(session)?, search.settings()?);
            Ok(figures::evaluation(&model, &data, &search, &keypoints, report.as_deref(), session)?.to_string())
        })
    }

    fn draw(&self, run: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
        let model = self.0.clone();
        job::run(run, move |session, _| Ok(session.install(|| model_as(&model, Format::Png))??))
    }
}

/// The RGB bytes of a photo with what was found in it.
#[pyfunction]
pub(crate) fn overlay(photo: Photo, parsed: String, run: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    job::run(run, move |session, _| {
        let findings = Parsed::from_json(&parsed)?.findings();
        Ok(session.install(|| aog::draw::overlay(&photo.0.image, &findings))?.rgb().to_vec())
    })
}

#[pyfunction]
pub(crate) fn bounds(words: Vec<String>, model: Option<Model>, run: &Bound<'_, PyAny>) -> PyResult<String> {
    job::run(run, move |_, _| Ok(figures::bounds(&words, model.as_ref().map(|model| &*model.0))?.to_string()))
}
