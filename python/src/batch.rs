//! Parsing many files, here or on Dask's workers.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::Error;
use aog::{Batch, Page, Parsed, Skip, Workers};
use aog_cli::figures;
use pyo3::prelude::*;

use crate::job::{self, Caller};
use crate::model::Model;
use crate::options::Search;

/// A file as it was named, and a page of it from 1.
type Place = (OsString, usize);
/// Whether a page was parsed; and its results, or else the cause.
type Outcome = (bool, String);

/// The pages that the paths stand for. A path that has none is skipped.
#[pyfunction]
pub(crate) fn pages(paths: Vec<PathBuf>, run: &Bound<'_, PyAny>) -> PyResult<Vec<Place>> {
    job::run(run, move |session, _| {
        let pages = Batch::pages(&paths).into_iter().filter_map(|page| page.map_err(|skip| session.skip(&skip)).ok());
        Ok(pages.map(|page| place(&page)).collect())
    })
}

#[pyfunction]
pub(crate) fn parse_pages(
    model: Model,
    pages: Vec<Place>,
    search: Search,
    run: &Bound<'_, PyAny>,
) -> PyResult<Vec<Outcome>> {
    job::run(run, move |session, _| {
        let search = search.settings()?;
        let parse = |(file, number): &Place| {
            Parsed::of_page(&model.0, &Page { file: file.into(), number: *number }, &search, &session.reading)
        };
        let mut outcomes = Vec::new();
        session.for_each("parsing", &pages, parse, |parsed| {
            outcomes.push(parsed.map_or_else(|skip| Ok((false, skip.cause)), |it| it.to_json().map(|it| (true, it)))?);
            Ok(())
        })?;
        Ok(outcomes)
    })
}

/// An `aog._batch.Output`.
#[derive(FromPyObject)]
pub(crate) struct Output {
    folder: PathBuf,
    report: bool,
    coco: bool,
    coco_ids: Option<PathBuf>,
    labelme: bool,
    imagej: bool,
    tps: bool,
    deeplabcut: bool,
    scale: Option<String>,
    resume: bool,
}

#[pyfunction]
pub(crate) fn parse_to_folder(
    model: Model,
    paths: Vec<PathBuf>,
    output: Output,
    search: Search,
    workers: Option<Py<PyAny>>,
    run: &Bound<'_, PyAny>,
) -> PyResult<String> {
    job::run(run, move |session, caller| {
        let mut batch = Batch::new(output.folder);
        batch.search = search.settings()?;
        batch.report = output.report;
        batch.coco = output.coco;
        batch.coco_ids = output.coco_ids;
        batch.labelme = output.labelme;
        batch.imagej = output.imagej;
        batch.tps = output.tps;
        batch.deeplabcut = output.deeplabcut;
        batch.scale = output.scale.map(|text| text.parse().map_err(Error::msg)).transpose()?;
        batch.resume = output.resume;
        let remote = workers.map(|workers| Remote { workers: workers.into(), caller, order: OnceLock::new() });
        let report = batch.run_on(remote.as_ref().map(|it| it as &dyn Workers), &model.0, &paths, session)?;
        Ok(figures::batch(&batch, &report, session).to_string())
    })
}

fn place(page: &Page) -> Place {
    (page.file.clone().into(), page.number)
}

/// An `aog._batch.Workers`.
struct Remote<'a> {
    workers: Arc<Py<PyAny>>,
    caller: &'a Caller,
    order: OnceLock<HashMap<Page, usize>>,
}

impl Workers for Remote<'_> {
    fn begin(&self, pages: &[&Page]) -> Result<(), aog::Error> {
        self.order.get_or_init(|| pages.iter().copied().cloned().zip(0..).collect());
        let (workers, places) = (self.workers.clone(), pages.iter().copied().map(place).collect::<Vec<_>>());
        self.caller.ask(move |py| workers.call_method1(py, "begin", (places,)).map(drop))
    }

    fn take(&self, page: &Page) -> Result<Result<Parsed, Skip>, aog::Error> {
        let (workers, index) = (self.workers.clone(), self.order.get().and_then(|order| order.get(page)).copied());
        match self.caller.ask(move |py| workers.call_method1(py, "take", (index,))?.extract::<Outcome>(py))? {
            (true, json) => Parsed::from_json(&json).map(Ok),
            (false, cause) => Ok(Err(Skip::new(page, cause))),
        }
    }
}
