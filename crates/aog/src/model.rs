//! One type for every kind of model.

use std::sync::Arc;

use aog_discover::DiscoveredModel;
use aog_graph::Graph;
use aog_object::ObjectModel;
use aog_parts::PartsModel;
use aog_scene::SceneModel;
use aog_vision::{Findings, Image, ParseSettings, PartSketch, Region, Skeleton};

use crate::{Error, MixtureModel, mixture_model};

pub(crate) const DISCOVERED_KIND: &str = "discovered";
pub(crate) const OBJECT_KIND: &str = "object";
pub(crate) const PARTS_KIND: &str = "parts";
pub(crate) const SCENE_KIND: &str = "scene";

/// A trained model of any kind.
#[derive(Debug)]
#[non_exhaustive]
pub enum Model {
    /// Deformable objects, learned from labelled photos.
    Object(ObjectModel),
    /// Noise-tolerant parts, learned from boxes on drawings or photos.
    Parts(PartsModel),
    /// A class for every pixel. Its one graph is called `scene`.
    Scene(SceneModel),
    /// What repeats in unlabelled images.
    Discovered(DiscoveredModel),
    /// Clusters of rows of bits. Its one class is called `mixture`.
    Mixture(MixtureModel),
}

impl Model {
    /// The word for its kind, as in its file.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Object(_) => OBJECT_KIND,
            Self::Parts(_) => PARTS_KIND,
            Self::Scene(_) => SCENE_KIND,
            Self::Discovered(_) => DISCOVERED_KIND,
            Self::Mixture(_) => mixture_model::KIND,
        }
    }

    /// The names of its classes.
    pub fn labels(&self) -> Vec<&str> {
        match self {
            Self::Object(model) => model.labels(),
            Self::Parts(model) => model.labels(),
            Self::Scene(model) => model.labels(),
            Self::Discovered(model) => model.labels(),
            Self::Mixture(_) => vec![mixture_model::KIND],
        }
    }

    /// Finds, parses and segments the objects in an image, on the current rayon pool. A scene model labels its
    /// pixels instead, and has no use for the settings.
    pub fn parse(&self, image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
        self.parse_observed(image, settings, &aog_detect::unobserved)
    }

    /// The same, with an observer that is told of a search's progress and may cancel it. A scene model does not search,
    /// and never calls it.
    pub fn parse_observed(
        &self,
        image: &Image,
        settings: &ParseSettings,
        observer: aog_detect::Observer,
    ) -> Result<Findings, Error> {
        match self {
            Self::Object(model) => Ok(model.parse_observed(image, settings, observer)?),
            Self::Parts(model) => Ok(model.parse_observed(image, settings, observer)?),
            Self::Scene(model) => {
                let mut findings = Findings::default();
                findings.scene = Some(model.parse(image)?);
                Ok(findings)
            }
            Self::Discovered(model) => Ok(model.parse_observed(image, settings, observer)?),
            Self::Mixture(_) => Err(Error::NotForImages),
        }
    }

    /// The names and bones of a class's keypoints, if its objects have them.
    pub fn skeleton(&self, label: &str) -> Option<&Arc<Skeleton>> {
        if let Self::Object(model) = self { model.skeleton(label) } else { None }
    }

    /// Whether the objects of any of its classes have masks.
    pub fn segments(&self) -> bool {
        match self {
            Self::Object(model) => model.segments(),
            Self::Discovered(model) => model.segments(),
            Self::Parts(_) | Self::Scene(_) | Self::Mixture(_) => false,
        }
    }

    /// The range that [`parse`](Self::parse) searches, in words.
    pub fn describe_search(&self, settings: &ParseSettings) -> String {
        let mut words = match self {
            Self::Object(model) => model.describe_search(settings),
            Self::Parts(model) => model.describe_search(settings),
            Self::Scene(_) => return "the class of every pixel".to_owned(),
            Self::Discovered(model) => model.describe_search(settings),
            Self::Mixture(_) => return "nothing".to_owned(),
        };
        let listed = |regions: &[Region]| regions.iter().map(Region::to_string).collect::<Vec<_>>().join(" and ");
        let limits = [
            ("only", settings.classes.join(", ")),
            ("in", listed(&settings.regions)),
            ("not in", listed(&settings.excluded)),
        ];
        words.extend(limits.iter().filter(|it| !it.1.is_empty()).map(|(lead, list)| format!("; {lead} {list}")));
        words
    }

    /// The whole AND/OR graph of a class.
    pub fn graph(&self, label: &str) -> Option<&Graph> {
        match self {
            Self::Object(model) => model.graph(label),
            Self::Parts(model) => model.graph(label),
            Self::Scene(model) => Some(model.graph()).filter(|_| label == SCENE_KIND),
            Self::Discovered(model) => model.graph(label),
            Self::Mixture(model) => model.graph().filter(|_| label == mixture_model::KIND),
        }
    }

    /// Every graph with its name: one for each class, or a scene's one.
    pub fn graphs(&self) -> Vec<(&str, &Graph)> {
        let names = if matches!(self, Self::Scene(_)) { vec![SCENE_KIND] } else { self.labels() };
        names.into_iter().filter_map(|name| Some((name, self.graph(name)?))).collect()
    }

    /// The parts of each class with pictures of their types, for [`draw`](crate::draw).
    pub fn sketches(&self) -> Vec<PartSketch> {
        match self {
            Self::Object(model) => model.labels().into_iter().filter_map(|label| model.sketch(label)).collect(),
            Self::Parts(model) => model.labels().into_iter().filter_map(|label| model.sketch(label)).collect(),
            Self::Scene(model) => vec![model.sketch()],
            Self::Discovered(model) => model.labels().into_iter().filter_map(|label| model.sketch(label)).collect(),
            Self::Mixture(model) => vec![PartSketch::new(mixture_model::KIND, model.pictures(), Vec::new())],
        }
    }
}

impl From<DiscoveredModel> for Model {
    fn from(model: DiscoveredModel) -> Self {
        Self::Discovered(model)
    }
}

impl From<MixtureModel> for Model {
    fn from(model: MixtureModel) -> Self {
        Self::Mixture(model)
    }
}

impl From<ObjectModel> for Model {
    fn from(model: ObjectModel) -> Self {
        Self::Object(model)
    }
}

impl From<PartsModel> for Model {
    fn from(model: PartsModel) -> Self {
        Self::Parts(model)
    }
}

impl From<SceneModel> for Model {
    fn from(model: SceneModel) -> Self {
        Self::Scene(model)
    }
}
