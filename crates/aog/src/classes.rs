//! What tables and files of labels must know of the classes, without the model or the data that they come from.

use std::collections::BTreeMap;
use std::sync::Arc;

use aog_io::Dataset;
use aog_vision::conventions::natural_order;
use aog_vision::{ParseSettings, SceneClass, Skeleton};
use serde::{Deserialize, Serialize};

use crate::Model;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub(crate) struct Classes {
    /// In natural order.
    pub(crate) labels: Vec<String>,
    pub(crate) skeletons: BTreeMap<String, Arc<Skeleton>>,
    /// Whether objects have masks.
    pub(crate) segments: bool,
    /// If they are classes of pixels, each with its colour.
    pub(crate) scene: Option<Arc<[SceneClass]>>,
}

impl Classes {
    /// Those that a search reports.
    pub(crate) fn of_model(model: &Model, search: &ParseSettings) -> Self {
        let scene = if let Model::Scene(model) = model { Some(model.classes().into()) } else { None };
        let mut classes = Self { segments: model.segments(), scene, ..Self::default() };
        for label in model.labels().into_iter().filter(|label| matches!(model, Model::Scene(_)) || search.wants(label))
        {
            classes.add(label, model.skeleton(label).map(Arc::as_ref));
        }
        classes
    }

    /// Those of its objects. `unnamed` is what they are called where the data does not say.
    pub(crate) fn of_data(dataset: &Dataset, unnamed: &str) -> Self {
        let mut classes = Self { segments: dataset.has_masks(), ..Self::default() };
        let named = dataset.classes();
        named.iter().for_each(|label| classes.add(label, None));
        dataset.skeletons().into_iter().for_each(|(label, skeleton)| classes.add(label, Some(skeleton)));
        if classes.labels.is_empty() {
            classes.add(unnamed, None);
        }
        classes
    }

    /// One that is known keeps its skeleton.
    pub(crate) fn add(&mut self, label: &str, skeleton: Option<&Skeleton>) {
        if let Err(place) = self.labels.binary_search_by(|known| natural_order(known, label).then(known[..].cmp(label)))
        {
            self.labels.insert(place, label.to_owned());
        }
        if let Some(skeleton) = skeleton {
            self.skeletons.entry(label.to_owned()).or_insert_with(|| Arc::new(skeleton.clone()));
        }
    }

    /// The number of keypoints, if every class that has any has as many.
    pub(crate) fn point_count(&self) -> Option<usize> {
        let mut counts = self.skeletons.values().map(|skeleton| skeleton.names().len());
        counts.next().filter(|&first| counts.all(|count| count == first))
    }

    pub(crate) fn has_accents(&self) -> bool {
        !self.labels.iter().chain(self.skeletons.values().flat_map(|it| it.names())).all(|name| name.is_ascii())
    }
}

#[derive(Serialize, Deserialize)]
struct Written {
    labels: Vec<String>,
    /// The names and bones of keypoints.
    skeletons: BTreeMap<String, (Vec<String>, Vec<[usize; 2]>)>,
    segments: bool,
    colours: Option<Vec<(String, [u8; 3])>>,
}

impl From<Classes> for Written {
    fn from(Classes { labels, skeletons, segments, scene }: Classes) -> Self {
        let skeletons = skeletons.into_iter().map(|(label, it)| (label, (it.names().into(), it.bones().into())));
        let colours = scene.map(|all| all.iter().map(|class| (class.name.clone(), class.colour)).collect());
        Self { labels, skeletons: skeletons.collect(), segments, colours }
    }
}

impl From<Written> for Classes {
    fn from(Written { labels, mut skeletons, segments, colours }: Written) -> Self {
        let scene = colours.map(|all| all.into_iter().map(|(name, colour)| SceneClass::new(name, colour)).collect());
        let mut classes = Self { segments, scene, ..Self::default() };
        for label in &labels {
            let skeleton = skeletons.remove(label).and_then(|(names, bones)| Skeleton::new(names, bones).ok());
            classes.add(label, skeleton.as_ref());
        }
        classes
    }
}
