//! Loading and saving a model of any kind. Each kind's crate reads all versions of its own format.

use std::marker::PhantomData;
use std::path::Path;

use aog_discover::DiscoveredModel;
use aog_io::{Cause, ModelFile};
use aog_object::ObjectModel;
use aog_parts::PartsModel;
use aog_scene::SceneModel;
use serde::de::{DeserializeSeed, Deserializer};

use crate::error::Context;
use crate::model::{DISCOVERED_KIND, OBJECT_KIND, PARTS_KIND, SCENE_KIND};
use crate::{Error, MixtureModel, Model, mixture_model};

/// What errors call a model that is in no file.
const UNSAVED: &str = "the model";

impl Model {
    /// Loads a model file of this or any earlier release, verifying its checksum and validating its contents.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::decode(&ModelFile::open(path)?)
    }

    /// The same from the contents of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode(&ModelFile::from_bytes(UNSAVED, bytes)?)
    }

    /// Saves the model, replacing any file of that name. An interruption leaves the old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let bytes = self.encode().map_err(|cause| aog_io::Error::new(&path, cause))?;
        Ok(aog_io::write_atomically(path, &bytes)?)
    }

    /// The contents of that file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        self.encode().context(UNSAVED)
    }

    /// What tells this model from another: the checksum of the file that it would be saved as.
    pub(crate) fn checksum(&self) -> Result<u32, Error> {
        Ok(ModelFile::from_bytes(UNSAVED, &self.to_bytes()?)?.checksum())
    }

    fn decode(file: &ModelFile) -> Result<Self, Error> {
        Ok(match file.kind() {
            mixture_model::KIND => Self::Mixture(MixtureModel::decode(file)?),
            DISCOVERED_KIND => Self::Discovered(decode(file)?),
            PARTS_KIND => Self::Parts(decode(file)?),
            SCENE_KIND => Self::Scene(decode(file)?),
            _ => Self::Object(decode(file)?),
        })
    }

    fn encode(&self) -> Result<Vec<u8>, Cause> {
        match self {
            Self::Object(model) => encode(model),
            Self::Parts(model) => encode(model),
            Self::Scene(model) => encode(model),
            Self::Discovered(model) => encode(model),
            Self::Mixture(model) => model.encode(),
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

fn encode<M: Stored>(model: &M) -> Result<Vec<u8>, Cause> {
    ModelFile::bytes_of(M::KIND, M::VERSION, model)
}
