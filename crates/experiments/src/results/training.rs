//! How the model of a row is trained.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use aog::discover::{self, DiscoverSettings, Method, Propagation};
use aog::object::{self, Kernel, Learner};
use aog::pretrained::Source;
use aog::vision::FeatureMap;
use aog::{Example, Image, Model, Session, parts, scene};

use super::perturb;
use crate::datasets;

pub(super) const BACKGROUNDS: &str = "caltech/train/background";
/// Stands among the folders that a row needs, if it needs the pretrained network.
pub(super) const NETWORK: &str = "<network>";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Object { learner: Option<Learner>, kernel: Kernel, triplets: bool, types: bool },
    Parts,
    Scene,
    Hierarchy,
    Grammar(Propagation),
}

pub(super) const OBJECT: Kind = Kind::Object { learner: None, kernel: Kernel::Linear, triplets: false, types: true };

/// What differs from the defaults of the command line.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Training {
    pub(super) kind: Kind,
    pub(super) folder: String,
    pub(super) examples: Option<usize>,
    pub(super) with_backgrounds: bool,
    /// Whether the photos are turned at random first.
    pub(super) at_any_turn: bool,
    /// Whether it is given DINOv2.
    pub(super) is_pretrained: bool,
    pub(super) seed: u64,
}

impl Training {
    /// Discovery is always given backgrounds.
    pub(super) fn new(kind: Kind, folder: impl Into<String>) -> Self {
        let with_backgrounds = matches!(kind, Kind::Hierarchy | Kind::Grammar(_));
        Self {
            kind,
            folder: folder.into(),
            examples: None,
            with_backgrounds,
            at_any_turn: false,
            is_pretrained: false,
            seed: 0,
        }
    }

    pub(super) fn needs(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.folder[..])
            .chain(self.with_backgrounds.then_some(BACKGROUNDS))
            .chain(self.is_pretrained.then_some(NETWORK))
    }

    fn train(&self, root: &Path, features: Option<Arc<dyn FeatureMap>>) -> Result<Model> {
        let images = |folder: &str| -> Result<Vec<Image>> {
            Ok(datasets::unlabelled(&root.join(folder), usize::MAX)?.into_iter().map(|it| it.image).collect())
        };
        let labelled = |compact: fn(Example) -> Example| -> Result<Vec<Example>> {
            let examples = datasets::spread(root.join(&self.folder), usize::MAX)?;
            let examples = if self.at_any_turn { perturb::at_any_turn(examples)? } else { examples };
            Ok(examples.into_iter().map(compact).collect())
        };
        let backgrounds = if self.with_backgrounds { images(BACKGROUNDS)? } else { Vec::new() };
        let chosen = (self.seed, self.examples);
        Ok(match self.kind {
            Kind::Object { learner, kernel, triplets, types } => {
                let mut settings = object::TrainSettings::default();
                (settings.seed, settings.examples) = chosen;
                settings.learner = learner;
                settings.kernel = kernel;
                settings.triplets = triplets;
                settings.types = types;
                settings.features = features;
                let backgrounds: Vec<_> = backgrounds.into_iter().map(object::compact_image).collect();
                object::train(&labelled(object::compact)?, &backgrounds, &settings, &|_| {})?.0.into()
            }
            Kind::Parts => {
                let mut settings = parts::TrainSettings::default();
                (settings.seed, settings.examples) = chosen;
                parts::train(&labelled(std::convert::identity)?, &backgrounds, &settings, &|_| {})?.0.into()
            }
            Kind::Scene => {
                let mut settings = scene::TrainSettings::default();
                (settings.seed, settings.examples) = chosen;
                settings.features = features;
                scene::train(&labelled(scene::compact)?, &backgrounds, &settings, &|_| {})?.0.into()
            }
            Kind::Hierarchy | Kind::Grammar(_) => {
                let mut settings = DiscoverSettings::default();
                (settings.seed, settings.examples) = chosen;
                settings.features = features;
                if let Kind::Grammar(propagation) = self.kind {
                    settings.method = Method::Grammar;
                    settings.propagation = propagation;
                }
                let [photos, backgrounds]: [Vec<_>; 2] = [images(&self.folder)?, backgrounds]
                    .map(|all| all.into_iter().map(discover::compact_image).collect());
                discover::discover(&photos, &backgrounds, &settings, &|_| {})?.0.into()
            }
        })
    }
}

/// Many rows share a model, which is trained once.
#[derive(Default)]
pub(super) struct Models {
    trained: RefCell<Vec<(Training, Rc<Model>)>>,
    network: OnceCell<Option<Arc<dyn FeatureMap>>>,
}

impl Models {
    /// DINOv2, if its weights are on this machine.
    pub(super) fn network(&self) -> Option<Arc<dyn FeatureMap>> {
        let load = || {
            let mut session = Session::default();
            session.weights = Source::from_variables(|name| std::env::var_os(name));
            session.weights.offline = true;
            session.dinov2().ok()
        };
        self.network.get_or_init(load).clone()
    }

    pub(super) fn get(&self, training: &Training, root: &Path) -> Result<Rc<Model>> {
        if let Some((_, model)) = self.trained.borrow().iter().find(|(known, _)| known == training) {
            return Ok(model.clone());
        }
        let model = Rc::new(training.train(root, training.is_pretrained.then(|| self.network()).flatten())?);
        self.trained.borrow_mut().push((training.clone(), model.clone()));
        Ok(model)
    }
}
