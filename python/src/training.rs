//! Learning models of images. Each function gives the model, and what the command's `--json` says of it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use aog::discover::{DiscoverSettings, Propagation};
use aog::object::{Kernel, Learner};
use aog::scene::Template;
use aog::vision::FeatureMap;
use aog::vision::terminals::TerminalKind;
use aog::{Folds, Method, Session, Training, discover_among, discover_in};
use aog_cli::figures;
use pyo3::prelude::*;

use crate::arrays::Photo;
use crate::job;
use crate::model::Model;
use crate::options::{Data, choose};

/// An `aog._training.Recipe`. What is absent keeps the library's default.
#[derive(FromPyObject)]
pub(crate) struct Recipe {
    kind: String,
    seed: u64,
    examples: Option<usize>,
    backgrounds: Images,
    folds: Option<usize>,
    features: Option<String>,
    learner: Option<String>,
    kernel: Option<String>,
    graph: Option<PathBuf>,
    add_to: Option<Model>,
    borrow: Option<Model>,
    borrow_alternatives: bool,
    terminals: Option<String>,
    depth: Option<usize>,
    templates: Option<usize>,
    balance: Option<f32>,
    rounds: Option<usize>,
    propagation: Option<String>,
}

/// An `aog._images.Images`.
#[derive(FromPyObject)]
pub(crate) struct Images {
    paths: Vec<PathBuf>,
    photos: Vec<(String, Photo)>,
}

impl Images {
    fn in_memory(&self) -> impl Iterator<Item = (String, aog::Image)> {
        self.photos.iter().map(|(name, photo)| (name.clone(), photo.0.image.clone()))
    }

    /// With those of the files.
    fn all(&self, session: &Session) -> Result<Vec<(String, aog::Image)>> {
        let read = |page: aog::Page| Ok((page.to_string(), page.read(&session.reading)?));
        let files = self.paths.iter().flat_map(|path| aog::Page::list(path)).map(|page| page.and_then(read));
        files.chain(self.in_memory().map(Ok)).collect::<Result<_, aog::Skip>>().map_err(anyhow::Error::msg)
    }
}

#[pyfunction]
pub(crate) fn train(data: Data, recipe: Recipe, run: &Bound<'_, PyAny>) -> PyResult<(Model, String)> {
    job::run(run, move |session, _| {
        let mut training = Training::new("", recipe.method(session)?);
        let split = training.data.split;
        training.data = data.selection(session)?;
        training.data.split = split;
        training.backgrounds = recipe.backgrounds.paths.clone();
        training.graph = recipe.graph.clone();
        let name = training.data.to_string();
        let mut set = training.read(session)?;
        set.backgrounds.extend(recipe.backgrounds.in_memory().map(|(_, image)| image));
        let folds = recipe.folds.map(|count| Folds::new(&set.examples, count, recipe.seed)).transpose();
        let folds = folds.context("`folds`")?;
        let (model, report) = set.train(session).context(name)?;
        let mut json = figures::training(&set, &model, &report, session)?;
        if let Some(folds) = &folds {
            json["cross_validation"] = figures::folds(&set.cross_validate(folds, session)?, &model);
        }
        Ok((Model(model.into()), json.to_string()))
    })
}

#[pyfunction]
pub(crate) fn discover(images: Images, recipe: Recipe, run: &Bound<'_, PyAny>) -> PyResult<(Model, String)> {
    job::run(run, move |session, _| {
        let (settings, backgrounds) = (recipe.discovery(session)?, &recipe.backgrounds);
        let found = if images.photos.is_empty() && backgrounds.photos.is_empty() {
            discover_in(&images.paths, &backgrounds.paths, &settings, session)?
        } else {
            let backgrounds: Vec<_> = backgrounds.all(session)?.into_iter().map(|(_, image)| image).collect();
            discover_among(images.all(session)?, &backgrounds, &settings, session)?
        };
        let json = figures::discovery(&found).to_string();
        Ok((Model(found.model.into()), json))
    })
}

impl Recipe {
    fn method(&self, session: &Session) -> Result<Method> {
        Ok(match &self.kind[..] {
            "object" => Method::Object(self.object(session)?),
            "parts" => Method::Parts(self.parts()?),
            _ => Method::Scene(self.scene(session)?),
        })
    }

