//! Between a model and its stored form. An older format is first migrated to the newest.

mod graphs;
mod rigid;
mod tracings;
mod v1;
mod v2;

use aog_handwriting::HandwritingModel;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::rigid::TemplatesV2;
use self::v1::ModelV1;
use self::v2::ModelV2;
use crate::error::Error;
use crate::model::PartsModel;
use crate::model::class::Class;
use crate::model::graphs::Graphs;

/// The version of the form in which a [`PartsModel`] is serialised.
///
/// That form does not hold its version: store it beside the bytes, as the model files of `aog` do.
pub const FORMAT_VERSION: u32 = 2;
const _: () = assert!(aog_handwriting::FORMAT_VERSION == 1, "another form of handwriting needs another version here");

impl PartsModel {
    /// Reads a model that was serialised at any [`FORMAT_VERSION`] so far, and validates it.
    pub fn decode<'de, D: Deserializer<'de>>(version: u32, body: D) -> Result<Self, D::Error> {
        let (graphs, templates, handwriting): (ModelV2, _, Option<Box<HandwritingModel>>) = match version {
            1 => (ModelV1::deserialize(body)?.into(), TemplatesV2::Printed(Vec::new()), None),
            2 => Deserialize::deserialize(body)?,
            _ => return Err(D::Error::custom(format!("format version {version} is unknown"))),
        };
        let graphs: Graphs = graphs.try_into().map_err(D::Error::custom)?;
        let labels = || graphs.classes.iter().map(Class::label);
        if handwriting.as_ref().is_some_and(|model| !labels().eq(model.labels())) {
            return Err(D::Error::custom(Error::InvalidModel("its handwriting has other classes than its graphs")));
        }
        Ok(Self { templates: templates.validated(&graphs).map_err(D::Error::custom)?, graphs, handwriting })
    }
}

impl Serialize for PartsModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (ModelV2::from(&self.graphs), TemplatesV2::from(&self.templates), &self.handwriting).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PartsModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::decode(FORMAT_VERSION, deserializer)
    }
}
