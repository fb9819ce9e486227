//! Between a model and its stored form. An older format is first migrated to the newest.

mod graphs;
mod group;
mod tracings;
mod v1;
mod v2;

use aog_detect::CounterExamples;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::group::FinderV2;
use self::v1::ModelV1;
use self::v2::ModelV2;
use crate::error::Error;
use crate::features::channel::Channel;
use crate::model::PartsModel;
use crate::model::graphs::Graphs;
use crate::model::group::Group;

/// The version of the form in which a [`PartsModel`] is serialised.
///
/// That form does not hold its version: store it beside the bytes, as the model files of `aog` do.
pub const FORMAT_VERSION: u32 = 2;

/// The groups, each with its channel (luma, red, green or blue, from 0); and the class, descriptor and radius of each counter-example.
type BodyV2 = (Vec<(ModelV2, FinderV2, u8)>, Vec<(String, Vec<u8>, f32)>);

impl PartsModel {
    /// Reads a model that was serialised at any [`FORMAT_VERSION`] so far, and validates it.
    pub fn decode<'de, D: Deserializer<'de>>(version: u32, body: D) -> Result<Self, D::Error> {
        let body = match version {
            1 => (vec![(ModelV1::deserialize(body)?.into(), FinderV2::Graphs(Vec::new()), 0)], Vec::new()),
            2 => BodyV2::deserialize(body)?,
            _ => return Err(D::Error::custom(format!("format version {version} is unknown"))),
        };
        Self::validated(body).map_err(D::Error::custom)
    }

    fn validated((groups, counter_examples): BodyV2) -> Result<Self, Error> {
        let group = |(graphs, finder, channel): (ModelV2, FinderV2, u8)| {
            let graphs: Graphs = graphs.try_into()?;
            let channel = *Channel::ALL.get(usize::from(channel)).ok_or(Error::InvalidModel("a channel is unknown"))?;
            Ok(Group { finder: finder.validated(&graphs)?, graphs, channel })
        };
        let model = Self {
            groups: groups.into_iter().map(group).collect::<Result<_, Error>>()?,
            counter_examples: CounterExamples::from_stored(counter_examples)
                .ok_or(Error::InvalidModel("a counter-example is out of range"))?,
        };
        let is_sound = !model.groups.is_empty() && model.labels().is_sorted_by(|a, b| a < b);
        is_sound.then_some(model).ok_or(Error::InvalidModel("it has no class, or one twice"))
    }
}

impl Serialize for PartsModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let groups =
            self.groups.iter().map(|group| ((&group.graphs).into(), (&group.finder).into(), group.channel as u8));
        let body: BodyV2 = (groups.collect(), self.counter_examples.stored());
        body.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PartsModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::decode(FORMAT_VERSION, deserializer)
    }
}