    fn object(&self, session: &Session) -> Result<aog::object::TrainSettings> {
        let mut settings = aog::object::TrainSettings::default();
        (settings.seed, settings.examples, settings.learner) = (self.seed, self.examples, self.learner()?);
        if let Some(name) = &self.kernel {
            settings.kernel = choose("kernel", name, &[("linear", Kernel::Linear), ("rbf", Kernel::Rbf)])?;
        }
        settings.add_to = match self.add_to.as_ref().map(copy).transpose()? {
            None => None,
            Some(aog::Model::Object(model)) => Some(model),
            Some(other) => bail!("`add_to` must be an object model, and this one is of the kind `{}`", other.kind()),
        };
        settings.features = self.features(session)?;
        Ok(settings)
    }

    fn parts(&self) -> Result<aog::parts::TrainSettings> {
        let parts = |option: &str, model: &Option<Model>| match model.as_ref().map(copy).transpose()? {
            None => Ok(None),
            Some(aog::Model::Parts(model)) => Ok(Some(model)),
            Some(other) => bail!("`{option}` must be a parts model, and this one is of the kind `{}`", other.kind()),
        };
        let mut settings = aog::parts::TrainSettings::default();
        (settings.seed, settings.examples) = (self.seed, self.examples);
        (settings.add_to, settings.borrow) = (parts("add_to", &self.add_to)?, parts("borrow", &self.borrow)?);
        settings.borrow_alternatives = self.borrow_alternatives;
        let kinds = [("ink", TerminalKind::Ink), ("sketch", TerminalKind::Sketch), ("gabor", TerminalKind::Gabor)];
        settings.terminals = self.terminals.as_ref().map(|name| choose("terminals", name, &kinds)).transpose()?;
        Ok(settings)
    }

    fn scene(&self, session: &Session) -> Result<aog::scene::TrainSettings> {
        let mut settings = aog::scene::TrainSettings::default();
        (settings.seed, settings.examples) = (self.seed, self.examples);
        settings.learner = self.learner()?.unwrap_or(settings.learner);
        settings.depth = self.depth.unwrap_or(settings.depth);
        settings.templates = Template::dictionary().into_iter().take(self.templates.unwrap_or(usize::MAX)).collect();
        settings.balance = self.balance.unwrap_or(settings.balance);
        settings.features = self.features(session)?;
        Ok(settings)
    }

    fn discovery(&self, session: &Session) -> Result<DiscoverSettings> {
        use aog::discover::Method::{Grammar, Hierarchy};

        let mut settings = DiscoverSettings::default();
        (settings.seed, settings.examples) = (self.seed, self.examples);
        settings.method = choose("method", &self.kind, &[("hierarchy", Hierarchy), ("grammar", Grammar)])?;
        settings.rounds = self.rounds.unwrap_or(settings.rounds);
        if let Some(name) = &self.propagation {
            let kinds = [("none", Propagation::None), ("mask", Propagation::Mask), ("full", Propagation::Full)];
            settings.propagation = choose("propagation", name, &kinds)?;
        }
        settings.features = self.features(session)?;
        Ok(settings)
    }

    fn learner(&self) -> Result<Option<Learner>> {
        let learners = [
            ("perceptron", Learner::Perceptron),
            ("max-margin", Learner::MaxMargin),
            ("closed-form", Learner::ClosedForm),
        ];
        self.learner.as_ref().map(|name| choose("learner", name, &learners)).transpose()
    }

    fn features(&self, session: &Session) -> Result<Option<Arc<dyn FeatureMap>>> {
        let name = self.features.as_deref().unwrap_or("built-in");
        let are_pretrained = choose("features", name, &[("built-in", false), ("dinov2", true)])?;
        Ok(are_pretrained.then(|| session.dinov2()).transpose()?)
    }
}

/// Training takes a model for its own, and Python keeps the original.
fn copy(model: &Model) -> Result<aog::Model> {
    Ok(aog::Model::from_bytes(&model.0.to_bytes()?)?)
}
