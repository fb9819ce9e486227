//! Bernoulli mixtures, on rows that numpy has packed.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use aog::MixtureModel;
use aog::bits::BitMatrix;
use aog::mixture::{Components, Em, Fit, Method, Noise, Statistics, Stop};
use aog::numeric::{checkpoint, generator};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde_json::json;

use crate::arrays::numbers;
use crate::job;
use crate::options::choose;

/// Their bytes, each row padded to 64 bits; and the rows and columns.
#[derive(FromPyObject)]
struct Rows(PyBackedBytes, usize, usize);

impl Rows {
    fn matrix(&self) -> Result<BitMatrix> {
        Ok(BitMatrix::from_words(self.1, self.2, numbers(&self.0, u64::from_le_bytes))?)
    }
}

/// An `aog._mixture.Learner`.
#[derive(FromPyObject)]
struct Learner {
    components: Option<usize>,
    noise: String,
    method: String,
    seed: u64,
    tolerance: f64,
    max_rounds: usize,
}

impl Learner {
    fn em(&self) -> Result<Em> {
        let mut em = Em::auto();
        em.components = self.components.map_or(em.components, Components::Exactly);
        em.noise = choose("noise", &self.noise, &[("per-bit", Noise::PerBit), ("shared", Noise::Shared)])?;
        em.method = choose("method", &self.method, &[("best", Method::Best), ("two-round", Method::TwoRound)])?;
        (em.seed, em.tolerance, em.max_rounds) = (self.seed, self.tolerance, self.max_rounds);
        Ok(em)
    }
}

#[pyclass(frozen, module = "aog._native")]
pub(crate) struct Mixture(Arc<aog::mixture::Mixture>);

impl Mixture {
    fn of_fit(Fit { mixture, report, .. }: Fit) -> (Self, String) {
        let converged = report.stop != Stop::RoundLimit;
        let json = json!({"rounds": report.rounds, "converged": converged, "log_likelihood": report.log_likelihood});
        (Self(mixture.into()), json.to_string())
    }

    fn of_model(model: aog::Model) -> Result<(Self, Option<f64>)> {
        let aog::Model::Mixture(saved) = &model else {
            bail!("it is a model of the kind `{}`, which `aog.load` opens", model.kind());
        };
        Ok((Self(saved.mixture().clone().into()), saved.threshold()))
    }

    fn model(&self, threshold: Option<f64>) -> PyResult<aog::Model> {
        let model = MixtureModel::new((*self.0).clone(), threshold, None);
        model.map(Into::into).map_err(|error| job::exception(error.into()))
    }

    fn apply<Done: Send + 'static>(
        &self,
        rows: Rows,
        run: &Bound<'_, PyAny>,
        work: fn(&aog::mixture::Mixture, &BitMatrix) -> Result<Done>,
    ) -> PyResult<Done> {
        let mixture = self.0.clone();
        job::run(run, move |session, _| session.install(|| work(&mixture, &rows.matrix()?))?)
    }
}

#[pymethods]
impl Mixture {
    #[staticmethod]
    fn fit(rows: Rows, learner: Learner, run: &Bound<'_, PyAny>) -> PyResult<(Self, String)> {
        job::run(run, move |session, caller| {
            let (rows, em) = (rows.matrix()?, learner.em()?);
            let observer = |now: aog::mixture::Progress| {
                checkpoint();
                caller.progress(format!("{} components", now.components), now.rounds, 0);
            };
            Ok(Self::of_fit(session.install(|| em.fit_observed(&rows, observer))??))
        })
    }

