//! The file format. `v1` and `v2` are frozen types, `migration` leads from one to the next, and the other modules convert
//! between the newest and the model, which they validate. A new format gets new types, and a migration from the last.

mod checks;
mod class;
mod compass;
mod doubt;
mod landmarks;
mod migration;
mod outline;
mod terminals;
mod v1;
mod v2;

use crate::ObjectModel;

/// The version of the form in which an [`ObjectModel`] is serialised.
///
/// That form does not hold its version: store it beside the bytes, as the model files of `aog` do.
pub const FORMAT_VERSION: u32 = 2;

impl ObjectModel {
    /// Reads a model that was serialised at any [`FORMAT_VERSION`] so far, and validates it.
    pub fn decode<'de, D: serde::Deserializer<'de>>(version: u32, body: D) -> Result<Self, D::Error> {
        use serde::Deserialize as _;
        use serde::de::Error as _;
        let newest = match version {
            1 => v1::ModelV1::deserialize(body)?.into(),
            2 => v2::ModelV2::deserialize(body)?,
            _ => return Err(D::Error::custom(format!("format version {version} is unknown"))),
        };
        newest.try_into().map_err(D::Error::custom)
    }
}

impl serde::Serialize for ObjectModel {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        v2::ModelV2::from(self).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for ObjectModel {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::decode(FORMAT_VERSION, deserializer)
    }
}
