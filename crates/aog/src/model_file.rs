//! Loading and saving a model of any kind. Each kind's crate reads all versions of its own format.

use std::marker::PhantomData;
use std::path::Path;

use aog_discover::DiscoveredModel;
use aog_io::ModelFile;
use aog_object::ObjectModel;
use aog_parts::PartsModel;
use aog_scene::SceneModel;
use serde::de::{DeserializeSeed, Deserializer};

use crate::error::Context;
use crate::model::{DISCOVERED_KIND, OBJECT_KIND, PARTS_KIND, SCENE_KIND};
use crate::{Error, MixtureModel, Model, mixture_model};

impl Model {
    /// Loads a model file of this or any earlier release, verifying its checksum and validating its contents.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let file = ModelFile::open(path)?;
        Ok(match file.kind() {
            mixture_model::KIND => Self::Mixture(MixtureModel::decode(&file)?),
            DISCOVERED_KIND => Self::Discovered(decode(&file)?),
            PARTS_KIND => Self::Parts(decode(&file)?),
            SCENE_KIND => Self::Scene(decode(&file)?),
            _ => Self::Object(decode(&file)?),
        })
    }

    /// Saves the model, replacing any file of that name. An interruption leaves the old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        match self {
            Self::Object(model) => save(path.as_ref(), model),
            Self::Parts(model) => save(path.as_ref(), model),
            Self::Scene(model) => save(path.as_ref(), model),
            Self::Discovered(model) => save(path.as_ref(), model),
            Self::Mixture(model) => model.save(path.as_ref()),
        }
    }

    /// What tells this model of images from another: the checksum of the file that it would be saved as.
    pub(crate) fn checksum(&self) -> Result<u32, Error> {
        fn of<M: Stored>(model: &M) -> Result<u32, Error> {
            ModelFile::checksum_of(M::KIND, M::VERSION, model).context("the model")
        }
        match self {
            Self::Object(model) => of(model),
            Self::Parts(model) => of(model),
            Self::Scene(model) => of(model),
            Self::Discovered(model) => of(model),
            Self::Mixture(_) => Err(Error::NotForImages),
        }
    }
}

/// A kind of model whose format has versions.
trait Stored: Sized + serde::Serialize {
    const KIND: &str;
    const VERSION: u32;

    fn decode<'de, D: Deserializer<'de>>(version: u32, body: D) -> Result<Self, D::Error>;
}

macro_rules! stored {
    ($model:ty, $kind:expr, $version:expr) => {
        impl Stored for $model {
            const KIND: &str = $kind;
            const VERSION: u32 = $version;

            fn decode<'de, D: Deserializer<'de>>(version: u32, body: D) -> Result<Self, D::Error> {
                <$model>::decode(version, body)
            }
        }
    };
}

stored!(ObjectModel, OBJECT_KIND, aog_object::FORMAT_VERSION);
stored!(PartsModel, PARTS_KIND, aog_parts::FORMAT_VERSION);
stored!(SceneModel, SCENE_KIND, aog_scene::FORMAT_VERSION);
stored!(DiscoveredModel, DISCOVERED_KIND, aog_discover::FORMAT_VERSION);

/// Carries a file's version to the decoder of its body.
struct Version<M>(u32, PhantomData<M>);

impl<'de, M: Stored> DeserializeSeed<'de> for Version<M> {
    type Value = M;

    fn deserialize<D: Deserializer<'de>>(self, body: D) -> Result<M, D::Error> {
        M::decode(self.0, body)
    }
}

fn decode<M: Stored>(file: &ModelFile) -> Result<M, Error> {
    Ok(file.decode(M::KIND, M::VERSION, Version(file.version(), PhantomData))?)
}

fn save<M: Stored>(path: &Path, model: &M) -> Result<(), Error> {
    Ok(ModelFile::save(path, M::KIND, M::VERSION, model)?)
}