    /// EM from this mixture, on rows that only `gather` sees. Given a mixture, that returns its statistics of them all.
    fn refine(&self, learner: Learner, gather: Py<PyAny>, run: &Bound<'_, PyAny>) -> PyResult<(Self, String)> {
        let (start, gather) = ((*self.0).clone(), Arc::new(gather));
        job::run(run, move |_, caller| {
            let mut rounds = 0..;
            let pass = |mixture: &aog::mixture::Mixture| -> Result<Statistics> {
                caller.progress("all rows".to_owned(), rounds.next().unwrap_or_default(), 0);
                let (gather, mixture) = (gather.clone(), Self(mixture.clone().into()));
                Ok(serde_json::from_str(&caller.ask(move |py| gather.call1(py, (mixture,))?.extract::<String>(py))?)?)
            };
            Ok(Self::of_fit(learner.em()?.refine(start, pass)?))
        })
    }

    /// With the value from which a bit was ON, if the data was not binary.
    #[staticmethod]
    fn load(path: PathBuf, run: &Bound<'_, PyAny>) -> PyResult<(Self, Option<f64>)> {
        job::run(run, move |_, _| Self::of_model(aog::Model::load(&path)?).with_context(|| path.display().to_string()))
    }

    fn save(&self, path: PathBuf, threshold: Option<f64>, run: &Bound<'_, PyAny>) -> PyResult<()> {
        let model = self.model(threshold)?;
        job::run(run, move |session, _| Ok(session.save(&model, path)?))
    }

    #[new]
    fn new(data: &[u8]) -> PyResult<Self> {
        let read = || Ok(Self::of_model(aog::Model::from_bytes(data)?)?.0);
        read().map_err(job::exception)
    }

    /// It pickles as its file, which every later release opens.
    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        Ok((self.model(None)?.to_bytes().map_err(|error| job::exception(error.into()))?,))
    }

    #[getter]
    fn weights(&self) -> Vec<f64> {
        self.0.weights().to_vec()
    }

    #[getter]
    fn probabilities(&self) -> Vec<u8> {
        bytes(self.0.probabilities())
    }

    #[getter]
    fn noise(&self) -> (&str, f64) {
        (if self.0.noise() == Noise::Shared { "shared" } else { "per-bit" }, self.0.noise_level())
    }

    fn penalty(&self, rows: usize) -> f64 {
        self.0.penalty(rows)
    }

    fn responsibilities(&self, rows: Rows, run: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
        self.apply(rows, run, |mixture, rows| Ok(bytes(mixture.responsibilities(rows)?)))
    }

    /// The likeliest component of each row, and its log-likelihood.
    fn assignments(&self, rows: Rows, run: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
        self.apply(rows, run, |mixture, rows| {
            Ok(bytes(mixture.predict(rows)?.iter().flat_map(|it| [it.component as f64, it.log_likelihood])))
        })
    }

    fn statistics(&self, rows: Rows, run: &Bound<'_, PyAny>) -> PyResult<String> {
        self.apply(rows, run, |mixture, rows| Ok(serde_json::to_string(&mixture.statistics(rows)?)?))
    }

    /// Packed rows, and the component of each.
    fn sample(&self, rows: usize, seed: u64, run: &Bound<'_, PyAny>) -> PyResult<(Vec<u8>, Vec<usize>)> {
        let mixture = self.0.clone();
        job::run(run, move |_, _| {
            let (drawn, sources) = mixture.sample(rows, &mut generator(seed, 0, 0))?;
            Ok((drawn.view().words().iter().flat_map(|word| word.to_le_bytes()).collect(), sources))
        })
    }
}

/// The statistics of the rows of all parts.
#[pyfunction]
pub(crate) fn merge_statistics(parts: Vec<String>, run: &Bound<'_, PyAny>) -> PyResult<String> {
    job::run(run, move |_, _| {
        let mut parts = parts.iter().map(|part| serde_json::from_str::<Statistics>(part));
        let mut total = parts.next().context("there are no statistics to merge")??;
        parts.try_for_each(|part| anyhow::Ok(total.merge(&part?)?))?;
        Ok(serde_json::to_string(&total)?)
    })
}

fn bytes(values: impl IntoIterator<Item = f64>) -> Vec<u8> {
    values.into_iter().flat_map(f64::to_le_bytes).collect()
}
