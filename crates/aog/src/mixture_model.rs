//! A Bernoulli mixture, with what it takes to read more rows as its own were read.

use std::sync::OnceLock;

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_io::ModelFile;
use aog_mixture::Mixture;
use aog_vision::Image;
use serde::{Deserialize, Deserializer};

use crate::Error;

pub(crate) const KIND: &str = "mixture";

const FORMAT_VERSION: u32 = 1;
const _: () = assert!(aog_mixture::FORMAT_VERSION == 1, "a new form of the mixture needs a new version here too");

/// The body of a model file of format 1: the mixture, the threshold and the image size. It never changes.
#[derive(Deserialize)]
struct BodyV1(#[serde(deserialize_with = "mixture_v1")] Mixture, Option<f64>, Option<(usize, usize)>);

fn mixture_v1<'de, D: Deserializer<'de>>(body: D) -> Result<Mixture, D::Error> {
    Mixture::decode(1, body)
}

/// A mixture, and how its rows were made, so that new rows can be made alike.
#[derive(Debug, Clone)]
pub struct MixtureModel {
    mixture: Mixture,
    threshold: Option<f64>,
    image_size: Option<(usize, usize)>,
    /// Made when it is first asked for; `None` if it would exceed the limit on nodes.
    graph: OnceLock<Option<Graph>>,
}

impl MixtureModel {
    /// `threshold` and `image_size` are those of the [`Rows`](aog_io::Rows) that the mixture was learned from.
    pub fn new(mixture: Mixture, threshold: Option<f64>, image_size: Option<(usize, usize)>) -> Result<Self, Error> {
        if image_size.is_some_and(|(width, height)| width.checked_mul(height) != Some(mixture.columns())) {
            return Err(Error::InvalidModel("the image size does not match the bits of a template"));
        }
        if threshold.is_some_and(|threshold| !threshold.is_finite()) {
            return Err(Error::InvalidModel("the threshold is not a number"));
        }
        Ok(Self { mixture, threshold, image_size, graph: OnceLock::new() })
    }

    /// The mixture.
    pub fn mixture(&self) -> &Mixture {
        &self.mixture
    }

    /// The value from which a bit was ON, if the data was not binary.
    pub fn threshold(&self) -> Option<f64> {
        self.threshold
    }

    /// The width and height, if the rows are images.
    pub fn image_size(&self) -> Option<(usize, usize)> {
        self.image_size
    }

    /// Each component's probabilities as a picture, with ON white. Rows that are not images are folded into a square.
    pub fn pictures(&self) -> Vec<Image> {
        let columns = self.mixture.columns();
        let side = (columns as f64).sqrt().ceil() as usize;
        let (width, height) = self.image_size.unwrap_or((side, columns.div_ceil(side)));
        let picture = |row: &[f64]| {
            Image::from_fn(width, height, |x, y| [(255.0 * row.get(y * width + x).unwrap_or(&0.0)).round() as u8; 3])
        };
        self.mixture.probabilities().chunks_exact(columns).map(picture).collect()
    }

    /// An OR of the templates, each an AND of its ON bits.
    pub(crate) fn graph(&self) -> Option<&Graph> {
        let build = || {
            let mut builder = GraphBuilder::new();
            let templates = self.mixture.templates().view();
            let bits: Vec<NodeId> = (0..templates.columns()).map(|bit| builder.leaf(format!("bit{bit}"))).collect();
            let mut template = |row: usize| {
                let name = format!("cluster{row}");
                let on: Vec<_> = templates.ones(row).map(|bit| bits[bit]).collect();
                if on.is_empty() { builder.leaf(name) } else { builder.and(name, on) }
            };
            let branches: Vec<NodeId> = (0..templates.rows()).map(&mut template).collect();
            let root = builder.or(KIND, branches);
            builder.build([root]).ok()
        };
        self.graph.get_or_init(build).as_ref()
    }

    pub(crate) fn decode(file: &ModelFile) -> Result<Self, Error> {
        let BodyV1(mixture, threshold, image_size) = file.decode(KIND, FORMAT_VERSION, std::marker::PhantomData)?;
        Self::new(mixture, threshold, image_size)
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>, aog_io::Cause> {
        ModelFile::bytes_of(KIND, FORMAT_VERSION, &(&self.mixture, self.threshold, self.image_size))
    }
}
